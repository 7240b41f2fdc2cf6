import {structuredPatch} from 'diff'
import {plural} from '../../../core/text.js'
import type {FileChange} from '../../../core/tool.js'
import {changedWords, markedRows} from './changed-words.js'
import {clean} from './clean.js'
import {type Look, moreHint} from './rows.js'

/** With more changed lines than this, the change is shown as a replacement of the whole file. */
const MAX_EDITS = 1000
const LONGEST_LINE = 2000

interface Hunk {
  oldStart: number
  newStart: number
  lines: string[]
}

function hunksOf({before = '', after = ''}: FileChange): Hunk[] {
  const patch =
    before && after && structuredPatch('', '', before, after, '', '', {context: 2, maxEditLength: MAX_EDITS})
  if (patch) return patch.hunks
  const signed = (sign: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
  return [{oldStart: 1, newStart: 1, lines: [...signed('-', before), ...signed('+', after)]}]
}

function drawable(line: string): string {
  const whole = line.replace(/\r$/, '')
  const more = whole.length > LONGEST_LINE ? `… ${plural(whole.length - LONGEST_LINE, 'more character')}` : ''
  return clean(whole.slice(0, LONGEST_LINE)) + more
}

/** A change to a file: how many lines it touches, and the first `maxLines` lines of its diff. */
export function diffView(change: FileChange, look: Look, maxLines: number): {counts: string; rows: string[]} {
  const {theme, width} = look
  const hunks = hunksOf(change)
  const lines = hunks.flatMap(({oldStart, newStart, lines}, index) => {
    let [old, current] = [oldStart, newStart]
    const numbered = lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => {
        const sign = line.charAt(0)
        const number = sign === '-' ? old : current
        if (sign !== '+') old++
        if (sign !== '-') current++
        return {number: String(number), sign, text: line.slice(1)}
      })
    return index === 0 ? numbered : [{number: '⋮', sign: ' ', text: ''}, ...numbered]
  })
  const shown = lines.slice(0, maxLines).map((line) => ({...line, text: drawable(line.text)}))
  const digits = shown.reduce((most, {number}) => Math.max(most, number.length), 0)
  const spans = changedWords(shown)
  const rows = shown.flatMap(({number, sign, text}, at) => {
    const paint = sign === '+' ? theme.good : sign === '-' ? theme.bad : theme.dim
    return markedRows(text, spans[at] ?? [], width - digits - 5, theme).map(
      (piece, index) => `  ${theme.dim((index === 0 ? number : '').padStart(digits))} ${paint(`${sign} ${piece}`)}`,
    )
  })
  if (lines.length > maxLines)
    rows.push(theme.dim(`  … ${plural(lines.length - maxLines, 'more line')}${moreHint(look)}`))
  const count = (wanted: string): string => {
    const {length} = lines.filter(({sign}) => sign === wanted)
    return length > 0 ? wanted + length : ''
  }
  return {counts: [theme.good(count('+')), theme.bad(count('-'))].filter(Boolean).join(' '), rows}
}
