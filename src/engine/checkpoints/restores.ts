import type {Project} from '../../config/project.js'
import {Journal} from './journal.js'
import {storeFolder} from './store-folders.js'
import {shownPath} from './wording.js'

/** The restores and rollbacks after an ISO time, by whichever process. It reads only the journal, and takes no lock. */
export function restoresSince(
  {host, workspace}: Project,
  since: string,
): {id: string; paths: string[]; count: number}[] {
  return new Journal(storeFolder(host.places, workspace))
    .load()
    .checkpoints.flatMap(({id, time, reverted}) =>
      reverted && time > since
        ? {id, count: reverted.count, paths: reverted.paths.map((file) => shownPath(file, workspace))}
        : [],
    )
}
