import {OVERVIEW} from '../../core/extension.js'
import {
  type Block,
  type Content,
  type Message,
  reminderBlock,
  textBlock,
  type UserMessage,
} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import type {Todo} from '../../core/tool.js'
import {FACT} from '../sessions/history.js'
import {collapse, isInstruction, SUMMARY, trimDigests, trimInstructions, withoutDigests} from './collapse.js'
import {Cutter, type LastingOf, NEGLIGIBLE_SHARE, type Piece, piecesOf, SMALL_LENGTH} from './cut.js'
import {focusMatcher} from './focus.js'
import {deduplicate, mapBlocks} from './snip.js'
import {estimateBlock, estimateMessages} from './tokens.js'

/** The shares of a history that the result aims at, and that its untouched end may take. */
const TARGET_SHARE = 0.45
const RECENT_SHARE = 0.3
const MAX_RECENT_REPLIES = 6
/** The last reply, whose results are still unread, and the one before, whose results are being worked on. */
const SPARED_REPLIES = 2
/** A step that would save a smaller share of the history than this is not worth what it loses. */
const WORTHWHILE_SHARE = 0.15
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
  lastingOf?: LastingOf
}

/** Thinking is bound to the history before it, so none survives. The last note and the overview are written anew. */
function withoutStaleBlocks(messages: readonly Message[]): Message[] {
  const isStale = (block: Block): boolean =>
    block.type === 'thinking' || (block.type === 'text' && [NOTE, FACT + OVERVIEW].includes(block.reminder ?? ''))
  return mapBlocks(messages, (block) => (isStale(block) ? [] : block)).map((message) =>
    message.content.length > 0 ? message : {...message, content: [textBlock('[…]')]},
  )
}

/** Where the recent work begins: at a reply, so that no call is parted from its result. */
function startOfRecent(messages: readonly Message[], recentTokens: number, spared: number): number {
  const replies = messages.flatMap(({role}, index) => (role === 'assistant' ? index : [])).slice(-MAX_RECENT_REPLIES)
  const latest = replies.at(-spared) ?? replies[0] ?? messages.length
  return Math.min(latest, replies.find((index) => estimateMessages(messages.slice(index)) <= recentTokens) ?? latest)
}

function noteOf({todos, changedFiles, focus}: CompactionRequest): Content {
  const unlisted = changedFiles.length - MAX_NOTED_FILES
  const files = [...changedFiles.slice(-MAX_NOTED_FILES), ...(unlisted > 0 ? [`and ${unlisted} more`] : [])]
  const list = (heading: string, items: string[]): string[] =>
    items.length === 0 ? [] : [heading, ...items.map((item) => `- ${oneLine(item, 500)}`)]
  const lines = [
    'This conversation was compacted: tool results are shortened where marked, and older ones may be gone. Read a file or load a skill again if you need what was cut.',
    ...list('The user asked you to keep in mind:', focus ? [focus] : []),
    ...list(
      'Todos:',
      todos.map(({status, content}) => `[${status}] ${content}`),
    ),
    ...list('Files changed so far:', files),
  ]
  return reminderBlock(NOTE, lines.join('\n'))
}

const NOTHING_LASTS: LastingOf = () => undefined
const isOutput = ({kind}: Piece): boolean => kind === 'output' || kind === 'log'

/** A history with its old output cut, in which every message is still in its place. */
interface Cut {
  messages: Message[]
  /** The index of the first recent message. */
  start: number
}

function cutOldOutput(
  messages: readonly Message[],
  {
    target,
    limitTokens = Number.POSITIVE_INFINITY,
    focus,
    lastingOf = NOTHING_LASTS,
  }: Partial<CompactionRequest> & {target: number},
  spared = SPARED_REPLIES,
): Cut {
  const size = estimateMessages(messages)
  const start = startOfRecent(messages, Math.min(size * RECENT_SHARE, limitTokens / 2), spared)
  const [old, recent] = [messages.slice(0, start), messages.slice(start)]
  const distinct = [...deduplicate(old, recent), ...recent]
  const cutter = new Cutter(distinct, lastingOf, focusMatcher(focus))
  cutter.cutStaleLogs()
  cutter.cutStalest((piece) => isOutput(piece) && piece.at < start, estimateMessages(distinct) - target)
  const cut = {messages: cutter.messages, start}
  // Once the turn is over, its last result may go too, if that is the only way to gain anything.
  const isFutile = estimateMessages(cut.messages) > size * (1 - WORTHWHILE_SHARE)
  return isFutile && spared > 1 && messages.at(-1)?.role === 'assistant'
    ? cutOldOutput(messages, {target, limitTokens, focus, lastingOf}, 1)
    : cut
}

