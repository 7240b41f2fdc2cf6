import {printable} from '../../../core/text.js'
import {characterAt, widthOf} from '../terminal/width.js'
import type {Draft} from './draft.js'

/** Only about this much text on each side of the cursor is laid out, so a huge draft costs no more than a page. */
const SPAN = 2048

interface Cell {
  position: number
  shown: string
  width: number
}

export interface Layout {
  rows: Cell[][]
  cursor: {row: number; column: number}
}

const widthOfCells = (cells: Cell[]): number => cells.reduce((sum, cell) => sum + cell.width, 0)

function cellOf(character: string, position: number): Cell {
  const shown = character === '\n' ? '' : character === '\t' ? '    ' : printable(character)
  return {position, shown, width: widthOf(shown)}
}

/** The draft around its cursor as rows, broken at spaces where there are any. */
export function layOut({text, cursor}: Draft, width: number): Layout {
  const rows: Cell[][] = [[]]
  const end = Math.min(text.length, cursor + SPAN)
  let used = 0
  for (let position = Math.max(0, Math.floor(cursor / SPAN) - 1) * SPAN; position <= end; ) {
    const character = characterAt(text, position)
    const cell = cellOf(character, position)
    let row = rows.at(-1) as Cell[]
    if (used + cell.width > width) {
      const space = cell.width > 1 ? -1 : row.findLastIndex(({shown}) => shown === ' ')
      row = space < 0 ? [] : row.splice(space + 1)
      rows.push(row)
      used = widthOfCells(row)
    }
    row.push(cell)
    used += cell.width
    position += character.length || 1
    if (character === '\n' && position <= end) {
      rows.push([])
      used = 0
    }
  }
  const row = rows.findLastIndex((cells) => (cells[0]?.position ?? Number.POSITIVE_INFINITY) <= cursor)
  return {rows, cursor: {row, column: widthOfCells(rows[row]?.filter(({position}) => position < cursor) ?? [])}}
}

export const textOfRow = (cells: Cell[]): string => cells.map(({shown}) => shown).join('')

/** The position one row up or down from the cursor; undefined at the draft's edge. */
export function positionOnNextRow(draft: Draft, width: number, step: -1 | 1): number | undefined {
  const {rows, cursor} = layOut(draft, width)
  const cells = rows[cursor.row + step] ?? []
  let column = 0
  const under = cells.find((cell) => {
    column += cell.width
    return column > cursor.column
  })
  return (under ?? cells.at(-1))?.position
}
