import type {Project} from '../../config/project.js'
import {touchesFile} from './nodes.js'
import {Store} from './store.js'
import {callsNotUndone, changesOf} from './undo.js'

/** The files that the calls of these turns changed, shell changes included, unless they were undone. */
export async function filesChangedIn(project: Project, turnIds: readonly string[]): Promise<string[]> {
  const store = new Store(project)
  const turns = new Set<string | undefined>(turnIds)
  if (!store.journal.load().checkpoints.some(({turn}) => turns.has(turn))) return []
  return store.locked(() => {
    const calls = callsNotUndone(store, ({turn}) => turns.has(turn))
    return changesOf(store, calls).flatMap((change) => (touchesFile(change) ? change.path : []))
  })
}
