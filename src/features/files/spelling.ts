// What a model cannot see or type reliably: spaces at the end of a line, tabs inside one, and curly quotes.
// The text is in a file's own code units, so a curly quote is one unit or the three bytes of its UTF-8.
import {diffArrays} from 'diff'

const SINGLE = '[\u2018\u2019]|\xe2\x80[\x98\x99]'
const DOUBLE = '[\u201c\u201d]|\xe2\x80[\x9c\x9d]'
const LOOSE = new RegExp(`[ \\t]+(?:\\r?\\n)?|\\r\\n|${SINGLE}|${DOUBLE}`, 'g')
const TOKEN = new RegExp(`${LOOSE.source}|\\w+|[^]`, 'g')
const IS_SINGLE = new RegExp(SINGLE)
const MAX_DIFF_TOKENS = 2000

function plainFor(found: string, at: number, text: string): string {
  if (found.endsWith('\n')) return '\n'
  if (found[0] === ' ' || found[0] === '\t') return at === 0 || text[at - 1] === '\n' ? found : ' '
  return IS_SINGLE.test(found) ? "'" : '"'
}

/** One spelling for all those differences. Indentation stays as it is. */
export const plainSpelling = (text: string): string => text.replace(LOOSE, plainFor)

/** Maps rising offsets in `plainSpelling(text)` to offsets in `text`. */
export function offsetsBeforeSpelling(text: string): (offset: number) => number {
  const places = text.matchAll(LOOSE)
  let next = places.next().value
  let dropped = 0
  return (offset) => {
    for (; next && next.index < offset + dropped; next = places.next().value)
      dropped += next[0].length - plainFor(next[0], next.index, text).length
    return offset + dropped
  }
}

/** A line without its indentation, in the plain spelling. */
export const bareLine = (line: string): string => plainSpelling(`${line.replace(/^[ \t]+/, '')}\n`).slice(0, -1)

/** One space for two may be a difference that matters, as in a string. A tab for spaces is not. */
export function differsInSpacing(found: string, typed: string): boolean {
  const gapsOf = (text: string): string[] => `${text}\n`.match(/(?<=[^ \t\n])[ \t]+(?=[^ \t\r\n])/g) ?? []
  const real = gapsOf(found)
  return gapsOf(typed).some((gap, index) => gap !== real[index] && !`${gap}${real[index]}`.includes('\t'))
}

/** The replacement, with the file's own spelling wherever the model changed nothing. */
export function inSpellingOf(found: string, old: string, replacement: string): string {
  const tokensOf = (text: string): string[] => `${text}\n`.match(TOKEN) ?? []
  const [real, typed] = [tokensOf(found), tokensOf(old)]
  const changes =
    real.length === typed.length && diffArrays(typed, tokensOf(replacement), {maxEditLength: MAX_DIFF_TOKENS})
  if (!changes) return replacement
  let next = 0
  const pieces = changes.map(({added, removed, value}) => {
    if (added) return value.join('')
    next += value.length
    return removed ? '' : real.slice(next - value.length, next).join('')
  })
  return pieces.join('').slice(0, -1)
}
