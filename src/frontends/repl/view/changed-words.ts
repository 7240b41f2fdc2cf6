import {diffWordsWithSpace} from 'diff'
import {chop, LONGEST_WHOLE_WORD} from '../terminal/width.js'
import type {Theme} from './theme.js'

/** From the first changed character of a stretch to just past its last. */
export type Span = readonly [number, number]

const LONGEST_COMPARED = 500
/** Lines that share less are different lines, and marks would only be noise. */
const LEAST_SHARED = 0.4

function spansOf(removed: string, added: string): [Span[], Span[]] {
  const [before, after]: [Span[], Span[]] = [[], []]
  if (Math.max(removed.length, added.length) > LONGEST_COMPARED) return [[], []]
  let [old, current, shared] = [0, 0, 0]
  for (const {value, added: isAdded, removed: isRemoved} of diffWordsWithSpace(removed, added)) {
    if (isRemoved) before.push([old, old + value.length])
    else if (isAdded) after.push([current, current + value.length])
    else shared += value.trim().length
    if (!isAdded) old += value.length
    if (!isRemoved) current += value.length
  }
  return shared >= LEAST_SHARED * Math.min(removed.trim().length, added.trim().length) ? [before, after] : [[], []]
}

/** For each line of a diff, the words that differ from its partner: the line in the same place of the opposite run. */
export function changedWords(lines: readonly {sign: string; text: string}[]): Span[][] {
  const spans: Span[][] = lines.map(() => [])
  const signs = lines.map(({sign}) => sign || ' ').join('')
  for (const {index, 1: removed = '', 2: added = ''} of signs.matchAll(/(?<!-)(-+)(\++)/g))
    for (let offset = 0; offset < Math.min(removed.length, added.length); offset++) {
      const [old, current] = [index + offset, index + removed.length + offset]
      ;[spans[old], spans[current]] = spansOf(lines[old]?.text ?? '', lines[current]?.text ?? '')
    }
  return spans
}

/** A line cut into rows, with its spans marked. */
export function markedRows(text: string, spans: readonly Span[], width: number, theme: Theme): string[] {
  let start = 0
  return chop(text, width, LONGEST_WHOLE_WORD).map((piece) => {
    const within = (index: number): number => Math.max(0, Math.min(piece.length, index - start))
    let [row, done] = ['', 0]
    for (const [from, to] of spans) {
      row += piece.slice(done, within(from)) + theme.marked(piece.slice(within(from), within(to)))
      done = within(to)
    }
    start += piece.length
    return row + piece.slice(done)
  })
}
