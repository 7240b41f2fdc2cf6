import path from 'node:path'
import {CcError, UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {JsonObject} from '../../core/json.js'
import {listFolder, makePrivateFolder} from '../../platform/files.js'
import {type Lock, tryLock, watchOwner, whereItRuns} from '../../platform/lock.js'
import {folderKey} from '../../platform/paths.js'
import {StoredFile} from '../../platform/stored.js'

const LOOP_FORMAT = 1

export interface LoopRecord {
  prompt?: string
  command?: string[]
  flags: JsonObject
  iterations: number
  costUsd: number
}

const folderOf = ({places}: Host, cwd: string): string => path.join(places.ccHome, 'loops', folderKey(cwd))

export function savedLoopNames(host: Host, cwd: string): string[] {
  return listFolder(folderOf(host, cwd))
    .flatMap(({name}) => /^(.*)\.json$/.exec(name)?.[1] ?? [])
    .sort()
}

/** A named loop of one folder. One process at a time holds it. */
export class SavedLoop {
  private readonly folder: string
  private readonly stored: StoredFile

  constructor(
    private readonly host: Host,
    private readonly cwd: string,
    private readonly name: string,
  ) {
    if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,59}$/u.test(name))
      throw new UsageError(`A loop's name has up to 60 letters, digits, dots and dashes, unlike "${name}".`)
    this.folder = folderOf(host, cwd)
    this.stored = new StoredFile(path.join(this.folder, `${name.toLowerCase()}.json`), LOOP_FORMAT)
  }

  async hold(): Promise<Lock> {
    makePrivateFolder(this.folder)
    await watchOwner(`${this.stored.file}.lock`)
    const lock = tryLock(`${this.stored.file}.lock`)
    if ('ownerPid' in lock)
      throw new CcError(
        `The loop "${this.name}" is running in process ${lock.ownerPid}${whereItRuns(lock)}. Stop that one first.`,
      )
    return lock
  }

  read(): LoopRecord {
    const record = this.stored.readOrRefuse<LoopRecord>()
    if (record) return record
    const names = savedLoopNames(this.host, this.cwd)
    const advice = names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Start one with --save.'
    throw new UsageError(`No loop "${this.name}" was saved in this folder. ${advice}`)
  }

  write(record: LoopRecord): void {
    this.stored.save(record)
  }
}
