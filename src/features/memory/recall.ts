import MiniSearch from 'minisearch'
import {stemmer} from 'stemmer'
import type {Note} from './notes.js'

const MAX_RECALLED = 5
const MAX_QUERY_CHARACTERS = 2000
/** A hit that scores under this share of the best one is left out. */
const RELEVANT_SHARE = 0.25

/** Among a handful of notes, BM25 alone cannot tell that these say nothing. */
const STOP_WORDS = new Set(
  `a an and are as at be but by can do does for from has have how i if in is it me my of on or please
  so that the this to was we what when where which why will with you 的 了 是 在 我 和 请 吗`.split(/\s+/),
)

const CAMEL_HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u

/** The stems of a word and of its parts: `parseTokens` is found by "token", and `GitHub` still by "github". */
function termsOf(word: string): string[] {
  const forms = new Set([word, ...word.split(CAMEL_HUMP)].map((form) => form.toLowerCase()))
  return [...forms].filter((form) => !STOP_WORDS.has(form)).map(stemmer)
}

/** A BM25 index of notes. */
export class NoteIndex {
  private readonly search: MiniSearch

  constructor(readonly notes: readonly Note[]) {
    // Chinese and Japanese put no spaces between words.
    const segmenter = new Intl.Segmenter(undefined, {granularity: 'word'})
    const tokenize = (text: string): string[] =>
      [...segmenter.segment(text.replace(/[._]/g, ' '))].filter((part) => part.isWordLike).map((part) => part.segment)
    this.search = new MiniSearch({fields: ['category', 'text'], tokenize, processTerm: termsOf})
    this.search.addAll(notes.map((note, id) => ({...note, id})))
  }

  get termCount(): number {
    return this.search.termCount
  }

  recall(prompt: string): Note[] {
    const hits = this.search.search(prompt.slice(0, MAX_QUERY_CHARACTERS)).slice(0, MAX_RECALLED)
    const floor = (hits[0]?.score ?? 0) * RELEVANT_SHARE
    return hits.filter(({score}) => score >= floor).flatMap(({id}) => this.notes[id] ?? [])
  }
}
