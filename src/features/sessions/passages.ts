// What a search sees of a session: its passages, and the terms in them.
import {type Message, textOf, toolCallsOf} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {parseEntry} from '../../engine/sessions/index.js'
import {firstLineOf, scanLines} from '../../platform/lines.js'

/** Each result is logged on a line of its own, which need not be parsed. */
const TOOL_OUTPUT = '"message":{"role":"user","content":[{"type":"tool_result"'
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u')
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu')

export interface Passage {
  time: string
  role: Message['role']
  text: string
}

export const folded = (text: string): string => text.normalize('NFKC').toLowerCase()

/** Words, and for scripts without spaces each pair of characters. A text also gives single ones, for a short query. */
export function termsOf(text: string, isQuery = false): string[] {
  if (!HAS_UNSPACED.test(text)) return text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  return [...text.matchAll(RUNS)].flatMap(([run, unspaced]) => {
    if (!unspaced) return run
    const characters = [...run]
    const pairs = characters.slice(1).map((character, at) => characters[at] + character)
    return isQuery && pairs.length > 0 ? pairs : [...characters, ...pairs]
  })
}

/** What was said, with the paths and commands of the calls. Tool output is bulk, and may be what a rule now denies. */
export function readPassages(file: string): {title: string; passages: Passage[]} {
  const passages: Passage[] = []
  let title: string | undefined
  // Refuses a newer format.
  parseEntry(firstLineOf(file), file)
  scanLines(file, '"message"', (line) => {
    if (line.includes(TOOL_OUTPUT)) return true
    const entry = parseEntry(line, file)
    if (entry?.type !== 'message') return true
    const {message, prompt, time} = entry
    const calls = toolCallsOf(message).map(({input}) => input.file_path ?? input.command)
    const parts = [prompt ?? textOf(message.content), ...calls].filter((part) => part && typeof part === 'string')
    title ??= prompt
    if (parts.length > 0) passages.push({time, role: message.role, text: parts.join('\n')})
    return true
  })
  return {title: oneLine(title ?? '(no prompt)'), passages}
}
