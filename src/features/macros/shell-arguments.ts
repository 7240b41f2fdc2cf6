import type {Insertion, Placeholders} from '../../config/placeholders.js'
import {UsageError} from '../../core/errors.js'
import {oneLine, shellQuote} from '../../core/text.js'

/** Programs that read their arguments as shell again, so that quoting once is not enough. */
const READS_AGAIN = /\b(?:eval|ssh|trap|watch|let)\b|\b(?:ba|da|z|k)?sh\b(?<!\.sh)|\[\[[^\]]*-(?:eq|ne|lt|le|gt|ge)\b/

/** The quote that is open at the end of `before`; undefined inside a construct whose quoting is not followed here. */
function openQuote(before: string): '' | '"' | "'" | undefined {
  const open: string[] = []
  const tokens = /\\$|\\[^']|\\|\(\(|\$\(\(|\$[({['"]|<<<|<<|(?<!\S)#|['"`()}\n]/g
  for (let match = tokens.exec(before); match; match = tokens.exec(before)) {
    const [token] = match
    const inside = open.at(-1)
    if (inside === "'") {
      if (token.endsWith("'")) open.pop()
    } else if (inside === '#') {
      if (token.endsWith('\n')) open.pop()
    } else if (token === '\\') {
      if (tokens.lastIndex++ === before.length) return undefined
    } else if (['`', '$((', '$['].includes(token)) return undefined
    else if (token === '$(' || token === '${') open.push(token)
    else if (inside === '"') {
      if (token === '"' || token === '$"') open.pop()
    } else if (['<<', '((', "$'", '$"'].includes(token)) return undefined
    else if (['"', "'", '(', '#'].includes(token)) open.push(token)
    else if (token === '}' ? inside === '${' : token === ')' && inside?.endsWith('(')) open.pop()
  }
  if (open.includes('${') || open.includes('#') || before.endsWith('$')) return undefined
  const inside = open.at(-1)
  return inside === '"' || inside === "'" ? inside : ''
}

/**
 * Puts arguments into a shell line as literal words, which the permission rules can then read.
 * Where quoting cannot make that sure, only words without special characters are accepted.
 */
export function fillShellLine(command: string, placeholders: Placeholders): string {
  return placeholders.fill(command, ({text, words, offset}: Insertion) => {
    const quote = READS_AGAIN.test(command) ? undefined : openQuote(command.slice(0, offset))
    if (quote === '') return words.map(shellQuote).join(' ')
    const value = words.length === 1 ? (words[0] as string) : text
    if (/^[\p{L}\p{N} _@%+=:,./-]*$/u.test(value)) return value
    if (quote) return quote + shellQuote(value) + quote
    throw new UsageError(
      `"${oneLine(value)}" cannot be put safely into \`${oneLine(command)}\`, where the shell could read it as code. ` +
        'Use an argument without special characters, or move the placeholder into a plain command.',
    )
  })
}
