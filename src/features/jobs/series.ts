// What `cc loop` and `cc batch` share: many unattended runs under one budget, from a shell or from a conversation.
import {UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {RunOptions} from '../../core/run-options.js'
import {type CommandContext, defineFlags} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {Shared} from '../../engine/open.js'
import {conditionsOf, type JobFlags, jobFlags, withRollback} from './job-flags.js'
import {type RunFlags, runFlags, UNATTENDED_MAX_TURNS} from './run-flags.js'
import {runOptionsOf} from './run-options.js'
import type {SeparateRun} from './separate-run.js'

export const seriesFlags = defineFlags({...runFlags, ...jobFlags})
/** Those that `/loop` and `/batch` both take. The conversation settles the others. */
export const CONVERSATION_FLAGS = ['verify', 'verify-attempts', 'protect', 'json-schema', 'fail-on-denial', 'json']
export type SeriesFlags = RunFlags & JobFlags
export type Series = SeparateRun & {shared: Required<Shared>}

/** Runs that a conversation starts have its model and mode, and sessions of their own. */
function inheritedOptions({project, options, models, mode}: Conversation): RunOptions {
  return {
    ...options,
    ...project.options,
    ...models.options,
    ...{resume: undefined, continue: undefined, forkSession: undefined, sessionId: undefined, record: undefined},
    thinking: models.thinking,
    permissionMode: mode,
    interactive: false,
    maxTurns: options.maxTurns ?? UNATTENDED_MAX_TURNS,
  }
}

/** Whatever every run would refuse is refused here, once. In a conversation the runs spend its budget. */
export async function seriesOf({
  flags,
  conversation,
  setup,
  projectOptions,
}: CommandContext & {flags: SeriesFlags}): Promise<Series> {
  // A loop's --resume names no session.
  const options = conversation
    ? inheritedOptions(conversation)
    : runOptionsOf({...flags, resume: undefined}, projectOptions)
  const run = withRollback(options, flags)
  const conditions = await conditionsOf(flags, conversation?.project.workspace.cwd ?? projectOptions.cwd)
  const {budget, models} = conversation ?? (await (await import('../../engine/open.js')).shareBetweenRuns(setup, run))
  return {setup, run, conditions, shared: {budget, models}}
}

export function refuseInConversation(flags: object, allowed: readonly string[]): void {
  const misplaced = Object.keys(flags).find((name) => !allowed.includes(name))
  if (misplaced) throw new UsageError(`--${misplaced} cannot be changed from inside a conversation. Leave it out.`)
}

/** A channel on which a warning that every round or task would repeat is given once. */
export function warningOnce(channel: Channel): Channel {
  const given = new Set<string>()
  return {
    ...channel,
    emit(event) {
      if (event.type === 'warning') {
        if (given.has(event.text)) return
        given.add(event.text)
      }
      channel.emit(event)
    },
  }
}
