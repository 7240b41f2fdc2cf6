import {changedWords, markedRows} from './changed-words.js'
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
  const lines = clean(patch)
    .split('\n')
    .map((text) => {
      inHeader = isPatch(text) || (inHeader && !text.startsWith('@@'))
      const paint = isPatch(text) ? theme.bold : inHeader ? theme.dim : (paints.get(text.charAt(0)) ?? String)
      return {sign: inHeader ? '' : text.charAt(0), text, paint}
    })
  const spans = changedWords(lines.map(({sign, text}) => ({sign, text: ` ${text.slice(1)}`})))
  return lines.flatMap(({text, paint}, at) =>
    markedRows(text, spans[at] ?? [], width - 2, theme).map((row) => paint(row)),
  )
}
