import fs from 'node:fs'
import {refuseNewerFormat, UsageError} from '../core/errors.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../core/json.js'
import {readUserFile, writeAtomically} from './files.js'
import {withLock} from './lock.js'

/** One of our own versioned JSON files. One in a newer format is refused, and so left as it is. */
export class StoredFile {
  constructor(
    readonly file: string,
    private readonly version: number,
  ) {}

  /** For what can be made again: undefined when the file is missing or damaged. */
  readIfWhole(): JsonObject | undefined {
    return this.parse(readUserFile(this.file) ?? '')
  }

  /** For what cannot be made again: undefined only when the file is missing. */
  readOrRefuse<Content>(isWhole = (stored: JsonObject): boolean => 'version' in stored): Content | undefined {
    const text = readUserFile(this.file)
    if (text === undefined) return undefined
    const stored = this.parse(text)
    if (stored && isWhole(stored)) return stored as Content
    throw new UsageError(`${this.file} is damaged, and was left as it is. Repair it, or move it away.`)
  }

  save(content: object): void {
    writeAtomically(this.file, `${JSON.stringify({version: this.version, ...content}, null, 2)}\n`)
  }

  /** Returns whether the file existed. */
  remove(): boolean {
    const existed = fs.existsSync(this.file)
    fs.rmSync(this.file, {force: true})
    return existed
  }

  locked<Result>(work: () => Result | Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return withLock(`${this.file}.lock`, work, signal)
  }

  private parse(text: string): JsonObject | undefined {
    const stored = tryParseJson(text)
    if (!isJsonObject(stored)) return undefined
    refuseNewerFormat(this.file, stored.version, this.version)
    return stored
  }
}
