import path from 'node:path'
import {compileGlob, GLOB_CHARACTER, unescapeGlob} from '../glob.js'
import type {Scope} from './scope.js'

/** The most words that braces, variables and globs may make of one word. */
export const MAX_EXPANSIONS = 10_000
/** Each further star multiplies the time that a regular expression may take to fail. */
const MAX_STARS = 5

function rangeOf(text: string): string[] | undefined {
  const [, from = '', to = ''] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])$/i.exec(text) ?? []
  const isNumeric = /\d/.test(from)
  if (!from || isNumeric !== /\d/.test(to)) return undefined
  const [first = 0, last = 0] = [from, to].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)))
  const length = Math.abs(last - first) + 1
  if (length > MAX_EXPANSIONS) return undefined
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0
  return Array.from({length}, (_, index) => first + index * Math.sign(last - first)).map((value) =>
    isNumeric ? String(value).padStart(width, '0') : String.fromCharCode(value),
  )
}

/** The words of `{a,b}` or `{1..3}`. Undefined for what is quoted, computed, nested or too large. */
export function expandBraces(text: string): string[] | undefined {
  const inner = text.slice(1, -1)
  if (/['"\\$`{}]/.test(inner)) return undefined
  return inner.includes(',') ? inner.split(',') : rangeOf(inner)
}

/** The files that a glob matches now, written as the shell would pass them. Undefined past the limit. */
export function expandGlob(pattern: string, scope: Scope): string[] | undefined {
  const {disk} = scope.environment
  const [first = '', ...others] = pattern.split('/')
  let found = ['']
  for (const [index, name] of [first, ...others].entries()) {
    const separator = index < others.length ? '/' : ''
    if (!GLOB_CHARACTER.test(name)) {
      found = found.map((start) => start + unescapeGlob(name) + separator)
      continue
    }
    if (name.split(/\*+/).length > MAX_STARS + 1) return undefined
    const matcher = compileGlob(name.replace(/\*{2,}/g, '*'), {dot: true, nobrace: true})
    const takesHidden = scope.dotGlob || name.startsWith('.')
    // Before version 5.2, bash lets `.*` match the parent folder.
    const parent = /^\.(\*+|\?|\.\*+)$/.test(name) && separator ? ['..'] : []
    const next = new Set<string>()
    for (const start of found) {
      const entries = scope.locate(start).flatMap((folder) => disk.list(folder).map((entry) => entry.name))
      for (const entry of entries.sort())
        if ((takesHidden || !entry.startsWith('.')) && matcher.test(entry)) next.add(start + entry + separator)
      for (const entry of parent) next.add(start + entry + separator)
      if (next.size > MAX_EXPANSIONS) return undefined
    }
    found = [...next]
  }
  const isListed = GLOB_CHARACTER.test(path.basename(pattern)) && !pattern.endsWith('/')
  return isListed ? found : found.filter((name) => scope.locate(name).some(disk.kindOf))
}
