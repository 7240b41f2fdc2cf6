import type {Checkpoint} from './journal.js'
import type {Store} from './store.js'

const DAY_MS = 86_400_000

export interface Retention {
  /** How many of the newest stay. */
  keep: number
  days: number
  keepsManual: boolean
}

export const DEFAULT_RETENTION: Retention = {keep: 1000, days: 30, keepsManual: true}

/** The checkpoints that are too old, or beyond the number to keep. */
export function expired(checkpoints: readonly Checkpoint[], {keep, days, keepsManual}: Retention): Checkpoint[] {
  const counted = checkpoints.filter(({kind}) => kind !== 'manual' || !keepsManual)
  const oldest = Date.now() - days * DAY_MS
  return counted.filter(({time}, index) => index < counted.length - keep || Date.parse(time) < oldest)
}

/** Removes checkpoints and the copies that only they needed. Returns the bytes freed. */
export function removeCheckpoints({journal, objects}: Store, unwanted: readonly Checkpoint[]): number {
  const gone = new Set(unwanted)
  journal.keepOnly(journal.checkpoints.filter((checkpoint) => !gone.has(checkpoint)))
  return objects.keepOnly(journal.checkpoints.flatMap(({snapshot, after = snapshot}) => [snapshot, after]))
}

/** Applies the default policy once a day. The last day's checkpoints stay, since a run may still need them. */
export function pruneIfDue(store: Store): void {
  const yesterday = Date.now() - DAY_MS
  if (store.journal.prunedAt > yesterday) return
  const unwanted = expired(store.journal.checkpoints, DEFAULT_RETENTION).filter(
    ({time}) => Date.parse(time) < yesterday,
  )
  if (unwanted.length > 0) removeCheckpoints(store, unwanted)
  else store.journal.keepOnly(store.journal.checkpoints)
}
