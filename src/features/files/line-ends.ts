import {diffArrays} from 'diff'
import type {Match} from './match.js'

/** Past this many changed lines in one edit, line ends are kept by position instead. */
const MAX_DIFF_LINES = 2000

/** For each new line, the index of the old line that it keeps or stands in for. */
function origins(oldLines: string[], newLines: string[]): number[] {
  const changes = diffArrays(oldLines, newLines, {maxEditLength: MAX_DIFF_LINES})
  if (!changes) return newLines.map((_, index) => index)
  let next = 0
  let justRemoved = 0
  return changes.flatMap(({added, removed, value}) => {
    const first = added ? next - justRemoved : next
    if (!added) next += value.length
    justRemoved = removed ? value.length : 0
    return removed ? [] : value.map((_, index) => Math.max(0, Math.min(first + index, next - 1)))
  })
}

/** The line end of the line that `offset` is in, or of the line before when that has none. */
function lineEndAt(text: string, offset: number): string {
  const following = text.indexOf('\n', offset)
  return text[(following < 0 ? text.lastIndexOf('\n') : following) - 1] === '\r' ? '\r\n' : '\n'
}

/** The replacement with the file's line ends: a line that stays keeps its own, and a new one takes its neighbour's. */
export function withLineEndsOf(text: string, {start, end, replacement}: Match): string {
  if (!replacement.includes('\n')) return replacement
  const old = text.slice(start, end)
  const ends = old.match(/\r?\n/g) ?? [lineEndAt(text, end)]
  if (new Set(ends).size === 1) return replacement.replaceAll('\n', ends[0])
  const lines = replacement.split('\n')
  const from = origins(old.split(/\r?\n/), lines)
  return lines.map((line, i) => (i === lines.length - 1 ? line : line + (ends[from[i] ?? 0] ?? ends.at(-1)))).join('')
}
