import fs from 'node:fs'
import path from 'node:path'
import type {Entry} from '../../core/entries.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {makePrivateFolder, statOf} from '../../platform/files.js'
import {type Lock, tryLock, whereItRuns} from '../../platform/lock.js'

/** The one writer of a log file. Each entry reaches the system at once, so `kill -9` loses none. */
export class LogWriter {
  /** Applied to each line before it is written. */
  mask = (line: string): string => line
  private descriptor: number | undefined
  /** The file's length after the last write. */
  private size: number | undefined
  private held: Lock | undefined

  constructor(readonly file: string) {}

  lock(): void {
    if (this.held) return
    const attempt = this.saving(() => {
      makePrivateFolder(path.dirname(this.file))
      return tryLock(`${this.file}.lock`)
    })
    if ('ownerPid' in attempt)
      throw new UsageError(
        `Session ${path.basename(this.file, '.jsonl')} is in use by process ${attempt.ownerPid}${whereItRuns(attempt)}. ` +
          'Wait for it to end, or add --fork-session to go on in a copy.',
      )
    this.held = attempt
    this.size = statOf(this.file)?.size
  }

  /** Whether someone has removed the file that is being written. */
  get isRemoved(): boolean {
    return this.descriptor !== undefined && fs.fstatSync(this.descriptor).nlink === 0 && !fs.existsSync(this.file)
  }

  write(entries: readonly Entry[]): void {
    this.lock()
    if (this.held?.isHeld() === false) this.relock()
    this.saving(() => {
      this.descriptor ??= this.open()
      fs.appendFileSync(this.descriptor, entries.map((entry) => `${this.mask(JSON.stringify(entry))}\n`).join(''))
      this.size = fs.fstatSync(this.descriptor).size
    })
  }

  close(): void {
    this.closeFile()
    this.held?.release()
    this.held = undefined
  }

  /** The lock was deleted or taken over. Writing after another process's entries would cut its turns off. */
  private relock(): void {
    if (this.size !== undefined && (statOf(this.file)?.size ?? this.size) !== this.size)
      throw new CcError(
        `Another process went on with session ${path.basename(this.file, '.jsonl')} while this one was paused, ` +
          'so nothing more was saved. Start again with --resume to see its turns.',
      )
    this.held?.release()
    this.held = undefined
    this.lock()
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
