import {stringify} from 'csv-stringify/sync'
import {type CostReport, labelsOf} from './report.js'

/** A name that a spreadsheet would run as a formula is kept as text; a negative number stays a number. */
export function costCsv({by, rows, total}: CostReport): string {
  const string = (text: string): string => text.replace(/^[=+\-@\t\r＝＋－＠]/, "'$&")
  return stringify(rows, {header: true, columns: [...labelsOf(by), ...Object.keys(total)], cast: {string}}).trimEnd()
}
