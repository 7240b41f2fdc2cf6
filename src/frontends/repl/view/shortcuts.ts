import {padTo} from '../terminal/width.js'
import type {Look} from './rows.js'

const SHORTCUTS = [
  ['/', 'commands'],
  ['@', 'attach a file'],
  ['!', 'run a shell command'],
  ['#', 'add a note to cc.md'],
  ['\\ enter', 'new line'],
  ['shift+tab', 'next mode'],
  ['esc', 'stop the turn'],
  ['esc esc', 'rewind'],
  ['ctrl+r', 'search history'],
  ['ctrl+o', 'whole transcript'],
  ['tab', 'queue for after turn'],
  ['ctrl+b', 'background a command'],
  ['ctrl+g', 'write in $EDITOR'],
  ['ctrl+v', 'paste an image'],
  ['ctrl+l', 'clear the screen'],
  ['ctrl+c', 'clear, then exit'],
] as const
const COLUMN = 34

export function shortcutRows({theme, width}: Look): string[] {
  const cells = SHORTCUTS.map(([keys, effect]) => `  ${padTo(theme.accent(keys), 11)}${theme.dim(effect)}`)
  if (width < 2 * COLUMN) return cells
  const half = cells.length / 2
  return cells.slice(0, half).map((cell, index) => padTo(cell, COLUMN) + cells[index + half])
}
