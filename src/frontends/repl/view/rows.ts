import wrapAnsi from 'wrap-ansi'
import {plural} from '../../../core/text.js'
import {widthOf} from '../terminal/width.js'
import {clean} from './clean.js'
import type {Theme} from './theme.js'

/** A longer line is left to the terminal to wrap, which costs nothing. */
const LONGEST_WRAPPED = 10_000
const NARROWEST = 8
/** Chinese and Japanese are broken at any character. */
const WITHOUT_SPACES = /[\u3040-\u30ff\u4e00-\u9fff]{4}/

/** What rows are made for. It changes with the window and the settings. */
export interface Look {
  readonly theme: Theme
  /** Infinite in a pipe. */
  readonly width: number
  /** Whether Ctrl+O opens the transcript. */
  readonly hasTranscript?: boolean
}

/** Follows a count of lines that were left out. */
export const moreHint = ({hasTranscript}: Look): string => (hasTranscript ? '; ctrl+o shows all' : '')

export function wrap(styled: string, width: number): string[] {
  return styled
    .split('\n')
    .flatMap((line) =>
      line.length > LONGEST_WRAPPED || widthOf(line) <= width
        ? line
        : wrapAnsi(line, Math.max(NARROWEST, width), {hard: true, wordWrap: !WITHOUT_SPACES.test(line)}).split('\n'),
    )
}

/** Puts a mark before the first row, and as much space before the others. */
export function hang(mark: string, rows: string[]): string[] {
  const indent = ' '.repeat(widthOf(mark))
  return rows.map((row, index) => (index === 0 ? mark + row : row && indent + row))
}

/** Plain text. A long line goes on under its last column if it has columns, else under its own start. */
export function textRows(text: string, width: number): string[] {
  return clean(text)
    .split('\n')
    .flatMap((line) => {
      if (line.length > LONGEST_WRAPPED || widthOf(line) <= width) return line
      const [, indent = '', columns = ''] = /^( *)(.* {2}(?=\S))?/.exec(line) ?? []
      const lead = [indent + columns, indent].find((start) => widthOf(start) <= width / 2) ?? ''
      const rest = line.slice(lead.length)
      if (!columns || lead !== indent) return hang(lead, wrap(rest, width - widthOf(lead)))
      // Too narrow for columns: the last one goes under the others, and so do those that have no room.
      const room = width - indent.length
      const ends = [...columns.slice(0, room + 2).matchAll(/(?<=\S) {2}/g)].map(({index}) => index)
      const end = ends.findLast((index) => widthOf(columns.slice(0, index)) <= room) ?? columns.length
      const under = wrap(rest.slice(end).trimStart().replace(/ {3,}/g, '  '), room - 2)
      return [...hang(indent, wrap(rest.slice(0, end).trimEnd(), room)), ...hang(`${indent}  `, under)]
    })
}

/** The first rows, and a count of those left out. */
export function firstRows(rows: string[], limit: number, theme: Theme): string[] {
  if (rows.length <= limit + 1) return rows
  return [...rows.slice(0, limit), theme.dim(`… ${plural(rows.length - limit, 'more line')}`)]
}
