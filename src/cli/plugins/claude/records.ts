// What cc has installed in Claude Code's format. It is apart from oclif's list, which npm rewrites.
import path from 'node:path'
import {CcError, refuseNewerFormat} from '../../../core/errors.js'
import type {Places} from '../../../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../../core/json.js'
import {readUserFile, writeAtomically} from '../../../platform/files.js'
import {withLock} from '../../../platform/lock.js'
import {claudeRecordsFile, pluginsFolder} from '../registry.js'
import type {Source} from '../source.js'

const RECORDS_FORMAT = 1

export interface PluginRecord {
  name: string
  marketplace?: string
  /** Its marketplace's, or its own if it has none. */
  source: Source
  /** The parts that its marketplace lists for it. */
  entry?: JsonObject
  /** It is used from its source, with no copy. */
  linked?: boolean
  /** It was installed for a project, so it is off wherever no setting switches it on. */
  optIn?: boolean
  /** It had a guard when it was added, so its loss must not go unnoticed. */
  guards?: boolean
}

export interface Records {
  version: number
  marketplaces: {name: string; source: Source}[]
  plugins: PluginRecord[]
}

export const folderOf = (places: Places, kind: 'installed' | 'marketplaces' | 'data', name: string): string =>
  path.join(pluginsFolder(places), kind, name)

const isList = (list: unknown): boolean =>
  Array.isArray(list) &&
  list.every(
    (each) => /^[^./][^/]*$/.test(String(valueAt(each, 'name') ?? '')) && isJsonObject(valueAt(each, 'source')),
  )

export function readRecords(places: Places): Records {
  const file = claudeRecordsFile(places)
  const text = readUserFile(file)
  if (text === undefined) return {version: RECORDS_FORMAT, marketplaces: [], plugins: []}
  const records = tryParseJson(text)
  refuseNewerFormat(file, valueAt(records, 'version'), RECORDS_FORMAT)
  if (isList(valueAt(records, 'marketplaces')) && isList(valueAt(records, 'plugins'))) return records as Records
  throw new CcError(
    `${file} is damaged, so its plugins are not loaded. Repair it, or delete it and install them again.`,
  )
}

/** `change` runs under a lock, and may also move the folders that the records stand for. */
export function editRecords(places: Places, change: (records: Records) => void): Promise<void> {
  const file = claudeRecordsFile(places)
  return withLock(`${file}.lock`, () => {
    const records = readRecords(places)
    change(records)
    writeAtomically(file, `${JSON.stringify(records, null, 2)}\n`)
  })
}
