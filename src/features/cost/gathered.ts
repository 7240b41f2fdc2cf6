// Logs that were gathered from other machines lie at any depth, among whatever else a CI job kept.
import fs from 'node:fs'
import path from 'node:path'
import {CcError, messageOf} from '../../core/errors.js'
import {statOf} from '../../platform/files.js'
import {type Ledger, readLedger} from './ledger.js'
import type {LogFormat} from './log-formats.js'
import type {LogUsage} from './log-usage.js'

const PACKED = /\.(zip|tar|tgz|gz|zst|xz|bz2)$/i

interface Found {
  logs: string[]
  packed: string[]
  unreadable: string[]
}

function search(folder: string, found: Found, seen: Set<string>): void {
  try {
    const real = fs.realpathSync(folder)
    if (seen.has(real)) return
    seen.add(real)
    for (const entry of fs.readdirSync(folder, {withFileTypes: true})) {
      const child = path.join(folder, entry.name)
      if (entry.isDirectory() || (entry.isSymbolicLink() && statOf(child)?.isDirectory())) search(child, found, seen)
      else if (/\.jsonl$/i.test(child) && statOf(child)?.isFile()) found.logs.push(child)
      else if (PACKED.test(child)) found.packed.push(child)
    }
  } catch (error) {
    found.unreadable.push(messageOf(error))
  }
}

const isLog = ({cwd, rows}: LogUsage): boolean => cwd !== undefined || rows.length > 0

/** The usage under some folders, each of which must hold a log. */
export function readGathered(folders: readonly string[], formats: readonly LogFormat[]): Ledger {
  const searches = folders.map((folder) => {
    if (!statOf(folder)?.isDirectory()) throw new CcError(`${folder} is not a folder. Check the path after --dir.`)
    const found: Found = {logs: [], packed: [], unreadable: []}
    search(folder, found, new Set())
    return {folder, ...found}
  })
  const files = [...new Set(searches.flatMap(({logs}) => logs))]
  const ledgers = formats.map((format) => readLedger(files, format))
  const all = ledgers.flatMap((ledger) => ledger.logs)
  const logs = all.filter(isLog)
  const read = new Set(logs.map(({file}) => file))
  const unreadable = [...new Set([...searches, ...ledgers].flatMap((each) => each.unreadable))]
  const empty = searches.find((each) => !each.logs.some((file) => read.has(file)))
  if (empty) {
    const advice = empty.packed[0] ? `Unpack ${empty.packed[0]} first.` : "Copy each runner's ~/.cc/sessions into it."
    throw new CcError([`${empty.folder} holds no session log that can be read.`, ...unreadable, advice].join(' '))
  }
  const strangers = new Set(all.flatMap((log) => (log.damagedLines > 0 && !read.has(log.file) ? log.file : [])))
  const packed = searches.flatMap((each) => each.packed)
  const isPackedLog = (file: string): boolean => /\.jsonl\.\w+$/i.test(file)
  return {
    logs,
    unreadable: [...unreadable, ...packed.filter(isPackedLog).map((file) => `${file} is packed. Unpack it first.`)],
    notes: [
      ...noteOn([...strangers], 'not a session log'),
      ...noteOn(
        packed.filter((file) => !isPackedLog(file)),
        'packed',
      ),
    ],
  }
}

function noteOn([first, ...others]: string[], why: string): string[] {
  const more = others.length > 0 ? `, and ${others.length} more like it` : ''
  return first ? [`Left out ${first}, which is ${why}${more}.`] : []
}
