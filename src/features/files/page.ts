import {clip} from '../../core/text.js'

const MAX_READ_LINES = 2000
const MAX_LINE_CHARACTERS = 2000
const MAX_READ_CHARACTERS = 60_000
/** Lines are counted this far past a page, so that a huge file costs no more than a moment. */
const MAX_COUNTED_CHARACTERS = 64 * 1024 * 1024

export interface LineRange {
  offset?: number
  limit?: number
}

export interface Page {
  first: number
  lines: string[]
  /** The lines in the whole text; undefined when there are too many to count. */
  total: number | undefined
}

/** Numbers the lines in a range. Memory stays small however long the file or a line is. */
export async function page(
  pieces: AsyncIterable<string> | string[],
  range: LineRange,
  maxBytes: number,
): Promise<Page> {
  const first = Math.max(1, range.offset ?? 1)
  const most = Math.min(range.limit ?? MAX_READ_LINES, MAX_READ_LINES)
  const lines: string[] = []
  let [number, line, characters, bytes, counted, isOpen, isFull] = [1, '', 0, 0, 0, false, false]
  const endLine = (): void => {
    if (number >= first && !isFull) {
      const text = line.replace(/\r$/, '')
      const cut = text.length > MAX_LINE_CHARACTERS ? ' [line cut; see the rest with run_shell]' : ''
      const shown = `${number}\t${clip(text, MAX_LINE_CHARACTERS)}${cut}`
      lines.push(shown)
      characters += shown.length
      bytes += Buffer.byteLength(shown) + 1
      isFull = lines.length >= most || characters >= MAX_READ_CHARACTERS || bytes >= maxBytes
    }
    number++
    line = ''
  }
  for await (const piece of pieces) {
    if (isFull) counted += piece.length
    if (counted > MAX_COUNTED_CHARACTERS) return {first, lines, total: undefined}
    for (let at = 0; at < piece.length; ) {
      const newline = piece.indexOf('\n', at)
      const end = newline < 0 ? piece.length : newline
      if (!isFull && line.length <= MAX_LINE_CHARACTERS + 1) line += piece.slice(at, end)
      isOpen = newline < 0
      if (!isOpen) endLine()
      at = end + 1
    }
  }
  if (isOpen) endLine()
  return {first, lines, total: number - 1}
}
