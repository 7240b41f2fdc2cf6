import fs from 'node:fs'
import path from 'node:path'
import {crc32} from 'node:zlib'
import {messageOf} from '../../core/errors.js'
import {isMissing, writeAtomically} from '../../platform/files.js'
import {markDuplicates} from './duplicates.js'
import type {LogFormat} from './log-formats.js'
import {type LogUsage, readLogUsage} from './log-usage.js'

export const CACHE_FORMAT = 2
/** The cache begins with its version, a checksum of the rest, and the length of its index. The rows follow that. */
const HEAD_BYTES = 12

type Indexed = Omit<LogUsage, 'rows'> & {rows: number}

export interface Ledger {
  logs: LogUsage[]
  /** Why some logs are left out. */
  unreadable: string[]
  /** Names other files that may hold usage, and were not read. */
  notes?: string[]
}

/** Empty for a cache that is missing, damaged or of another version. */
function loadCache(file: string): LogUsage[] {
  try {
    const bytes = fs.readFileSync(file)
    const [version, checksum, indexBytes = 0] = new Uint32Array(bytes.buffer, bytes.byteOffset, 3)
    if (version !== CACHE_FORMAT || checksum !== crc32(bytes.subarray(HEAD_BYTES))) return []
    const index: Indexed[] = JSON.parse(bytes.toString('utf8', HEAD_BYTES, HEAD_BYTES + indexBytes))
    let at = bytes.byteOffset + HEAD_BYTES + indexBytes
    return index.map((log) => {
      const rows = new Uint32Array(bytes.buffer, at, log.rows)
      at += rows.byteLength
      return {...log, rows}
    })
  } catch {
    return []
  }
}

function saveCache(file: string, logs: LogUsage[]): void {
  const index = JSON.stringify(logs.map((log): Indexed => ({...log, rows: log.rows.length})))
  const aligned = Buffer.from(index + ' '.repeat(-Buffer.byteLength(index) & 3))
  const rows = logs.map(({rows}) => Buffer.from(rows.buffer, rows.byteOffset, rows.byteLength))
  const parts = [aligned, ...rows.filter(({length}) => length > 0)]
  const checksum = parts.reduce((sum, part) => crc32(part, sum), 0)
  try {
    writeAtomically(file, [Buffer.from(Uint32Array.of(CACHE_FORMAT, checksum, aligned.length).buffer), ...parts])
  } catch {
    // Without a cache the next report only takes longer.
  }
}

/** The usage in some logs. With a `cacheFolder`, what an earlier call read is not read again. It holds no prices. */
export function readLedger(files: string[], format: LogFormat, cacheFolder?: string): Ledger {
  const cacheFile = cacheFolder && path.join(cacheFolder, `usage-${format.name}.bin`)
  const cached = new Map((cacheFile ? loadCache(cacheFile) : []).map((log) => [log.file, log]))
  const ledger: Ledger = {logs: [], unreadable: []}
  for (const file of files.toSorted())
    try {
      ledger.logs.push(readLogUsage(file, format, cached.get(file)))
    } catch (error) {
      if (!isMissing(error)) ledger.unreadable.push(messageOf(error))
    }
  const isCurrent = ledger.logs.length === cached.size && ledger.logs.every((log) => log === cached.get(log.file))
  if (isCurrent) return ledger
  markDuplicates(ledger.logs.map(({rows}) => rows))
  if (cacheFile) saveCache(cacheFile, ledger.logs)
  return ledger
}
