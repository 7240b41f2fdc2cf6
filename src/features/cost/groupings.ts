import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {localDay} from '../../core/time.js'
import {findGitRoot} from '../../platform/git.js'
import type {LogUsage} from './log-usage.js'
import type {RequestKind} from './rows.js'

const NAMED = ['model', 'day', 'month', 'project', 'session', 'branch', 'repo', 'user'] as const
export type Grouping = (typeof NAMED)[number] | `tag:${string}`

const UNKNOWN = '(unknown)'
/** Every time zone's days begin on a quarter of an hour. */
const SLOT_MS = 15 * 60_000

export function parseGrouping(typed: string): Grouping {
  const by = typed.trim().toLowerCase()
  if (NAMED.some((name) => name === by) || /^tag:[^\s=]+$/.test(by)) return by as Grouping
  throw new UsageError(`--by takes one of ${NAMED.join(', ')} or tag:KEY, not "${typed}".`)
}

export const isByTime = (by: Grouping): boolean => by === 'day' || by === 'month'

export function tagOf({labels: {tags = {}}}: RequestKind, key: string): string | undefined {
  return Object.hasOwn(tags, key) ? tags[key] : undefined
}

function remembering<Key>(compute: (key: Key) => string): (key: Key) => string {
  const known = new Map<Key, string>()
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as string)
}

/** Names the row that a request belongs to. Logs without labels are placed by what their header says. */
export function grouper(by: Grouping): (log: LogUsage, kind: RequestKind, timeMs: number) => string {
  const periodOf = remembering((slot: number) => localDay(slot * SLOT_MS).slice(0, by === 'month' ? 7 : 10))
  const projectOf = remembering((cwd?: string) => (cwd ? (findGitRoot(cwd) ?? cwd) : UNKNOWN))
  switch (by) {
    case 'day':
    case 'month':
      return (_log, _kind, timeMs) => periodOf(Math.floor(timeMs / SLOT_MS))
    case 'model':
      return () => ''
    case 'session':
      return ({session}) => session
    case 'project':
      return ({cwd}) => projectOf(cwd)
    case 'repo':
      return ({cwd}, {labels}) => labels.repo ?? path.basename(projectOf(cwd))
    case 'branch':
      return ({branch}, {labels}) => labels.branch ?? branch ?? UNKNOWN
    case 'user':
      return (_log, {labels}) => labels.user ?? UNKNOWN
    default:
      return (_log, kind) => tagOf(kind, by.slice('tag:'.length)) ?? '(none)'
  }
}
