import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {oneLine} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {testCommandOf} from '../../platform/project-commands.js'
import type {Conditions} from './conditions.js'
import type {ProtectedFiles} from './protect.js'

export const listed = (files: readonly string[]): string => oneLine(files.join(', '), 1000)

/** The state of a job's checks when it began, against which every attempt is held. */
export interface Baseline {
  protectedFiles?: ProtectedFiles
  /** The files that define the check and have changed. */
  changedChecks(): string[]
}

export async function baselineOf(
  {project}: Conversation,
  {verify, protect}: Conditions,
  {emit}: Channel,
): Promise<Baseline> {
  const {cwd} = project.workspace
  const protectedFiles = protect?.length
    ? new (await import('./protect.js')).ProtectedFiles(protect, cwd, project.host.places.home)
    : undefined
  for (const pattern of protectedFiles?.unmatched ?? [])
    emit({type: 'warning', text: `--protect ${pattern} matches no file, so it only keeps one from being made.`})

  // This is only for a warning, so a folder that cannot be read must not fail the job.
  const unwatched = (error: unknown): string[] => {
    emit({type: 'warning', text: `Changes to the check cannot be noticed: ${messageOf(error)}`})
    return []
  }
  const command = verify?.command ?? testCommandOf(cwd)
  let changed = (): string[] => []
  try {
    if (command) changed = (await import('./check-files.js')).watchCheck(command, cwd, verify !== undefined)
  } catch (error) {
    unwatched(error)
  }
  const changedChecks = (): string[] => {
    try {
      return changed()
    } catch (error) {
      return unwatched(error)
    }
  }
  return {protectedFiles, changedChecks}
}