/** Only shortens old tool results: every message stays where it is. */
export function microcompact(messages: readonly Message[], lastingOf?: LastingOf): Message[] {
  const thoughtless = mapBlocks(messages, (block) => (block.type === 'thinking' ? [] : block))
  return cutOldOutput(thoughtless, {target: 0, lastingOf}).messages
}

/** Gives up what is least needed first, and only as much as the limit demands. */
function squeeze(messages: Message[], limitTokens: number, lastingOf: LastingOf, focus?: string): Message[] {
  const goal = estimateMessages(messages) - limitTokens
  if (goal <= 0) return messages
  const cutter = new Cutter(messages, lastingOf, focusMatcher(focus))
  cutter.cutStalest((piece) => isOutput(piece) && piece.age >= SPARED_REPLIES, goal)
  // One flood of output must not cost the attachments, skills and reports their place.
  const isFlood = (piece: Piece): boolean => isOutput(piece) && piece.tokens > limitTokens / 2
  const floods = cutter.pieces.filter(isFlood).reduce((sum, {tokens}) => sum + tokens - limitTokens / 2, 0)
  cutter.cutEvenly(isFlood, Math.min(goal, cutter.saved + floods))
  cutter.cutEvenly((piece) => piece.kind === 'report' || (isOutput(piece) && piece.age > 0), goal, SMALL_LENGTH)
  cutter.cutEvenly(() => true, goal)
  return cutter.messages
}

export interface Compacted {
  messages: Message[]
  /** Set when so much old work was folded that a hand-off note is worth a request: the history before the folding. */
  unfolded?: Message[]
}

/** A shorter history that is still a valid request. Offline and deterministic; each step is taken only if needed. */
export function compactInSteps(request: CompactionRequest): Compacted {
  const {limitTokens = Number.POSITIVE_INFINITY, summary, focus, lastingOf = NOTHING_LASTS} = request
  const whole = withoutStaleBlocks(request.messages)
  if (whole[0]?.role !== 'user') return {messages: whole}
  const size = estimateMessages(whole)
  const note = noteOf(request)
  const target = Math.min(size * TARGET_SHARE, limitTokens)
  const {messages, start} = cutOldOutput(whole, {...request, target: target - estimateBlock(note)})
  const inPlace = messages.with(0, {role: 'user', content: [note, ...(messages[0] as UserMessage).content]})
  const inPlaceSize = estimateMessages(inPlace)
  if (summary === undefined && inPlaceSize <= target) return {messages: inPlace}

  const matters = focusMatcher(focus)
  const [old, recent] = [messages.slice(0, start), messages.slice(start)]
  const current = messages.findLast(({role, content}) => role === 'user' && content.some(isInstruction))
  const latestLog = piecesOf(messages, lastingOf).findLast(({kind}) => kind === 'log')?.block
  let blocks = collapse(old, {current, latestLog, lastingOf, matters})
  const joined = (first: Content[], rest = recent): Message[] => [{role: 'user', content: [note, ...first]}, ...rest]
  const bareSize = estimateMessages(joined(withoutDigests(blocks)))
  const isWorthFolding = inPlaceSize - bareSize >= size * WORTHWHILE_SHARE
  if (summary === undefined && !isWorthFolding && inPlaceSize <= limitTokens) return {messages: inPlace}
  // When the newest results alone are too large, folding a little old work would lose it and spare them nothing.
  if (summary === undefined && bareSize > limitTokens && inPlaceSize - bareSize < size * NEGLIGIBLE_SHARE) {
    const unfolded = squeeze(inPlace, limitTokens, lastingOf, focus)
    if (estimateMessages(unfolded) <= limitTokens) return {messages: unfolded}
  }

  if (summary !== undefined)
    blocks = [...withoutDigests(blocks), reminderBlock(SUMMARY, `Your summary of the work so far:\n${summary}`)]
  // Digests are what is left of the old work, so what must stay does not push them all out.
  const room = Math.max(target, Math.min(bareSize + size / 10, Math.max(limitTokens, bareSize + limitTokens / 10)))
  blocks = trimDigests(blocks, estimateMessages(joined(blocks)) - room, matters)

  const squeezed = squeeze(joined(blocks), limitTokens, lastingOf, focus)
  const [first, ...rest] = squeezed
  const lastWords = (current?.content as Block[] | undefined)?.findLast(isInstruction)
  const excess = estimateMessages(squeezed) - limitTokens
  const kept = trimInstructions(
    (first as Message).content.slice(1) as Content[],
    excess,
    (block) => block === lastWords,
  )
  return {messages: joined(kept, rest), unfolded: isWorthFolding ? inPlace : undefined}
}
