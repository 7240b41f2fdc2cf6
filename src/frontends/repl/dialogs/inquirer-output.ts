import {Writable} from 'node:stream'
import wrapAnsi from 'wrap-ansi'
import type {Frame} from '../terminal/screen.js'
import {withoutStyle} from '../terminal/width.js'
import {wrap} from '../view/rows.js'

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the sequences that move the cursor or erase
const MOVES = /\x1b\[[\d?]*[A-Khl]/g
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches where inquirer leaves the cursor
const LAST_MOVE = /(?:\x1b\[(\d+)A)?\x1b\[(\d+)G$/

/** Stands in for the terminal, so that what inquirer draws becomes a frame, which outlasts a resize. */
export class InquirerOutput extends Writable {
  /** So wide that inquirer wraps nothing. */
  readonly columns = 1_000_000
  private lines: string[] = []
  private cursor = {row: 0, column: 0}
  private hidesCursor = false

  constructor(private readonly onChange: () => void) {
    super({decodeStrings: false})
  }

  /** Each write is the whole question, or only a move of the cursor. */
  override _write(written: string, _encoding: string, done: () => void): void {
    const [, up = 0, column = 1] = LAST_MOVE.exec(written) ?? []
    const text = written.replace(MOVES, '')
    if (text !== '') {
      this.lines = text.split('\n')
      this.cursor.row = this.lines.length - 1 - Number(up)
      this.hidesCursor = written.includes('\x1b[?25l')
    }
    this.cursor.column = Number(column) - 1
    this.onChange()
    done()
  }

  frame(width: number): Frame {
    const {lines, cursor, hidesCursor} = this
    const wrapped = lines.map((line, at) => {
      if (at === cursor.row && !hidesCursor)
        return wrapAnsi(line, width, {hard: true, wordWrap: false, trim: false}).split('\n')
      const indent = /^ */.exec(withoutStyle(line))?.[0] ?? ''
      const rows = wrap(line, width)
      if (rows.length === 1) return rows
      return wrap(line, width - 4).map((row, index) => (index === 0 ? indent : '    ') + row)
    })
    const above = wrapped.slice(0, cursor.row).flat().length
    const down = Math.min(Math.floor(cursor.column / width), (wrapped[cursor.row]?.length ?? 1) - 1)
    return {
      rows: wrapped.flat(),
      cursor: {row: above + down, column: Math.min(width, cursor.column - down * width)},
      hidesCursor,
    }
  }
}
