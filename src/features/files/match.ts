import {reindent} from './indentation.js'
import {bareLine, differsInSpacing, inSpellingOf, offsetsBeforeSpelling, plainSpelling} from './spelling.js'

/** A span of a text, and what is to stand there. */
export interface Match {
  start: number
  end: number
  replacement: string
}

const toLf = (text: string): string => text.replaceAll('\r\n', '\n')

/** Overlapping ones included: they make an edit ambiguous too. */
function* positionsOf(text: string, wanted: string): Generator<number> {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) yield at
}

function* exactly(text: string, old: string, replacement: string): Generator<Match> {
  for (const at of positionsOf(text, old)) {
    const splitsCrlf = text[at] === '\n' && text[at - 1] === '\r'
    yield {start: splitsCrlf ? at - 1 : at, end: at + old.length, replacement}
  }
}

/** Maps rising offsets in `toLf(text)` to offsets in `text`. */
function offsetsIn(text: string): (offset: number) => number {
  let dropped = 0
  let next = text.indexOf('\r\n')
  return (offset) => {
    for (; next >= 0 && next < offset + dropped; dropped++) next = text.indexOf('\r\n', next + 2)
    return offset + dropped
  }
}

function* ignoringLineEnds(text: string, old: string, replacement: string): Generator<Match> {
  const wanted = toLf(old)
  const [startOf, endOf] = [offsetsIn(text), offsetsIn(text)]
  for (const at of positionsOf(toLf(text), wanted))
    yield {start: startOf(at), end: endOf(at + wanted.length), replacement: toLf(replacement)}
}

function* ignoringSpelling(text: string, old: string, replacement: string): Generator<Match> {
  const wanted = plainSpelling(old)
  if (wanted.trim() === '') return
  const [startOf, endOf] = [offsetsBeforeSpelling(text), offsetsBeforeSpelling(text)]
  for (const at of positionsOf(plainSpelling(text), wanted)) {
    const [start, end] = [startOf(at), endOf(at + wanted.length)]
    const found = toLf(text.slice(start, end))
    if (differsInSpacing(found, toLf(old))) continue
    yield {start, end, replacement: inSpellingOf(found, toLf(old), toLf(replacement))}
  }
}

/** Whole lines only. If any place cannot be indented with certainty, none is offered. */
function* ignoringIndentation(text: string, old: string, replacement: string): Generator<Match> {
  const wanted = toLf(old).replace(/\n$/, '').split('\n')
  const bare = wanted.map(bareLine)
  if (bare.every((line) => line === '')) return
  const lines = toLf(text).split('\n')
  const [startOf, endOf] = [offsetsIn(text), offsetsIn(text)]
  const keys = lines.map(bareLine)
  const matches: Match[] = []
  let offset = 0
  for (const [first, line] of lines.entries()) {
    const fits = (content: string, i: number): boolean =>
      keys[first + i] === content && !differsInSpacing(lines[first + i] ?? '', wanted[i] ?? '')
    if (bare.every(fits)) {
      const found = lines.slice(first, first + bare.length)
      const [before, after] = [wanted, toLf(replacement).split('\n')].map((typed) => reindent(found, wanted, typed))
      if (!before || !after) return
      const lineEnd = old.endsWith('\n') ? '\n' : ''
      const moved = inSpellingOf(found.join('\n') + lineEnd, before.join('\n') + lineEnd, after.join('\n'))
      const takesLineEnd = old.endsWith('\n') && first + bare.length < lines.length
      const end = endOf(offset + found.join('\n').length + Number(takesLineEnd))
      const atOpenEnd = old.endsWith('\n') && !takesLineEnd
      matches.push({start: startOf(offset), end, replacement: atOpenEnd ? moved.replace(/\n$/, '') : moved})
    }
    offset += line.length + 1
  }
  yield* matches
}

/** Where `old` occurs, by the first of these ways that finds it at all; at most `most` places. */
export function findMatches(text: string, old: string, replacement: string, most: number): Match[] {
  const matches: Match[] = []
  for (const way of [exactly, ignoringLineEnds, ignoringSpelling, ignoringIndentation]) {
    for (const match of way(text, old, replacement)) if (matches.push(match) >= most) break
    if (matches.length > 0) break
  }
  return matches
}
