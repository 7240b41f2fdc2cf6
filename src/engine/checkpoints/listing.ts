import type {Project} from '../../config/project.js'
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

export function lineOf({id, time, kind, label}: CheckpointInfo): string {
  return `${id}  ${localTime(time)}  ${kind.padEnd(6)}  ${label}`.trimEnd()
}
