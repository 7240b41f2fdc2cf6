import fs from 'node:fs'
import path from 'node:path'
import {DAY_MS} from '../../core/duration.js'
import {statOf} from '../../platform/files.js'
import {CHECKPOINT_FORMAT, type Checkpoint, Journal, numberOf} from './journal.js'
import {type Objects, Reached} from './objects.js'
import {DEFAULT_RETENTION, expiredInUse} from './retention.js'
import {inUseFrom} from './running.js'
import {sharersOf} from './store-folders.js'

/** A store over its cap is cut to this share of it, so that the next call need not prune again. */
const SHARE_AFTER_PRUNING = 0.8

/** The parts of a store that pruning works on. */
interface Store {
  readonly journal: Journal
  readonly objects: Objects
  readonly contents: string
  readonly gitObjects: string | undefined
}

const rootsOf = (checkpoints: readonly Checkpoint[]): string[] =>
  checkpoints.flatMap(({snapshot, after = snapshot}) => [snapshot, after])

/** The journals that share the store's contents. That of a worktree which is gone is removed, unless it is in use. */
function journalsOf(store: Store): Journal[] {
  return sharersOf(store.contents).flatMap(({folder, isGone}) => {
    if (folder === store.journal.folder) return store.journal
    if (!isGone || Number.isFinite(inUseFrom(folder))) {
      const journal = new Journal(folder).load()
      return journal.version === CHECKPOINT_FORMAT ? journal : []
    }
    fs.rmSync(folder, {recursive: true, force: true})
    return []
  })
}

/** Frees the copies that no checkpoint needs, and returns their size. */
function collectGarbage(store: Store): number {
  const {objects} = store
  const before = objects.bytes
  const reached = new Reached()
  for (const {checkpoints} of journalsOf(store)) objects.reach(rootsOf(checkpoints), reached)
  objects.keepOnly(reached, store.gitObjects)
  return Math.max(0, before - objects.bytes)
}

/** Removes checkpoints and the copies that only they needed. Returns the bytes freed. */
export function removeCheckpoints(store: Store, unwanted: readonly Checkpoint[]): number {
  const gone = new Set(unwanted)
  store.journal.keepOnly(store.journal.checkpoints.filter((checkpoint) => !gone.has(checkpoint)))
  return collectGarbage(store)
}

/** Leaves out those that a job in another process may still roll back to. */
export function notInUse({journal}: Store, checkpoints: readonly Checkpoint[]): Checkpoint[] {
  const from = inUseFrom(journal.folder, {countsOwn: false})
  return checkpoints.filter(({id}) => numberOf(id) < from)
}

/** The earlier of our clock and the disk's, which the lock that we hold has just been stamped with. */
export function cautiousNow({contents}: Store): number {
  return Math.min(Date.now(), (statOf(path.join(contents, 'lock'))?.mtimeMs ?? Date.now()) + 1000)
}

/** Applies the default policy once a day. */
export function pruneIfDue(store: Store): void {
  const {journal} = store
  if (Math.abs(Date.now() - journal.prunedAt) < DAY_MS) return
  const from = inUseFrom(journal.folder)
  const unwanted = expiredInUse(journal.checkpoints, DEFAULT_RETENTION, cautiousNow(store)).filter(
    ({id}) => numberOf(id) < from,
  )
  const hasGarbage = store.objects.holdsDroppedPacks || sharersOf(store.contents).some(({isGone}) => isGone)
  if (unwanted.length > 0 || hasGarbage) removeCheckpoints(store, unwanted)
  else journal.keepOnly(journal.checkpoints)
}

/**
 * Removes the oldest checkpoints of all the repository's worktrees until the rest fit. Those made by hand stay, as do
 * a running job's and the one just taken.
 */
export function pruneToSize(store: Store, maxBytes: number): void {
  const {objects} = store
  collectGarbage(store)
  if (objects.bytes <= maxBytes * SHARE_AFTER_PRUNING) return
  const journals = journalsOf(store)
  const spare = journals.flatMap(({folder, checkpoints}) => {
    const from = inUseFrom(folder)
    // Within a journal the order counts, not the time, which a wrong clock may have set.
    let time = 0
    return checkpoints.flatMap((checkpoint) => {
      time = Math.max(time, Date.parse(checkpoint.time) || 0)
      const stays = checkpoint.kind === 'manual' || numberOf(checkpoint.id) >= from
      return stays || checkpoint === store.journal.checkpoints.at(-1) ? [] : {checkpoint, time}
    })
  })
  const unwanted = new Set(spare.map(({checkpoint}) => checkpoint))
  const keptOf = ({checkpoints}: Journal): Checkpoint[] => checkpoints.filter((each) => !unwanted.has(each))
  const reached = new Reached()
  let bytes = objects.reach(rootsOf(journals.flatMap(keptOf)), reached)
  const allowed = Math.max(bytes, maxBytes * SHARE_AFTER_PRUNING)
  for (const {checkpoint} of spare.sort((a, b) => a.time - b.time).reverse()) {
    bytes += objects.reach(rootsOf([checkpoint]), reached)
    if (bytes > allowed) break
    unwanted.delete(checkpoint)
  }
  if (unwanted.size === 0) return
  for (const journal of journals) journal.keepOnly(keptOf(journal))
  collectGarbage(store)
}
