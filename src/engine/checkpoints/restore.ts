import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {isInside, outermost} from '../../platform/paths.js'
import {applyChanges, damagedCopies, type Failure} from './apply.js'
import type {Checkpoint} from './journal.js'
import {type Change, isComparable, isLeaf} from './nodes.js'
import type {Snapshot, Uncovered} from './snapshot.js'
import type {Store} from './store.js'

export interface Plan {
  current: Snapshot
  /** From the present to the checkpoint. */
  changes: Change[]
  /** Files that the checkpoint holds and that cannot be put back. */
  blocked: Failure[]
  uncovered: Uncovered[]
}

export interface Applied {
  /** The id of the checkpoint that undoes this; none if there was nothing to do. */
  safety: string | undefined
  changes: Change[]
  failures: Failure[]
}

/** What a restore would do, to everything or to what lies under `paths`. */
export async function planRestore(store: Store, checkpoint: Checkpoint, paths: readonly string[] = []): Promise<Plan> {
  const target = store.stateAt(checkpoint)
  const current = await store.scanner.scanAgainst(target, store.latest)
  for (const file of paths) {
    const [then, now] = [target.at(file), current.at(file)]
    const holdsTop = [...target.tops.keys()].some((top) => top !== file && isInside(file, top))
    if (then.kind === 'absent' && now.kind === 'absent')
      throw new UsageError(`${file} exists neither now nor in ${checkpoint.id}. Check the path.`)
    if (then.kind === 'gap' && !holdsTop)
      throw new UsageError(`${checkpoint.id} does not hold ${file} (${then.why}). Leave that path out.`)
  }
  const isWanted = (item: {path: string}): boolean => paths.length === 0 || paths.some((p) => isInside(p, item.path))
  const all = current.changesTo(target).filter(isWanted)
  const unlisted = all.flatMap(({path, after}) => (after.kind === 'gap' && after.why === 'damaged' ? path : []))
  const blocked = [
    ...all.flatMap(({path, before, after}) =>
      before.kind === 'gap' && isLeaf(after)
        ? [{path, why: `what is there now cannot be saved first (${before.why})`}]
        : [],
    ),
    ...outermost(unlisted).map((path) => ({path, why: 'the stored list of its files is damaged'})),
  ]
  const uncovered = new Map([...target.uncovered(), ...current.uncovered()].map((item) => [item.path, item]))
  for (const {path} of blocked) uncovered.delete(path)
  return {current, changes: all.filter(isComparable), blocked, uncovered: [...uncovered.values()].filter(isWanted)}
}

/** Records the present as a safety checkpoint, and only then makes the changes. */
export function applySafely(
  store: Store,
  {current, changes}: Pick<Plan, 'current' | 'changes'>,
  label: string,
): Applied {
  if (changes.length === 0) return {safety: undefined, changes, failures: []}
  const damaged = new Map(damagedCopies(changes, store.objects).map((failure) => [failure.path, failure]))
  const safety = store.record(current, {kind: 'safety', label}).id
  const possible = changes.filter(({path}) => !damaged.has(path))
  const failures = [...damaged.values(), ...applyChanges(possible, store.objects)]
  const failed = new Set(failures.map(({path}) => path))
  return {safety, changes: changes.filter(({path}) => !failed.has(path)), failures}
}

/**
 * Reports an error from before any file was changed. Callers ignore a later error, which can only be in updating the
 * journal.
 */
export function nothingChanged(error: unknown): never {
  if (error instanceof UsageError) throw error
  throw new CcError(`No file was changed, because no safe restore is possible: ${messageOf(error)}`)
}

export function restore(store: Store, id: string, paths: readonly string[] = []): Promise<Plan & Applied> {
  let done: (Plan & Applied) | undefined
  return store
    .locked(async () => {
      const checkpoint = store.journal.find(id)
      const plan = await planRestore(store, checkpoint, paths)
      done = {...plan, ...applySafely(store, plan, `before restoring ${checkpoint.id}`)}
      if (paths.length === 0 && done.safety) store.journal.noteRestored(checkpoint)
      return done
    })
    .catch((error: unknown) => done ?? nothingChanged(error))
}
