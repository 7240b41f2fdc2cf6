import {CcError, UsageError} from '../../core/errors.js'
import {reminderBlock} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {
  actionSection,
  callsNotUndone,
  lastUndo,
  leaveChanges,
  leftSection,
  movedSection,
  pathsChangedBy,
  reasonLines,
  redo,
  Store,
  section,
  shownPath,
  statusesOf,
  type Undone,
  undoCalls,
  undoHint,
  unnamedSection,
  withShownPaths,
} from '../../engine/checkpoints/index.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {PromptEntry, Session} from '../../engine/sessions/index.js'
import {shellsOf} from '../shell/index.js'
import {endBackgroundCommands} from './background.js'

export const CHECKPOINTS_OFF = 'Checkpoints are off in this run. Start it in a git repository, or with --checkpoint.'

/** Every prompt of the log, since a turn that a rewind left behind may still have its changes on disk. */
export function allPrompts({entries}: Session): PromptEntry[] {
  return entries.filter((entry): entry is PromptEntry => entry.type === 'message' && entry.prompt !== undefined)
}

const WORDS = {
  undo: {verb: 'Reverted', none: 'No file was reverted.', told: 'The user undid your changes to these.'},
  redo: {verb: 'Changed', none: 'No file was changed.', told: 'The user brought back your undone changes to these.'},
} as const

/** Says how it went. The model is told too, since it must not rely on what it last saw. */
function report({project: {workspace}, session}: Conversation, kind: keyof typeof WORDS, undone: Undone): string[] {
  const {changes, moved, skipped, unnamed, failures, left, git, cutOff, safety} = undone
  const shown = (file: string): string => shownPath(file, workspace)
  const files = statusesOf(changes, workspace)
  const lines = [
    ...(files.length + moved.length === 0 ? [WORDS[kind].none] : actionSection(WORDS[kind].verb, files)),
    ...movedSection('Moved back:', moved, workspace),
    ...section('Skipped, because somebody else has changed them too:', skipped.map(shown)),
    ...section('Not reverted:', reasonLines(withShownPaths(failures, workspace))),
    ...leftSection(withShownPaths(left, workspace)),
    ...unnamedSection(unnamed.map(shown), safety),
    ...section('Git:', git),
    ...cutOff.map(
      (id) => `A call was cut off, so its changes are unknown. To go back before it: cc checkpoint restore ${id}`,
    ),
    ...undoHint(safety),
  ]
  const told = [
    ...section(`${WORDS[kind].told} Read them again before you rely on them:`, pathsChangedBy(undone).map(shown)),
    ...section(`The user's ${kind} touched git:`, git),
  ].join('\n')
  if (told) session.append({type: 'message', message: {role: 'user', content: [reminderBlock('undo', told)]}})
  if (failures.length > 0)
    throw new CcError([...lines, 'Deal with the cause named beside each, then try again.'].join('\n'))
  return lines
}

/** Takes back what some turns did. Their background commands end first, or they would go on writing. */
export async function revertTurns(conversation: Conversation, turns: readonly PromptEntry[]): Promise<string[]> {
  const ids = new Set<string | undefined>(turns.map(({id}) => id))
  const request = {label: `before undoing "${oneLine(turns[0]?.prompt ?? '', 60)}"`, session: conversation.session.id}
  const ended = await endBackgroundCommands(conversation, Date.parse(turns[0]?.time ?? ''))
  const undone = await undoCalls(new Store(conversation.project), ({turn}) => ids.has(turn), request)
  return [...section('Ended the background commands:', ended), ...report(conversation, 'undo', undone)]
}

/** A turn that still has a command running counts too, whatever it has written so far. */
async function lastTurnWithChanges(conversation: Conversation): Promise<PromptEntry | undefined> {
  const store = new Store(conversation.project)
  if (store.journal.load().checkpoints.length === 0) return undefined
  const running = conversation.use(shellsOf).running()
  return store.locked(() =>
    allPrompts(conversation.session).findLast(({id, time}) => {
      const calls = callsNotUndone(store, ({turn}) => turn === id)
      return (
        leaveChanges(store, calls) || (calls.length > 0 && running.some(({startedAt}) => startedAt >= Date.parse(time)))
      )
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

export async function redoLastUndo({conversation, args}: SlashCall): Promise<SlashOutcome> {
  if (args.trim() !== '') throw new UsageError('/redo takes no arguments. Repeat it to bring back more.')
  const store = new Store(conversation.project)
  store.journal.load()
  const last = lastUndo(store, conversation.session.id)
  if (!last) return {text: 'Nothing to redo: no undo of this conversation still stands.'}
  const lines = report(conversation, 'redo', await redo(store, last))
  return {text: [last.label.replace(/^before undoing/, 'Redoing'), ...lines].join('\n')}
}
