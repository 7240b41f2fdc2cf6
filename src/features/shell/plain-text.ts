import {stripVTControlCharacters} from 'node:util'
import {GAP_MARK} from './output.js'

/** Text may hold a stray odd byte, or NULs between names. More than this share of them is not text. */
const BINARY_SHARE = 0.2
const BINARY_FROM = 32
const ODD = /[^\P{Cc}\t\n\r\f]|\uFFFD/gu
const CONTROLS = /[^\P{Cc}\t\n]/gu
// biome-ignore lint/suspicious/noControlCharactersInRegex: these escapes go back to the start of the line
const REDRAW = /\x1b\[[01]?G/g
// biome-ignore lint/suspicious/noControlCharactersInRegex: titles and links, which Node's own pattern leaves in part
const TITLE = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g
const BINARY_NOTE = '[Binary output is left out. Redirect it to a file, or pipe it through od or strings.]'

const oddIn = (text: string): number => text.match(ODD)?.length ?? 0

/** What a terminal would end up showing: the last drawing of a line, less what was rubbed out. */
function lastDrawing(line: string): string {
  const drawing = line.split('\r').findLast((part) => part.trim() !== '') ?? line
  if (!drawing.includes('\b')) return drawing
  const kept: string[] = []
  for (const character of drawing) character === '\b' ? kept.pop() : kept.push(character)
  return kept.join('')
}

/** Replaces all from the first odd line to the last, so that the text around a binary stretch stays. */
function withoutBinary(lines: string[]): string[] {
  const [first, last] = [lines.findIndex(oddIn), lines.findLastIndex(oddIn)]
  const stretch = lines.slice(first, last + 1).join('\n')
  const odd = oddIn(stretch)
  // Text in another encoding is full of U+FFFD too, but has no control characters.
  const isBinary = odd >= BINARY_FROM && odd > stretch.length * BINARY_SHARE && stretch.search(CONTROLS) >= 0
  const gap = lines.slice(first, last + 1).filter((line) => line.startsWith(GAP_MARK))
  return isBinary ? [...lines.slice(0, first), BINARY_NOTE, ...gap, ...lines.slice(last + 1)] : lines
}

/** A command's output without colour codes, progress redraws or binary data. */
export function plainText(output: string): string {
  const lines = stripVTControlCharacters(output.replace(REDRAW, '\r').replace(TITLE, '')).split('\n')
  return withoutBinary(lines.map((line) => (line.includes('\0') ? line : lastDrawing(line))))
    .join('\n')
    .replace(/\0+/g, '\n')
    .replace(CONTROLS, '')
}
