import fs from 'node:fs'
import {messageOf} from '../../core/errors.js'
import {gapAtLineEnds, SMALLEST_CUT} from '../../core/text.js'

export const MAX_SHOWN_BYTES = 30_000
const MIN_SHOWN_BYTES = 3000
export const MAX_SAVED_BYTES = 64 * 1024 * 1024
export const GAP_MARK = '[… The middle '
const RECENT_BYTES = 8192

const isContinuation = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80

/** How many bytes at the end begin a character that is not whole. */
function unfinishedBytes(bytes: Buffer): number {
  let count = 1
  while (count < 4 && isContinuation(bytes.at(-count))) count++
  const needed = Math.clz32(~(bytes.at(-count) ?? 0) << 24)
  return needed > count && needed <= 4 ? count : 0
}

/** A command's output in constant memory: the head and tail are kept, and long output also goes to a file. */
export class BoundedOutput {
  private readonly window: Buffer
  private readonly headBytes: number
  private total = 0
  /** For the user, who must not take it from the model. */
  private recent = Buffer.alloc(0)
  private saved: {file?: string; bytes: number; failure?: string} = {bytes: 0}

  constructor(
    private readonly newFile: () => string,
    shownBytes = MAX_SHOWN_BYTES,
  ) {
    const limit = Math.floor(Math.max(MIN_SHOWN_BYTES, Math.min(shownBytes, MAX_SHOWN_BYTES)))
    this.window = Buffer.allocUnsafe(limit + SMALLEST_CUT)
    this.headBytes = Math.floor(limit / 3)
  }

  /** Keeps no reference to `chunk`. */
  push(chunk: Buffer): void {
    this.recent = Buffer.concat([this.recent, chunk.subarray(-RECENT_BYTES)]).subarray(-RECENT_BYTES)
    const fitted = this.total < this.window.length ? chunk.copy(this.window, this.total) : 0
    if (fitted < chunk.length) {
      if (this.total <= this.window.length) this.save(this.window)
      this.save(chunk.subarray(fitted))
      const newest = chunk.subarray(fitted).subarray(this.headBytes - this.window.length)
      this.window.copyWithin(this.headBytes, this.headBytes + newest.length)
      newest.copy(this.window, this.window.length - newest.length)
    }
    this.total += chunk.length
  }

  /** The last whole lines, whether or not they were taken. */
  peek(): string {
    const text = this.recent.toString()
    return this.recent.length < RECENT_BYTES ? text : text.slice(text.indexOf('\n') + 1)
  }

  /** What has come since the last call. While more may come, half a character waits for its other half. */
  take(moreMayCome = false): string {
    const held = this.window.subarray(0, Math.min(this.total, this.window.length))
    const end = held.length - (moreMayCome ? unfinishedBytes(held) : 0)
    const text = this.total > this.window.length ? this.withGap(end) : held.toString('utf8', 0, end)
    this.total = held.copy(this.window, 0, end)
    this.saved = {bytes: 0}
    return text
  }

  private withGap(end: number): string {
    const {window, total} = this
    const headEnd = this.headBytes - unfinishedBytes(window.subarray(0, this.headBytes))
    const earliest = this.headBytes + SMALLEST_CUT
    let tailStart = earliest
    while (tailStart < earliest + 3 && isContinuation(window[tailStart])) tailStart++
    const [from, to] = gapAtLineEnds(window.subarray(0, end), headEnd, tailStart)
    const head = window.toString('utf8', 0, from).replace(/\n$/, '')
    const missing = total - window.length + to - from
    const {file, bytes, failure} = this.saved
    const part = bytes < total ? `The first ${bytes} bytes are` : 'All of it is'
    const where = failure ? `It could not be saved: ${failure}` : `${part} in ${file} for read_file or search_files.`
    return `${head}\n${GAP_MARK}${missing} of ${total} bytes are left out. ${where} …]\n${window.toString('utf8', to, end)}`
  }

  private save(chunk: Buffer): void {
    const {saved} = this
    const part = chunk.subarray(0, MAX_SAVED_BYTES - saved.bytes)
    if (part.length === 0 || saved.failure) return
    try {
      saved.file ??= this.newFile()
      fs.appendFileSync(saved.file, part, {mode: 0o600})
      saved.bytes += part.length
    } catch (error) {
      saved.failure = messageOf(error)
    }
  }
}
