import fs from 'node:fs'
import path from 'node:path'
import type {Entry} from '../../core/entries.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {makePrivateFolder} from '../../platform/files.js'
import {tryLock} from '../../platform/lock.js'

/** The one writer of a log file. Each entry reaches the system at once, so `kill -9` loses none. */
export class LogWriter {
  /** Applied to each line before it is written. */
  mask = (line: string): string => line
  private descriptor: number | undefined
  private unlock: (() => void) | undefined

  constructor(readonly file: string) {}

  lock(): void {
    if (this.unlock) return
    const attempt = this.saving(() => {
      makePrivateFolder(path.dirname(this.file))
      return tryLock(`${this.file}.lock`)
    })
    if ('ownerPid' in attempt)
      throw new UsageError(
        `Session ${path.basename(this.file, '.jsonl')} is in use by process ${attempt.ownerPid}. ` +
          'Wait for it to end, or add --fork-session to go on in a copy.',
      )
    this.unlock = attempt.release
  }

  /** Whether someone has removed the file that is being written. */
  get isRemoved(): boolean {
    return this.descriptor !== undefined && fs.fstatSync(this.descriptor).nlink === 0 && !fs.existsSync(this.file)
  }

  write(entries: readonly Entry[]): void {
    this.lock()
    this.saving(() => {
      this.descriptor ??= this.open()
      fs.appendFileSync(this.descriptor, entries.map((entry) => `${this.mask(JSON.stringify(entry))}\n`).join(''))
    })
  }

  close(): void {
    this.closeFile()
    this.unlock?.()
    this.unlock = undefined
  }

  /** Ends a line that a crash left half written, so that the next entry is not lost with it. */
  private open(): number {
    const descriptor = fs.openSync(this.file, 'a+', 0o600)
    const {size} = fs.fstatSync(descriptor)
    const last = Buffer.from('\n')
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1)
    if (last.toString() !== '\n') fs.appendFileSync(descriptor, '\n')
    return descriptor
  }

  private closeFile(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor)
    this.descriptor = undefined
  }

  private saving<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      this.closeFile()
      throw new CcError(`Cannot save the session: ${messageOf(error)} CC_HOME chooses another folder for it.`)
    }
  }
}
