import {UsageError} from '../../core/errors.js'
import type {Message} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {localMinute} from '../../core/time.js'
import type {ListedSession} from '../../engine/sessions/index.js'
import {folded, type Passage, readPassages, termsOf} from './passages.js'
import {indexed} from './search-index.js'

const MAX_QUERY_LENGTH = 1000
const SHORTEST_PREFIX = 3
/** What a longer word that a term only begins counts for. */
const PREFIX_WEIGHT = 0.4
/** BM25's usual constants: how soon repeats stop counting, and how much a session's length counts against it. */
const SATURATION = 1.2
const LENGTH_WEIGHT = 0.75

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

function bestPassage(
  passages: Passage[],
  terms: string[],
  length: number,
): Pick<SessionHit, 'time' | 'role' | 'excerpt'> {
  const found = passages.map((passage) => {
    const text = folded(passage.text)
    return {...passage, places: terms.map((term) => text.indexOf(term)).filter((place) => place >= 0)}
  })
  const {time, role, text, places} = found.reduce((best, next) =>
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

function frequencyOf(term: string, counts: string): number {
  const start = term.length >= SHORTEST_PREFIX ? ` ${term}` : ` ${term}=`
  let frequency = 0
  for (let at = counts.indexOf(start); at >= 0; at = counts.indexOf(start, at + 1)) {
    const end = counts.indexOf('=', at)
    const times = Number.parseInt(counts.slice(end + 1, end + 12), 10)
    frequency += end === at + 1 + term.length ? times : times * PREFIX_WEIGHT
  }
  return frequency
}

function ranked(
  sessions: ListedSession[],
  terms: string[],
  warn: (text: string) => void,
): {session: ListedSession; score: number}[] {
  const all = Array.from(indexed(sessions, warn), ({session, length, counts}) => ({
    session,
    length,
    frequencies: terms.map((term) => frequencyOf(term, counts)),
  }))
  const meanLength = all.reduce((sum, {length}) => sum + length, 0) / all.length
  const rarities = terms.map((_, at) => {
    const holders = all.filter(({frequencies}) => frequencies[at]).length
    return Math.log(1 + (all.length - holders + 0.5) / (holders + 0.5))
  })
  return all
    .map(({session, length, frequencies}) => {
      const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength)
      const scores = frequencies.map(
        (times, at) => ((rarities[at] ?? 0) * times * (SATURATION + 1)) / (times + damping),
      )
      // A session with more of the terms goes ahead of one that repeats a single term.
      return {session, score: scores.reduce((sum, score) => sum + score) * frequencies.filter(Boolean).length}
    })
    .filter(({score}) => score > 0)
    .sort((a, b) => b.score - a.score)
}

/** The sessions that best match a query, by BM25. */
export function searchSessions(sessions: ListedSession[], query: string, options: SearchOptions): SessionHit[] {
  if (query.length > MAX_QUERY_LENGTH)
    throw new UsageError(`The query is over ${MAX_QUERY_LENGTH} characters. Shorten it.`)
  const terms = [...new Set(termsOf(folded(query), true))]
  if (terms.length === 0) throw new UsageError('There is no word to search for. Give one, such as: login timeout')
  return ranked(sessions, terms, options.warn)
    .slice(0, options.limit)
    .map(({session: {id, file}, score}) => {
      const {title, passages} = readPassages(file)
      return {id, score: Number(score.toFixed(3)), title, ...bestPassage(passages, terms, options.excerptLength)}
    })
}

export function hitsText(hits: SessionHit[]): string {
  const lines = hits.map(({id, time, title, role, excerpt}) => {
    const heading = `${id.slice(0, 8)}  ${localMinute(time)}  ${oneLine(title, 52)}`
    return `${heading}\n  ${role}: ${excerpt}`
  })
  return lines.join('\n\n')
}
