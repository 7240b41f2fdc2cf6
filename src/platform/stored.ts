import {refuseNewerFormat, UsageError} from '../core/errors.js'
import {isJsonObject, tryParseJson} from '../core/json.js'
import {readUserFile, writeAtomically} from './files.js'

/** One of our own versioned JSON files; undefined when it does not exist. A damaged or newer one is refused. */
export function readStored<Content>(file: string, version: number): Content | undefined {
  const text = readUserFile(file)
  if (text === undefined) return undefined
  const stored = tryParseJson(text)
  if (!isJsonObject(stored) || typeof stored.version !== 'number')
    throw new UsageError(`${file} is damaged, and was left as it is. Repair it, or move it away.`)
  refuseNewerFormat(file, stored.version, version)
  return stored as Content
}

export function writeStored(file: string, version: number, content: object): void {
  writeAtomically(file, `${JSON.stringify({version, ...content}, null, 2)}\n`)
}
