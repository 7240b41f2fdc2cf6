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

/** Where a task's work is besides its worktree. `base` is the commit that it began from. */
export interface Delivered {
  base?: string
  commit?: string
  patch?: string
}

/** A task's result line. `skipped`: an earlier run did it, and the other fields are that run's. */
export type TaskResult = Partial<Omit<RunResult, 'tool_calls'>> &
  Delivered & {
    version: number
    id: string
    digest: string
    status: 'done' | 'failed' | 'skipped' | 'not_run'
  }

export function lineFor(
  {id, digest}: Task,
  status: TaskResult['status'],
  fields: Partial<RunResult> & Delivered,
): TaskResult {
  const {tool_calls: _bulky, ...kept} = fields
  return {version: LEDGER_FORMAT, id, digest, ...kept, status}
}

export const isDone = ({status}: TaskResult): boolean => status === 'done' || status === 'skipped'

/** `isTorn`: the last line was cut short, as by a kill. */
export function readResults(file: string): {results: TaskResult[]; isTorn: boolean} {
  const text = readUserFile(file, MAX_LEDGER_BYTES) ?? ''
  const results = text.split('\n').map(tryParseJson).filter(isJsonObject) as unknown as TaskResult[]
  for (const {version} of results) {
    if (typeof version !== 'number')
      throw new UsageError(`${file} holds something other than batch results. Give --results another file.`)
    refuseNewerFormat(file, version, LEDGER_FORMAT)
  }
  return {results, isTorn: text !== '' && !text.endsWith('\n')}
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
      const {results, isTorn} = readResults(file)
      this.isTorn = isTorn
      for (const line of results)
        if (isDone(line)) this.done.set(`${line.digest} ${line.id}`, line)
        else if (line.status === 'failed') this.done.delete(`${line.digest} ${line.id}`)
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
}
