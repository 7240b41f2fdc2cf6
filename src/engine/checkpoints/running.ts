// A run holds a lock named after its first checkpoint, which tells a prune what it may still need.
import path from 'node:path'
import {listFolder, makePrivateFolder} from '../../platform/files.js'
import {tryLock} from '../../platform/lock.js'
import {numberOf} from './journal.js'

export function markRunning(folder: string, firstId: string): {release(): void} | undefined {
  makePrivateFolder(path.join(folder, 'running'))
  const lock = tryLock(path.join(folder, 'running', firstId))
  return 'release' in lock ? lock : undefined
}

/** The number from which a journal's checkpoints are in use; infinite if none are. Dead runs' locks are cleared. */
export function inUseFrom(folder: string, {countsOwn = true} = {}): number {
  const numbers = listFolder(path.join(folder, 'running')).flatMap(({name}) => {
    if (!(numberOf(name) > 0)) return []
    const lock = tryLock(path.join(folder, 'running', name))
    if (!('release' in lock))
      return countsOwn || lock.isElsewhere || lock.ownerPid !== process.pid ? numberOf(name) : []
    lock.release()
    return []
  })
  return Math.min(...numbers)
}
