import {characterAt, characterBefore} from '../terminal/width.js'
import type {Draft} from './draft.js'

export interface Range {
  from: number
  to: number
  linewise?: boolean
}

export const MOTION = /^(?:[hjklwWbBeE0^$G ]|gg|[fFtT].)$/u
export const TEXT_OBJECT = /^[ia][wW"'`()b[\]{}B<>]$/

const BLANK = /\s/
const KINDS = [BLANK, /[\p{L}\p{N}_]/u, /^[^\s\p{L}\p{N}_]/u]
const PAIRS = ['()b', '[]', '{}B', '<>']

/** The pattern of the run that a character belongs to. To a capital motion, all that is not blank is one kind. */
function kindOf(character: string, motion: string): RegExp {
  if (/[A-Z]/.test(motion) && !BLANK.test(character)) return /\S/
  return KINDS.find((kind) => kind.test(character)) ?? BLANK
}

const runEnd = (draft: Draft, position: number, motion: string): number =>
  draft.skip(kindOf(characterAt(draft.text, position), motion), position)

export const firstNonBlank = (draft: Draft, position: number): number => draft.skip(/[ \t]/, draft.lineStart(position))

function find(draft: Draft, position: number, motion: string): number | undefined {
  const wanted = motion.slice(1)
  if (motion[0] === 'f' || motion[0] === 't') {
    const found = draft.text.indexOf(wanted, draft.after(position))
    if (found < 0 || found >= draft.lineEnd(position)) return undefined
    return motion[0] === 'f' ? found : draft.before(found)
  }
  const found = draft.text.slice(0, position).lastIndexOf(wanted)
  if (found < draft.lineStart(position)) return undefined
  return motion[0] === 'F' ? found : draft.after(found)
}

function step(draft: Draft, position: number, motion: string): number | undefined {
  const [start, end] = [draft.lineStart(position), draft.lineEnd(position)]
  switch (motion.toLowerCase()) {
    case 'h':
      return Math.max(start, draft.before(position))
    case 'l':
    case ' ':
      return Math.min(end, draft.after(position))
    case 'j':
      return end === draft.text.length ? undefined : end + 1
    case 'k':
      return start === 0 ? undefined : start - 1
    case 'w':
      return draft.skip(BLANK, runEnd(draft, position, motion))
    case 'e':
      return draft.before(runEnd(draft, draft.skip(BLANK, draft.after(position)), motion))
    case 'b': {
      const wordEnd = draft.skipBack(BLANK, position)
      return draft.skipBack(kindOf(characterBefore(draft.text, wordEnd), motion), wordEnd)
    }
    case '0':
      return start
    case '^':
      return firstNonBlank(draft, position)
    case '$':
      return end
    default:
      return find(draft, position, motion)
  }
}

/** Where a motion leads; undefined when it cannot be made. */
export function destination(draft: Draft, motion: string, count: number): number | undefined {
  if (motion === 'gg' || motion === 'G') return firstNonBlank(draft, motion === 'G' ? draft.text.length : 0)
  let position: number | undefined = draft.cursor
  for (let left = count; left > 0 && position !== undefined; left--) position = step(draft, position, motion)
  return position
}

/** The nearest bracket that is not matched on the way to it. */
function unmatched(text: string, from: number, direction: -1 | 1, wanted: string, opposite: string): number {
  for (let index = from, depth = 0; index >= 0 && index < text.length; index += direction) {
    if (text[index] === wanted && depth-- === 0) return index
    if (text[index] === opposite) depth++
  }
  return -1
}

function textObject(draft: Draft, [extent, kind = '']: string): Range | undefined {
  const {text, cursor} = draft
  if (kind === 'w' || kind === 'W') {
    const run = kindOf(characterAt(text, cursor), kind)
    const to = draft.skip(run, cursor)
    return {from: draft.skipBack(run, cursor), to: extent === 'a' ? draft.skip(/[ \t]/, to) : to}
  }
  const [open = kind, close = kind] = PAIRS.find((pair) => pair.includes(kind)) ?? ''
  const closesQuote = open === close && text.slice(draft.lineStart(), cursor).split(open).length % 2 === 0
  const from = unmatched(
    text,
    text[cursor] === close && (open !== close || closesQuote) ? cursor - 1 : cursor,
    -1,
    open,
    close,
  )
  const to = from < 0 ? -1 : unmatched(text, from + 1, 1, close, open)
  if (to < 0) return undefined
  return extent === 'a' ? {from, to: to + 1} : {from: from + 1, to}
}

/** The text that an operator acts on. A doubled operator, as in `dd`, takes whole lines. */
export function rangeOf(draft: Draft, operator: string, motion: string, count: number): Range | undefined {
  if (TEXT_OBJECT.test(motion)) return textObject(draft, motion)
  const target = motion === operator ? destination(draft, 'j', count - 1) : destination(draft, motion, count)
  if (target === undefined) return undefined
  const [from, to] = [Math.min(draft.cursor, target), Math.max(draft.cursor, target)]
  if (motion === operator || /^([jkG]|gg)$/.test(motion))
    return {from: draft.lineStart(from), to: draft.lineEnd(to), linewise: true}
  if (/^[eEft]/.test(motion)) return {from, to: draft.after(to)}
  if (motion !== 'w' && motion !== 'W') return {from, to}
  // As in vim, `cw` keeps the blanks after the word, and `dw` keeps the end of the line.
  const trimmed = draft.skipBack(BLANK, to)
  const keepsBlanks = operator === 'c' || draft.text.slice(trimmed, to).includes('\n')
  return {from, to: keepsBlanks && trimmed > from ? trimmed : to}
}
