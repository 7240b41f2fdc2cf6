import fs from 'node:fs'
import path from 'node:path'
import {CcError, refuseNewerFormat, UsageError} from '../../core/errors.js'
import {isJsonObject, tryParseJson} from '../../core/json.js'
import {makePrivateFolder, readUserFile} from '../../platform/files.js'
import {tryLock} from '../../platform/lock.js'
import type {RunResult} from '../jobs/index.js'
import type {Task} from './tasks.js'

const LEDGER_FORMAT = 1
const MAX_LEDGER_BYTES = 256 * 1024 * 1024

/** A task's result line. `skipped`: an earlier run did it, and the other fields are that run's. */
export type TaskResult = Partial<Omit<RunResult, 'tool_calls'>> & {
  version: number
  id: string
  digest: string
  status: 'done' | 'failed' | 'skipped' | 'not_run'
}

export function lineFor({id, digest}: Task, status: TaskResult['status'], fields: Partial<RunResult>): TaskResult {
  const {tool_calls: _bulky, ...kept} = fields
  return {version: LEDGER_FORMAT, id, digest, ...kept, status}
}

/** The append-only results of a batch. One process at a time holds it. */
export class Ledger {
  private readonly done = new Map<string, TaskResult>()
  private readonly lock: {release(): void}
  private isTorn: boolean

  constructor(readonly file: string) {
    makePrivateFolder(path.dirname(file))
    const lock = tryLock(`${file}.lock`)
    if ('ownerPid' in lock) throw new CcError(`Process ${lock.ownerPid} is running this batch. Let it finish first.`)
    this.lock = lock
    try {
      const text = readUserFile(file, MAX_LEDGER_BYTES) ?? ''
      this.isTorn = text !== '' && !text.endsWith('\n')
      for (const line of text.split('\n').map(tryParseJson)) if (isJsonObject(line)) this.take(line as TaskResult)
    } catch (error) {
      lock.release()
      throw error
    }
  }

  earlierSuccess({id, digest}: Task): TaskResult | undefined {
    return this.done.get(`${digest} ${id}`)
  }

  add(result: TaskResult): void {
    fs.appendFileSync(this.file, `${this.isTorn ? '\n' : ''}${JSON.stringify(result)}\n`, {mode: 0o600})
    this.isTorn = false
  }

  close(): void {
    this.lock.release()
  }

  private take(line: TaskResult): void {
    if (typeof line.version !== 'number')
      throw new UsageError(`${this.file} holds something other than batch results. Give --results another file.`)
    refuseNewerFormat(this.file, line.version, LEDGER_FORMAT)
    if (line.status === 'done') this.done.set(`${line.digest} ${line.id}`, line)
    else this.done.delete(`${line.digest} ${line.id}`)
  }
}
