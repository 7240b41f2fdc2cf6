import {CcError, UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {oneLine, plural} from '../../core/text.js'
import {filesChangedIn} from '../../engine/checkpoints/index.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {PromptEntry} from '../../engine/sessions/index.js'
import {allPrompts, CHECKPOINTS_OFF, revertTurns} from './undo.js'

const PARTS = {both: 'Conversation and files', conversation: 'Conversation only', files: 'Files only'} as const
type Part = keyof typeof PARTS

const USAGE = 'Use /rewind [n [conversation | files | both]], or /rewind clear.'
const CANCELLED = {text: 'Nothing was rewound.'}

const labelOf = ({prompt}: PromptEntry, index: number): string => `${index + 1}. ${oneLine(prompt, 70)}`

export function rewindChoices(words: string[], {session}: Conversation): Completion[] {
  if (words.length === 2 && words[0] !== 'clear') return Object.keys(PARTS).map((value) => ({value}))
  if (words.length > 1) return []
  const numbers = session.prompts.map(({prompt}, index) => ({
    value: String(index + 1),
    description: oneLine(prompt, 70),
  }))
  return [...numbers.reverse(), {value: 'clear', description: 'Back to the conversation before /clear'}]
}

async function undoClear(conversation: Conversation): Promise<SlashOutcome> {
  const cleared = conversation.session.header?.clearedFrom
  if (cleared === undefined)
    throw new CcError('This conversation did not begin with /clear. /resume lists earlier ones.')
  await conversation.resumeSession(cleared)
  return {text: `Back in the conversation from before /clear (${cleared}).`, conversationChanged: true}
}

async function choose(text: string, labels: string[], {approver, signal}: Channel): Promise<number> {
  const [answer = ''] = (await approver?.ask({text, choices: labels.map((label) => ({label}))}, signal)) ?? []
  return labels.indexOf(answer)
}

/** Files are offered only if some have changed, and with nobody to ask they stay as they are. */
async function choosePart(changedFiles: number, channel: Channel): Promise<Part | undefined> {
  if (changedFiles === 0 || !channel.approver) return 'conversation'
  const text = `${plural(changedFiles, 'file')} changed from that prompt on. What should go back?`
  return (Object.keys(PARTS) as Part[])[await choose(text, Object.values(PARTS), channel)]
}

export async function rewind({conversation, channel, words}: SlashCall): Promise<SlashOutcome> {
  const [which, named, ...rest] = words.map((word) => word.toLowerCase())
  if (which === 'clear' && named === undefined) return undoClear(conversation)
  if (rest.length > 0 || !/^\d*$/.test(which ?? '') || (named !== undefined && !Object.hasOwn(PARTS, named)))
    throw new UsageError(USAGE)
  const {session, project} = conversation
  const {prompts} = session
  if (prompts.length === 0) {
    const hint = session.header?.clearedFrom ? ' /rewind clear brings back the conversation from before /clear.' : ''
    return {text: `There is no earlier prompt to go back to.${hint}`}
  }
  const labels = prompts.map(labelOf)
  if (which === undefined && !channel.approver) return {text: [...labels, USAGE].join('\n')}

  const target =
    which === undefined
      ? prompts.toReversed()[await choose('Go back to just before which prompt?', labels.toReversed(), channel)]
      : prompts[Number(which) - 1]
  if (!target && which === undefined) return CANCELLED
  if (!target) throw new UsageError(`There is no prompt ${which}. Give a number from 1 to ${prompts.length}.`)

  const logged = allPrompts(session)
  const turns = logged.slice(logged.indexOf(target))
  const changed = await filesChangedIn(
    project,
    turns.map(({id}) => id),
  ).catch(() => [])
  const part = (named as Part | undefined) ?? (await choosePart(changed.length, channel))
  if (part === undefined) return CANCELLED

  const kept = changed.length > 0 ? ['The files are left as they are; /undo reverts them, turn by turn.'] : []
  if (!conversation.checkpoints.enabled) {
    if (part !== 'conversation' && changed.length === 0) throw new CcError(`No file can go back. ${CHECKPOINTS_OFF}`)
    if (kept.length === 0) kept.push(`The files are left as they are. ${CHECKPOINTS_OFF}`)
  }
  const lines = part === 'conversation' ? kept : await revertTurns(conversation, turns)
  if (part === 'files') return {text: lines.join('\n')}
  session.rewindTo(target.id)
  const text = [`Back to just before prompt ${prompts.indexOf(target) + 1}.`, ...lines].join('\n')
  return {text, editorText: target.prompt, conversationChanged: true}
}
