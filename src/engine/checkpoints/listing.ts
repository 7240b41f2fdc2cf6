import type {Project} from '../../config/project.js'
import type {Places} from '../../core/host.js'
import {localTime} from '../../core/time.js'
import {type Checkpoint, Journal} from './journal.js'
import {storeFolder} from './store-folders.js'

/** What commands report about a checkpoint. */
export type CheckpointInfo = Pick<Checkpoint, 'id' | 'time' | 'kind' | 'label' | 'session'>

export function infoOf({id, time, kind, label, session}: Checkpoint): CheckpointInfo {
  return {id, time, kind, label, session}
}

/** Newest first. It reads only the journal, and takes no lock. */
export function listCheckpoints({host, workspace}: Project): CheckpointInfo[] {
  return new Journal(storeFolder(host.places, workspace)).load().checkpoints.map(infoOf).reverse()
}

/** Whether a checkout's checkpoints hold files that a rollback or a restore took away. */
export function holdsUndoneWork(places: Places, gitRoot: string): boolean {
  const {checkpoints} = new Journal(storeFolder(places, {gitRoot, cwd: gitRoot})).load()
  return checkpoints.some(({reverted}) => reverted !== undefined)
}

export function lineOf({id, time, kind, label}: CheckpointInfo): string {
  return `${id}  ${localTime(time)}  ${kind.padEnd(6)}  ${label}`.trimEnd()
}
