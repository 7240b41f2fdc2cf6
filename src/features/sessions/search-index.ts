// Keeps the terms of a project's sessions in one file beside them, so that a search reads only the logs that changed.
import fs from 'node:fs'
import {messageOf} from '../../core/errors.js'
import {type ListedSession, searchIndexFile} from '../../engine/sessions/index.js'
import {writeAtomically} from '../../platform/files.js'
import {folded, readPassages, termsOf} from './passages.js'

const VERSION = 1

/** `counts` is " login=2 test=1". One string for a session loads many times faster than a map would. */
type Row = [id: string, stamp: string, length: number, counts: string]

export interface IndexedSession {
  session: ListedSession
  /** How many different terms it has. */
  length: number
  counts: string
}

function rowsIn(file: string): Map<string, Row> {
  try {
    const {version, rows} = JSON.parse(fs.readFileSync(file, 'utf8')) as {version: number; rows: Row[]}
    return new Map(version === VERSION ? rows.map((row) => [row[0], row]) : [])
  } catch {
    return new Map()
  }
}

const stampOf = ({stats}: ListedSession): string => `${stats.size} ${stats.mtimeMs}`

function rowOf(session: ListedSession): Row {
  const counts = new Map<string, number>()
  for (const {text} of readPassages(session.file).passages)
    for (const term of termsOf(folded(text))) counts.set(term, (counts.get(term) ?? 0) + 1)
  return [session.id, stampOf(session), counts.size, Array.from(counts, ([term, n]) => ` ${term}=${n}`).join('')]
}

function* indexedIn(file: string, sessions: ListedSession[], warn: (text: string) => void): Iterable<IndexedSession> {
  const stored = rowsIn(file)
  const rows: Row[] = []
  for (const session of sessions)
    try {
      const known = stored.get(session.id)
      const row = known?.[1] === stampOf(session) ? known : rowOf(session)
      rows.push(row)
      yield {session, length: row[2], counts: row[3]}
    } catch (error) {
      warn(messageOf(error))
    }
  if (rows.length === stored.size && rows.every((row) => row === stored.get(row[0]))) return
  try {
    writeAtomically(file, JSON.stringify({version: VERSION, rows}))
  } catch {
    // A folder that cannot be written only makes the next search slower.
  }
}

/** One project's index is in memory at a time. */
export function* indexed(sessions: ListedSession[], warn: (text: string) => void): Iterable<IndexedSession> {
  const byFolder = new Map<string, ListedSession[]>()
  for (const session of sessions) {
    const folder = session.file.slice(0, session.file.lastIndexOf('/'))
    if (!byFolder.get(folder)?.push(session)) byFolder.set(folder, [session])
  }
  for (const [folder, group] of byFolder) yield* indexedIn(searchIndexFile(folder), group, warn)
}
