import {type Block, type Content, type Message, reminderBlock, textBlock} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import type {Todo} from '../../core/tool.js'
import {collapse, isInstruction, SUMMARY, trimDigests, trimInstructions, withoutDigests} from './collapse.js'
import {focusMatcher} from './focus.js'
import {deduplicate, mapBlocks, snipTools} from './snip.js'
import {estimateMessages} from './tokens.js'

/** The shares of a history that the result aims at, and that its untouched end may take. */
const TARGET_SHARE = 0.45
const RECENT_SHARE = 0.3
const MAX_RECENT_REPLIES = 6
/** How many characters stay of an old tool result, and of a recent one that must give way. */
const OLD_LENGTH = 400
const RECENT_LENGTHS = [32_000, 8000, 2000, OLD_LENGTH]
const MAX_NOTED_FILES = 200
const NOTE = 'compaction'

export interface CompactionRequest {
  /** A valid request. */
  messages: readonly Message[]
  /** What the result must fit in, by `estimateMessages`, even at the cost of recent results and old instructions. */
  limitTokens?: number
  focus?: string
  todos: readonly Todo[]
  changedFiles: readonly string[]
  /** The model's own account of the conversation, which then stands for the old messages. */
  summary?: string
}

/** Thinking is bound to the history before it, so none survives a change. The note of last time is written anew. */
function withoutStaleBlocks(messages: readonly Message[]): Message[] {
  const isStale = (block: Block): boolean =>
    block.type === 'thinking' || (block.type === 'text' && block.reminder === NOTE)
  return mapBlocks(messages, (block) => (isStale(block) ? [] : block)).map((message) =>
    message.content.length > 0 ? message : {...message, content: [textBlock('[…]')]},
  )
}

/** Splits before a reply, so that no call is parted from its result. The last reply is always recent. */
function split(messages: readonly Message[], recentTokens: number): [old: Message[], recent: Message[]] {
  const replies = messages.flatMap(({role}, index) => (role === 'assistant' ? index : [])).slice(-MAX_RECENT_REPLIES)
  const start =
    replies.find((index) => estimateMessages(messages.slice(index)) <= recentTokens) ??
    replies.at(-1) ??
    messages.length
  return [messages.slice(0, start), messages.slice(start)]
}

function noteOf({todos, changedFiles, focus}: CompactionRequest): Content {
  const unlisted = changedFiles.length - MAX_NOTED_FILES
  const files = [...changedFiles.slice(-MAX_NOTED_FILES), ...(unlisted > 0 ? [`and ${unlisted} more`] : [])]
  const list = (heading: string, items: string[]): string[] =>
    items.length === 0 ? [] : [heading, ...items.map((item) => `- ${oneLine(item, 500)}`)]
  const lines = [
    'This conversation was compacted: older tool results are shortened or gone. Read a file again before you rely on it.',
    ...list('The user asked you to keep in mind:', focus ? [focus] : []),
    ...list(
      'Todos:',
      todos.map(({status, content}) => `[${status}] ${content}`),
    ),
    ...list('Files changed so far:', files),
  ]
  return reminderBlock(NOTE, lines.join('\n'))
}

/** Only shortens old tool results: every message stays where it is. */
export function microcompact(messages: readonly Message[]): Message[] {
  const thoughtless = mapBlocks(messages, (block) => (block.type === 'thinking' ? [] : block))
  const [old, recent] = split(thoughtless, estimateMessages(thoughtless) * RECENT_SHARE)
  return [...snipTools(deduplicate(old, recent), OLD_LENGTH), ...recent]
}

/** A shorter history that is still a valid request. Offline and deterministic; each step is taken only if needed. */
export function compactHistory(request: CompactionRequest): Message[] {
  const {limitTokens = Number.POSITIVE_INFINITY, summary} = request
  const messages = withoutStaleBlocks(request.messages)
  const size = estimateMessages(messages)
  const target = Math.min(size * TARGET_SHARE, limitTokens)
  const matters = focusMatcher(request.focus)
  const note = noteOf(request)
  let [old, recent] = split(messages, Math.min(size * RECENT_SHARE, limitTokens / 2))

  const [first, ...snipped] = snipTools(deduplicate(old, recent), OLD_LENGTH, matters)
  if (first?.role !== 'user') return messages
  const inPlace: Message[] = [{role: 'user', content: [note, ...first.content]}, ...snipped, ...recent]
  if (summary === undefined && estimateMessages(inPlace) <= target) return inPlace

  const current = messages.findLast(({role, content}) => role === 'user' && content.some(isInstruction))
  const lastWords = (current?.content as Block[] | undefined)?.findLast(isInstruction)
  let blocks = collapse(old, current, matters)
  if (summary !== undefined)
    blocks = [...withoutDigests(blocks), reminderBlock(SUMMARY, `Your summary of the work so far:\n${summary}`)]
  const assembled = (): Message[] => [{role: 'user', content: [note, ...blocks]}, ...recent]
  const over = (tokens: number): number => estimateMessages(assembled()) - tokens

  for (const length of RECENT_LENGTHS)
    if (estimateMessages(recent) > limitTokens * 0.75) recent = snipTools(recent, length, matters)
  // Digests are what is left of the old work, so a large recent result does not push them all out.
  blocks = trimDigests(
    blocks,
    over(Math.min(limitTokens, Math.max(target, estimateMessages(recent) + size / 10))),
    matters,
  )
  for (const length of RECENT_LENGTHS) if (over(limitTokens) > 0) recent = snipTools(recent, length, matters)
  blocks = trimInstructions(blocks, over(limitTokens), (block) => block === lastWords)
  return assembled()
}
