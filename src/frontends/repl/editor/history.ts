import fs from 'node:fs'
import path from 'node:path'
import {messageOf, refuseNewerFormat} from '../../../core/errors.js'
import {isJsonObject, tryParseJson} from '../../../core/json.js'
import {makePrivateFolder, readUserFile, statOf, writeAtomically} from '../../../platform/files.js'
import {folderKey} from '../../../platform/paths.js'

const HISTORY_FORMAT = 1
/** Past this, the older half of the file is dropped. */
const MAX_HISTORY_BYTES = 2 * 1024 * 1024
const MAX_STORED_LENGTH = 128 * 1024
/** As in a shell, a leading space keeps a line out of the file. So does a setting that may be a secret. */
const PRIVATE = /^ |^\/config\b.*(key|token|secret|password)/is

const lineOf = (text: string): string => `${JSON.stringify({version: HISTORY_FORMAT, text})}\n`

/** What has been sent in one project, oldest first. The file is read at first use, and trouble with it only warns. */
export class History {
  private readonly file: string
  private loaded?: string[]
  private usable = true

  constructor(
    ccHome: string,
    projectRoot: string,
    private readonly warn: (text: string) => void,
  ) {
    this.file = path.join(ccHome, 'history', `${folderKey(projectRoot)}.jsonl`)
  }

  get entries(): string[] {
    this.loaded ??= this.attempt(() => this.read()) ?? []
    return this.loaded
  }

  add(text: string): void {
    if (this.entries.at(-1) === text) return
    this.entries.push(text)
    if (text.length <= MAX_STORED_LENGTH && !PRIVATE.test(text)) this.attempt(() => this.append(text))
  }

  private read(): string[] {
    return (readUserFile(this.file) ?? '').split('\n').flatMap((line) => {
      const entry = tryParseJson(line)
      if (!isJsonObject(entry)) return []
      refuseNewerFormat('it', entry.version, HISTORY_FORMAT)
      return typeof entry.text === 'string' ? [entry.text] : []
    })
  }

  private append(text: string): void {
    makePrivateFolder(path.dirname(this.file))
    fs.appendFileSync(this.file, lineOf(text), {mode: 0o600})
    if ((statOf(this.file)?.size ?? 0) <= MAX_HISTORY_BYTES) return
    const bytes = fs.readFileSync(this.file)
    writeAtomically(this.file, bytes.subarray(bytes.indexOf('\n', bytes.length >> 1) + 1))
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return this.usable ? work() : undefined
    } catch (error) {
      this.usable = false
      this.warn(`Input history is not saved to ${this.file}: ${messageOf(error)}`)
      return undefined
    }
  }
}
