// Carries a session to another machine or folder: its log, and then each sub-agent's, as one file of JSON lines.
import fs from 'node:fs'
import path from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import type {Entry} from '../../core/entries.js'
import {UsageError} from '../../core/errors.js'
import {isUuid, newId} from '../../core/ids.js'
import {isJsonObject} from '../../core/json.js'
import {OUTCOME} from '../../core/run-record.js'
import {plural} from '../../core/text.js'
import {TODOS} from '../../core/tool.js'
import {NO_USAGE, type Usage} from '../../core/usage.js'
import {
  headerOf,
  LogWriter,
  markLatest,
  parseEntry,
  readEntries,
  type SessionStore,
  type StoredSession,
  subAgentFolder,
} from '../../engine/sessions/index.js'
import {writeAtomically} from '../../platform/files.js'
import {logTextOf, SESSION_NAME} from './catalog.js'
import {subAgentLogs} from './transcript.js'

export const MAX_IMPORT_BYTES = 256 * 2 ** 20
const MAX_SUB_AGENTS = 10_000
const MAX_DEPTH = 200

type Warn = (text: string) => void
type Header = Extract<Entry, {type: 'session'}>
type Log = {header: Header; entries: Entry[]}

export function rawExport(session: StoredSession, warn: Warn): string {
  const logs = [readEntries(session.file, warn), ...subAgentLogs(session, warn)]
  if (logs[0]?.[0]?.type !== 'session')
    throw new UsageError(
      `The first line of ${session.file} is damaged, so it cannot be imported. Export it with --json.`,
    )
  // Without its header, a sub-agent's log would pass for more of the one before it.
  return logTextOf(logs.filter(([first]) => first?.type === 'session').flat())
}

const isShallow = (value: unknown, levels = MAX_DEPTH): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (levels > 0 && Object.values(value).every((item) => isShallow(item, levels - 1)))

function isSound(entry: Entry): boolean {
  if (Number.isNaN(Date.parse(entry.time)) || !isShallow(entry)) return false
  if (entry.type === 'usage')
    return Object.keys(NO_USAGE).every((key) => {
      const count = entry.usage[key as keyof Usage]
      return Number.isSafeInteger(count) && count >= 0
    })
  if (entry.type !== 'denial') return true
  return isJsonObject(entry.denial.input) && entry.denial.suggestions.every((rule) => typeof rule === 'string')
}

function parseLogs(text: string, name: string, warn: Warn): [Log, ...Log[]] {
  if (text.length > MAX_IMPORT_BYTES) throw new UsageError(`${name} is over the limit of ${MAX_IMPORT_BYTES} bytes.`)
  const logs: Log[] = []
  let damaged = 0
  for (const line of text.split('\n')) {
    if (line.trim() === '') continue
    const entry = parseEntry(line, name)
    if (entry?.type === 'session' && isSound(entry)) logs.push({header: entry, entries: []})
    else if (logs.length === 0) break
    else if (entry && isSound(entry)) logs.at(-1)?.entries.push(entry)
    else damaged++
  }
  const [main, ...others] = logs
  if (!main) throw new UsageError(`${name} is not a session. Make one with: cc session export ID --raw -o FILE`)
  if (others.length > MAX_SUB_AGENTS)
    throw new UsageError(`${name} holds over ${MAX_SUB_AGENTS} logs. Import one session at a time.`)
  if (damaged > 0) warn(`Skipped ${plural(damaged, 'damaged line')} of ${name}. The rest was read.`)
  return [main, ...others]
}

const isTodo = (item: unknown): boolean =>
  isJsonObject(item) &&
  [item.content, item.activeForm ?? ''].every((text) => typeof text === 'string') &&
  ['pending', 'in_progress', 'completed'].includes(item.status as string)

/** What was said and spent comes along. What would steer a run here does not: a system prompt, a style, an approved plan. */
function travels(entry: Entry): boolean {
  if (entry.type !== 'state') return entry.type !== 'prefix'
  if (entry.key === TODOS) return Array.isArray(entry.value) && entry.value.every(isTodo)
  return entry.key === SESSION_NAME || entry.key === OUTCOME
}

/** The header is made anew, since a resume goes to the worktree that it names. Entries keep the ids by which cost is counted once. */
function rehomed({header, entries}: Log, id: string, cwd: string): Entry[] {
  const gitBranch = typeof header.gitBranch === 'string' ? header.gitBranch : undefined
  const log = [{...headerOf(id, {cwd}), id: header.id, time: header.time, gitBranch} as Entry]
  const dropped = new Map<string | null, string | null>()
  for (const entry of entries) {
    const parent = dropped.has(entry.parent) ? (dropped.get(entry.parent) ?? null) : entry.parent
    if (travels(entry)) log.push({...entry, parent})
    else dropped.set(entry.id, parent)
  }
  return log
}

function holdsAll(log: readonly Entry[], wanted: readonly Entry[]): boolean {
  const byId = new Map(log.map((entry) => [entry.id, {...entry, parent: null}]))
  return wanted.every(
    (entry) => entry.type === 'session' || isDeepStrictEqual(byId.get(entry.id), {...entry, parent: null}),
  )
}

export interface Imported extends StoredSession {
  /** False if this project had all of it already. */
  isNew: boolean
  originalId: string
}

/** Adds a session to this project. No stored session is changed: if the id is taken, the import gets another. */
export function importSession(text: string, name: string, store: SessionStore, cwd: string, warn: Warn): Imported {
  const [main, ...subAgents] = parseLogs(text, name, warn)
  const originalId = main.header.sessionId.toLowerCase()
  if (!isUuid(originalId)) throw new UsageError(`The session id in ${name} is not a UUID. Export the session again.`)
  const read = ({file}: StoredSession): Entry[] => readEntries(file, () => {})
  const twin = store.at(originalId)
  if (fs.existsSync(twin.file) && holdsAll(read(twin), main.entries.filter(travels))) {
    markLatest(twin)
    return {...twin, originalId, isNew: false}
  }
  // A deleted session may come back under its id, if that loses none of its spending.
  const receipts = store.receipts().filter(({id}) => id === originalId)
  const isFree =
    !store.all().some(({id}) => id === originalId) && receipts.every((each) => holdsAll(main.entries, read(each)))
  const stored = isFree ? twin : store.at(newId())
  const writer = new LogWriter(stored.file)
  writer.lock()
  try {
    for (const log of subAgents) {
      const id = newId()
      writeAtomically(path.join(subAgentFolder(stored.file), `agent-${id}.jsonl`), logTextOf(rehomed(log, id, cwd)))
    }
    writeAtomically(stored.file, logTextOf(rehomed(main, stored.id, cwd)))
    if (isFree) for (const {file} of receipts) fs.rmSync(file)
    markLatest(stored)
  } finally {
    writer.close()
  }
  return {...stored, originalId, isNew: true}
}
