import {isAscii} from 'node:buffer'
import fs from 'node:fs'
import MiniSearch from 'minisearch'
import {messageOf, UsageError} from '../../core/errors.js'
import {type Message, textOf, toolCallsOf} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {localMinute} from '../../core/time.js'
import type {StoredSession} from '../../engine/sessions/index.js'
import {parseEntry} from '../../engine/sessions/index.js'
import {firstLineOf, scanLines} from '../../platform/lines.js'

export const MAX_QUERY_LENGTH = 1000
const SHORTEST_PREFIX = 3
/** Each result is logged on a line of its own, which need not be parsed. */
const TOOL_OUTPUT = '"message":{"role":"user","content":[{"type":"tool_result"'
const MAX_GLANCE_BYTES = 4 * 1024 * 1024
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u')
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu')

export interface SessionHit {
  id: string
  score: number
  /** The first prompt. */
  title: string
  /** When the passage was written, and by whom. */
  time: string
  role: Message['role']
  excerpt: string
}

type Passage = Pick<SessionHit, 'time' | 'role'> & {text: string}

const folded = (text: string): string => text.normalize('NFKC').toLowerCase()

/** Words, and for scripts without spaces each pair of characters. A text also gives single ones, for a short query. */
function termsOf(text: string, isQuery = false): string[] {
  if (!HAS_UNSPACED.test(text)) return text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  return [...text.matchAll(RUNS)].flatMap(([run, unspaced]) => {
    if (!unspaced) return run
    const characters = [...run]
    const pairs = characters.slice(1).map((character, at) => characters[at] + character)
    return isQuery && pairs.length > 0 ? pairs : [...characters, ...pairs]
  })
}

/** What was said, with the paths and commands of the calls. Tool output is bulk, and may be what a rule now denies. */
function readPassages(file: string): {title: string; passages: Passage[]} {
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

/** A glance at a log's bytes rules most logs out, at a fraction of the cost of parsing them. */
function mayHold(file: string, anyTerm: RegExp): boolean {
  if (fs.statSync(file).size > MAX_GLANCE_BYTES) return true
  const bytes = fs.readFileSync(file)
  parseEntry(bytes.toString('utf8', 0, bytes.indexOf('\n')), file)
  return anyTerm.test(isAscii(bytes) ? bytes.toString('latin1') : folded(bytes.toString()))
}

function bestPassage(
  passages: Passage[],
  terms: string[],
  length: number,
): Pick<SessionHit, 'time' | 'role' | 'excerpt'> {
  const ranked = passages.map((passage) => {
    const text = folded(passage.text)
    return {...passage, places: terms.map((term) => text.indexOf(term)).filter((place) => place >= 0)}
  })
  const {time, role, text, places} = ranked.reduce((best, next) =>
    next.places.length > best.places.length ? next : best,
  )
  const start = Math.max(0, (places[0] ?? 0) - Math.floor(length / 4))
  const rest = text.slice(start).replace(/^[\uDC00-\uDFFF]/, '')
  return {time, role, excerpt: (start > 0 ? '…' : '') + oneLine(rest, length)}
}

export interface SearchOptions {
  limit: number
  excerptLength: number
  warn(text: string): void
}

/** The sessions that best match a query, by BM25. Nothing is stored: only the query's own terms are indexed. */
export function searchSessions(sessions: StoredSession[], query: string, options: SearchOptions): SessionHit[] {
  if (query.length > MAX_QUERY_LENGTH)
    throw new UsageError(`The query is over ${MAX_QUERY_LENGTH} characters. Shorten it.`)
  const terms = [...new Set(termsOf(folded(query), true))]
  if (terms.length === 0) throw new UsageError('There is no word to search for. Give one, such as: login timeout')
  const isPrefix = (term: string): boolean => term.length >= SHORTEST_PREFIX
  const isWanted = (word: string): boolean =>
    terms.some((term) => (isPrefix(term) ? word.startsWith(term) : word === term))
  const anyTerm = new RegExp(terms.join('|'), 'i')
  const index = new MiniSearch<{id: number; text?: string}>({
    fields: ['text'],
    tokenize: (text) => termsOf(text),
    processTerm: (word) => isWanted(word) && word,
  })
  for (const [id, {file}] of sessions.entries())
    try {
      const passages = mayHold(file, anyTerm) ? readPassages(file).passages : []
      const text = folded(passages.map((passage) => passage.text).join('\n'))
      // One that cannot match is added without its text, since it still bears on how rare a term is.
      index.add({id, text: anyTerm.test(text) ? text : undefined})
    } catch (error) {
      options.warn(messageOf(error))
    }
  return index
    .search(query, {tokenize: () => terms, prefix: isPrefix})
    .slice(0, options.limit)
    .map((result) => {
      const {id, file} = sessions[result.id] as StoredSession
      const {title, passages} = readPassages(file)
      return {
        id,
        score: Number(result.score.toFixed(3)),
        title,
        ...bestPassage(passages, result.terms, options.excerptLength),
      }
    })
}

export function hitsText(hits: SessionHit[]): string {
  const lines = hits.map(({id, time, title, role, excerpt}) => {
    const heading = `${id.slice(0, 8)}  ${localMinute(time)}  ${oneLine(title, 52)}`
    return `${heading}\n  ${role}: ${excerpt}`
  })
  return lines.join('\n\n')
}
