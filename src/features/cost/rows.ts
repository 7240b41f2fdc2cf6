import type {Labels} from '../../core/labels.js'
import type {Usage} from '../../core/usage.js'

/** What many requests of a log have in common. */
export interface RequestKind {
  provider: string
  model: string
  isEstimated: boolean
  labels: Labels
}

/** One request as a log tells it. */
export interface LoggedRequest {
  kind: RequestKind
  usage: Usage
  /** What it has in common with its copies, in this log and in others. */
  replyId: string
  requestId: string
  /** A sub-agent's log may repeat a reply of its parent under another request id. */
  isSidechain: boolean
  timeMs: number
}

/** Follows a model's name, for the requests that came back without token counts. */
export const UNMETERED = ' (no token counts)'

/** A request is kept as eleven numbers, so that a million of them take 44 MB and load without parsing. */
export const ROW_WIDTH = 11
export const REPLY_HIGH = 0
export const REPLY_LOW = 1
/** A hash of the request id, or SIDECHAIN. */
export const REQUEST = 2
export const SECONDS = 3
/** A place in the log's list of kinds. */
export const KIND = 4
const COUNTS = 5
export const IS_DUPLICATE = 10
export const SIDECHAIN = 0
const LARGEST = 2 ** 32 - 1

/** Murmur-style mixing; two seeds give the 64 bits that keep a million ids apart. */
function hash(text: string, seed: number): number {
  let state = seed
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), 0x5bd1e995)
    state ^= state >>> 15
  }
  return state
}

export function fitsRow({usage, timeMs}: LoggedRequest): boolean {
  const fits = (count: unknown): boolean => typeof count === 'number' && count >= 0 && count <= LARGEST
  return fits(timeMs / 1000) && Object.values(usage).every(fits)
}

export function usageAt(rows: Uint32Array, row: number): Usage {
  const at = row + COUNTS
  return {
    input: rows[at] as number,
    output: rows[at + 1] as number,
    cacheRead: rows[at + 2] as number,
    cacheWrite5m: rows[at + 3] as number,
    cacheWrite1h: rows[at + 4] as number,
  }
}

/** Gathers new rows in blocks, so that none is copied until the end. */
export class RowWriter {
  private readonly full: Uint32Array[]
  private block = new Uint32Array(16 * ROW_WIDTH)
  private used = 0

  constructor(earlier: Uint32Array) {
    this.full = [earlier]
  }

  add({replyId, requestId, isSidechain, timeMs, usage}: LoggedRequest, kind: number): void {
    if (this.used === this.block.length) {
      this.full.push(this.block)
      this.block = new Uint32Array(Math.min(this.used * 2, 4096 * ROW_WIDTH))
      this.used = 0
    }
    const {block, used} = this
    block[used + REPLY_HIGH] = hash(replyId, 0x9e3779b9)
    block[used + REPLY_LOW] = hash(replyId, 0x7f4a7c15)
    block[used + REQUEST] = isSidechain ? SIDECHAIN : hash(requestId, 1) | 1
    block[used + SECONDS] = timeMs / 1000
    block[used + KIND] = kind
    block.set([usage.input, usage.output, usage.cacheRead, usage.cacheWrite5m, usage.cacheWrite1h], used + COUNTS)
    this.used += ROW_WIDTH
  }

  finish(): Uint32Array {
    const parts = [...this.full, this.block.subarray(0, this.used)]
    const rows = new Uint32Array(parts.reduce((length, part) => length + part.length, 0))
    let at = 0
    for (const part of parts) {
      rows.set(part, at)
      at += part.length
    }
    return rows
  }
}
