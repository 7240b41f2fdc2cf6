import type {Checkpoint} from './journal.js'
import type {Store} from './store.js'

const DAY_MS = 86_400_000

export interface Policy {
  /** How many of the newest stay. */
  keep: number
  days: number
  sparesManual: boolean
}

export const DEFAULT_POLICY: Policy = {keep: 1000, days: 30, sparesManual: true}

/** The checkpoints that a policy lets go. */
export function expired(checkpoints: readonly Checkpoint[], {keep, days, sparesManual}: Policy): Checkpoint[] {
  const counted = checkpoints.filter(({kind}) => kind !== 'manual' || !sparesManual)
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
  const unwanted = expired(store.journal.checkpoints, DEFAULT_POLICY).filter(({time}) => Date.parse(time) < yesterday)
  if (unwanted.length > 0) removeCheckpoints(store, unwanted)
  else store.journal.keepOnly(store.journal.checkpoints)
}
