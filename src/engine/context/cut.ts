// Chooses which blocks of a history to shorten, and stops when enough is gone.
import type {Block, Message, ToolCall} from '../../core/messages.js'
import {type Matcher, mapBlocks, snipBlock} from './snip.js'
import {estimateBlock, estimateMessages} from './tokens.js'

/** How many characters stay of a block that is cut. */
const STUB_LENGTH = 400
/** The newest failed check is still to be mended, so more of its log stays. */
const LATEST_LOG_LENGTH = 4000
/** A result of up to this many characters is cheaper to keep than to ask for again. */
export const SMALL_LENGTH = 2400
/** Small results stay while all of them together take less than this share of the history. */
export const NEGLIGIBLE_SHARE = 0.05

/** What a result is if it is more than output: work that was paid for, or instructions that still hold. */
export type Lasting = 'skill' | 'report'
export type LastingOf = (call: ToolCall) => Lasting | undefined

/** A block that could be shortened. */
export interface Piece {
  block: Block
  kind: 'output' | 'log' | 'attachment' | Lasting
  /** How many replies have come since. The model has not yet seen a result of age 0. */
  age: number
  /** The index of its message. */
  at: number
  tokens: number
}

const KIND_OF_REMINDER: Record<string, Piece['kind'] | undefined> = {
  attachment: 'attachment',
  skill: 'skill',
  report: 'report',
  'sub-agent': 'report',
}

/** Oldest first. The user's own words and the model's are not among them. */
export function piecesOf(messages: readonly Message[], lastingOf: LastingOf): Piece[] {
  const calls = new Map<string, ToolCall>()
  const kindOf = (block: Block): Piece['kind'] | undefined => {
    if (block.type === 'tool_call') calls.set(block.id, block)
    if (block.type === 'text') return block.generated ? 'log' : KIND_OF_REMINDER[block.reminder ?? '']
    if (block.type !== 'tool_result') return block.type === 'tool_call' ? 'output' : undefined
    const call = calls.get(block.callId)
    return block.quotesUser ? undefined : (call && !block.isError && lastingOf(call)) || 'output'
  }
  let age = messages.filter(({role}) => role === 'assistant').length
  return messages.flatMap(({role, content}, at) => {
    if (role === 'assistant') age--
    return (content as Block[]).flatMap((block) => {
      const kind = kindOf(block)
      return kind ? {block, kind, age, at, tokens: estimateBlock(block)} : []
    })
  })
}

/** Shortens the blocks of one history. Each method takes the tokens to be saved, and stops there. */
export class Cutter {
  readonly pieces: readonly Piece[]
  private readonly latestLog: Piece | undefined
  private readonly cuts = new Map<Block, Block>()
  saved = 0

  constructor(
    private readonly original: readonly Message[],
    lastingOf: LastingOf,
    private readonly matters?: Matcher,
  ) {
    this.pieces = piecesOf(original, lastingOf)
    this.latestLog = this.pieces.findLast(({kind}) => kind === 'log')
  }

  get messages(): Message[] {
    return mapBlocks(this.original, (block) => this.cuts.get(block) ?? block)
  }

  /** A later check has outdated these, whatever their age. */
  cutStaleLogs(): void {
    for (const piece of this.pieces)
      if (piece.kind === 'log' && piece !== this.latestLog && piece.age > 0) this.cut(piece, STUB_LENGTH)
  }

  /** Cuts whole pieces down to stubs, the largest and stalest first, until `goal` tokens are saved in all. */
  cutStalest(chosen: (piece: Piece) => boolean, goal: number): void {
    const weight = ({tokens, age}: Piece): number => tokens * (age + 1)
    const isSmall = ({tokens}: Piece): boolean => tokens * 4 <= SMALL_LENGTH
    const pieces = this.pieces.filter(chosen)
    const smallTokens = pieces.filter(isSmall).reduce((sum, {tokens}) => sum + tokens, 0)
    const sparesSmall = smallTokens < estimateMessages(this.original) * NEGLIGIBLE_SHARE
    for (const piece of pieces.sort((a, b) => weight(b) - weight(a))) {
      if (sparesSmall && isSmall(piece)) continue
      if (this.saved >= goal) return
      this.cut(piece, piece === this.latestLog ? LATEST_LOG_LENGTH : STUB_LENGTH)
    }
  }

  /** For pieces that are all needed: lowers a common limit on their length, so that the largest give way first. */
  cutEvenly(chosen: (piece: Piece) => boolean, goal: number, shortest = STUB_LENGTH): void {
    const pieces = this.pieces.filter(chosen)
    let length = pieces.reduce((most, {tokens}) => Math.max(most, tokens * 4), 0)
    while (this.saved < goal && length > shortest) {
      length = Math.max(shortest, Math.floor(length * 0.85))
      for (const piece of pieces) if (this.saved < goal && piece.tokens * 4 > length) this.cut(piece, length)
    }
  }

  private cut({block}: Piece, length: number): void {
    const shorter = snipBlock(block, length, this.matters)
    const gain = estimateBlock(this.cuts.get(block) ?? block) - estimateBlock(shorter)
    if (gain <= 0) return
    this.cuts.set(block, shorter)
    this.saved += gain
  }
}
