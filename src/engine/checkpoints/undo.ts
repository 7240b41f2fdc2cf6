import type {Checkpoint} from './journal.js'
import {type Change, isComparable, isSame, touchesFile} from './nodes.js'
import {type Applied, applySafely, nothingChanged} from './restore.js'
import type {Store} from './store.js'

export interface Undone extends Applied {
  /** Paths that have changed again since the calls, and were left alone. */
  skipped: string[]
  /** Checkpoints of calls whose changes are unknown, because the run ended in the middle of them. */
  cutOff: string[]
}

/** The calls that `wanted` picks and that no undo has reverted yet, oldest first. */
export function callsNotUndone(store: Store, wanted: (call: Checkpoint) => boolean): Checkpoint[] {
  return store.journal.checkpoints.filter((call) => call.kind === 'call' && !call.undone && wanted(call))
}

/** Each path that these calls changed, as the first of them found it and as the last left it. */
export function changesOf(store: Store, calls: readonly Checkpoint[]): Change[] {
  const byPath = new Map<string, Change>()
  for (const {snapshot, after = snapshot} of calls)
    for (const change of store.open(snapshot).changesTo(store.open(after))) {
      const before = byPath.get(change.path)?.before ?? change.before
      // A file that grew past the limit is kept in the list, so that it is named as skipped.
      if (
        isComparable(change) ||
        (change.after.kind === 'gap' && change.after.why === 'too large' && touchesFile(change))
      )
        byPath.set(change.path, {...change, before})
    }
  return [...byPath.values()]
    .filter(({before, after}) => !isSame(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
}

async function revert(store: Store, calls: readonly Checkpoint[], label: string): Promise<Undone> {
  const cutOff = calls.filter(({after}) => after === undefined).map(({id}) => id)
  const made = changesOf(store, calls)
  if (made.length === 0) return {safety: undefined, changes: [], failures: [], skipped: [], cutOff}
  const folders = [...store.folders, ...calls.flatMap(({snapshot}) => store.open(snapshot).scope.folders)]
  const files = made.filter(touchesFile).map(({path}) => path)
  const current = await store.scanner.scan({folders: [...new Set(folders)], files}, store.latest)
  const changes: Change[] = []
  const skipped: string[] = []
  for (const change of made) {
    const now = current.at(change.path)
    if (isSame(now, change.before)) continue
    if (now.kind !== 'gap' && isSame(now, change.after))
      changes.push({path: change.path, before: now, after: change.before})
    else if (touchesFile(change)) skipped.push(change.path)
  }
  return {...applySafely(store, {current, changes}, label), skipped, cutOff}
}

/**
 * Reverts what some calls changed, wherever nobody has changed it again. After a failure the calls are not marked as
 * undone, so the undo can be retried.
 */
export async function undoCalls(store: Store, wanted: (call: Checkpoint) => boolean, label: string): Promise<Undone> {
  let undone: Undone | undefined
  return store
    .locked(async () => {
      const calls = callsNotUndone(store, wanted)
      undone = await revert(store, calls, label)
      if (undone.failures.length === 0) store.journal.noteUndone(calls)
      return undone
    })
    .catch((error: unknown) => undone ?? nothingChanged(error))
}
