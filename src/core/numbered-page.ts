// The form in which a read shows a file: numbered lines, and a note if more follows.
import {plural} from './text.js'

const MORE = /^\((?:More follows|The rest was removed by compaction): (.+) in all\. Go on with offset \d+\.\)$/

export interface NumberedPage {
  first: number
  lines: string[]
  /** The whole file's, such as "120 lines". */
  length: string
  /** A compaction has cut its end, so the read showed more than these lines. */
  isCompacted: boolean
  /** What was added to the result, such as a hook's words. */
  after: string
}

export function moreNote(length: string, next: number, isCompacted = false): string {
  const why = isCompacted ? 'The rest was removed by compaction' : 'More follows'
  return `(${why}: ${length} in all. Go on with offset ${next}.)`
}

/** Undefined for any other text. */
export function numberedPageIn(text: string): NumberedPage | undefined {
  const first = Number(/^(\d+)\t/.exec(text)?.[1])
  if (!(first > 0)) return undefined
  const all = text.split('\n')
  const end = all.findIndex((line, at) => !line.startsWith(`${first + at}\t`))
  const lines = end < 0 ? all : all.slice(0, end)
  const length = MORE.exec(all[lines.length] ?? '')?.[1]
  const after = all.slice(lines.length + (length ? 1 : 0)).join('\n')
  // A table that happens to start with a number goes on in the same way.
  if (/^\d+\t/.test(after)) return undefined
  const isCompacted = length !== undefined && all[lines.length] === moreNote(length, first + lines.length, true)
  return {first, lines, isCompacted, length: length ?? plural(first + lines.length - 1, 'line'), after}
}
