import {CcError, UsageError} from '../../core/errors.js'
import {reminderBlock} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {
  actionSection,
  callsNotUndone,
  changesOf,
  reasonLines,
  Store,
  section,
  shownPath,
  statusesOf,
  undoCalls,
  undoHint,
  withShownPaths,
} from '../../engine/checkpoints/index.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {PromptEntry, Session} from '../../engine/sessions/index.js'

export const CHECKPOINTS_OFF = 'Checkpoints are off in this run. Start it in a git repository, or with --checkpoint.'

/** Every prompt of the log, since a turn that a rewind left behind may still have its changes on disk. */
export function allPrompts({entries}: Session): PromptEntry[] {
  return entries.filter((entry): entry is PromptEntry => entry.type === 'message' && entry.prompt !== undefined)
}

/** Reverts the files of some turns, and says how that went. The model is told too, since it must not rely on them. */
export async function revertTurns({project, session}: Conversation, turns: readonly PromptEntry[]): Promise<string[]> {
  const {workspace} = project
  const ids = new Set<string | undefined>(turns.map(({id}) => id))
  const label = `before undoing "${oneLine(turns[0]?.prompt ?? '', 60)}"`
  const {changes, skipped, failures, cutOff, safety} = await undoCalls(
    new Store(project),
    ({turn}) => ids.has(turn),
    label,
  )
  const files = statusesOf(changes, workspace)
  const lines = [
    ...(files.length === 0 ? ['No file was reverted.'] : actionSection('Reverted', files)),
    ...section(
      'Skipped, because they have changed since:',
      skipped.map((file) => shownPath(file, workspace)),
    ),
    ...section('Not reverted:', reasonLines(withShownPaths(failures, workspace))),
    ...cutOff.map(
      (id) => `A call was cut off, so its changes are unknown. To go back before it: cc checkpoint restore ${id}`,
    ),
    ...undoHint(safety),
  ]
  tellReverted(
    session,
    files.map(({path}) => path),
  )
  if (failures.length > 0)
    throw new CcError([...lines, 'Deal with the cause named beside each, then try again.'].join('\n'))
  return lines
}

function tellReverted(session: Session, reverted: readonly string[]): void {
  const text = section('The user undid your changes to these. Read them again before you rely on them:', reverted)
  if (reverted.length > 0)
    session.append({type: 'message', message: {role: 'user', content: [reminderBlock('undo', text.join('\n'))]}})
}

async function lastTurnWithChanges({project, session}: Conversation): Promise<PromptEntry | undefined> {
  const store = new Store(project)
  if (store.journal.load().checkpoints.length === 0) return undefined
  return store.locked(() =>
    allPrompts(session).findLast(({id}) => {
      const calls = callsNotUndone(store, ({turn}) => turn === id)
      return calls.some(({after}) => after === undefined) || changesOf(store, calls).length > 0
    }),
  )
}

export async function undo({conversation, args}: SlashCall): Promise<SlashOutcome> {
  if (args.trim() !== '') throw new UsageError('/undo takes no arguments. /rewind goes back further.')
  const turn = await lastTurnWithChanges(conversation)
  if (!turn && !conversation.checkpoints.enabled) throw new CcError(`Nothing can be undone. ${CHECKPOINTS_OFF}`)
  if (!turn) return {text: 'Nothing to undo: no turn of this conversation has changes left on disk.'}
  const lines = await revertTurns(conversation, [turn])
  return {text: [`Undoing "${oneLine(turn.prompt, 60)}"`, ...lines].join('\n')}
}
