import {chop} from '../terminal/width.js'
import {clean} from './clean.js'
import type {Look} from './rows.js'

export const isPatch = (text: string): boolean => text.startsWith('diff --git ')

/** The output of `git diff`, coloured, and wrapped as code. */
export function patchRows(patch: string, {theme, width}: Look): string[] {
  const paints = new Map([
    ['+', theme.good],
    ['-', theme.bad],
    ['@', theme.accent],
  ])
  let inHeader = false
  return clean(patch)
    .split('\n')
    .flatMap((line) => {
      inHeader = isPatch(line) || (inHeader && !line.startsWith('@@'))
      const paint = isPatch(line) ? theme.bold : inHeader ? theme.dim : (paints.get(line.charAt(0)) ?? String)
      return chop(line, width - 2).map((piece) => paint(piece))
    })
}
