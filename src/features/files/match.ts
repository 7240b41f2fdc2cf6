/** A span of a text, and what is to stand there. */
export interface Match {
  start: number
  end: number
  replacement: string
}

const toLf = (text: string): string => text.replaceAll('\r\n', '\n')
const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? ''
const unindented = (line: string): string => line.slice(indentOf(line).length)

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

/** The new lines in the file's own indentation; undefined when that would be a guess. */
function reindent(found: string[], old: string[], lines: string[]): string | undefined {
  const indents = new Map<string, string>()
  for (const [index, line] of old.entries()) {
    if (unindented(line) === '') continue
    const real = indentOf(found[index] ?? '')
    if ((indents.get(indentOf(line)) ?? real) !== real) return undefined
    indents.set(indentOf(line), real)
  }
  const deepestFirst = [...indents].sort(([a], [b]) => b.length - a.length)
  const moved: string[] = []
  for (const line of lines) {
    const [typed, real] = deepestFirst.find(([indent]) => line.startsWith(indent)) ?? []
    if (unindented(line) === '') moved.push(line)
    else if (typed === undefined || real === undefined) return undefined
    else if (line.startsWith(`${typed} `) && found.some((other) => other.startsWith('\t'))) return undefined
    else moved.push(real + line.slice(typed.length))
  }
  return moved.join('\n')
}

/** Whole lines only. If any place cannot be indented with certainty, none is offered. */
function* ignoringIndentation(text: string, old: string, replacement: string): Generator<Match> {
  const wanted = toLf(old).replace(/\n$/, '').split('\n')
  const bare = wanted.map(unindented)
  if (bare.every((line) => line === '')) return
  const lines = toLf(text).split('\n')
  const [startOf, endOf] = [offsetsIn(text), offsetsIn(text)]
  const matches: Match[] = []
  let offset = 0
  for (const [first, line] of lines.entries()) {
    if (bare.every((content, i) => first + i < lines.length && unindented(lines[first + i] ?? '') === content)) {
      const found = lines.slice(first, first + bare.length)
      const moved = reindent(found, wanted, toLf(replacement).split('\n'))
      if (moved === undefined) return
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
  for (const way of [exactly, ignoringLineEnds, ignoringIndentation]) {
    for (const match of way(text, old, replacement)) if (matches.push(match) >= most) break
    if (matches.length > 0) break
  }
  return matches
}
