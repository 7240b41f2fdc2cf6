import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {isInside, outermost} from '../../platform/paths.js'
import {applyChanges, applyMoves, damagedCopies, type Failure} from './apply.js'
import {arrivalsAmong, NOT_NEW} from './arrivals.js'
import {gitDifferences, repositoryOf} from './git-undo.js'
import type {Checkpoint} from './journal.js'
import {displacedIn, isMoving, locate, MAY_BE_COPY, type Move, mayBeCopyOf} from './moves.js'
import {ABSENT, type Change, DAMAGED_LISTING, isComparable, isDamaged, isLeaf, touchesFile} from './nodes.js'
import type {Snapshot, Uncovered} from './snapshot.js'
import type {Store} from './store.js'

const MAX_TOLD_PATHS = 50

export interface Plan {
  current: Snapshot
  /** From the present to the checkpoint. */
  changes: Change[]
  /** Files that the checkpoint holds and that cannot be put back. */
  blocked: Failure[]
  uncovered: Uncovered[]
}

/** A plan without the changes that could destroy the only copy of something. */
export interface SafePlan extends Plan {
  moves: Move[]
  left: Failure[]
  /** How git differs from the checkpoint. A restore leaves it so. */
  git: string[]
}

export interface Applied {
  /** The id of the checkpoint that undoes this; none if there was nothing to do. */
  safety: string | undefined
  changes: Change[]
  moved: Move[]
  failures: Failure[]
  /** What stays on purpose, each with the reason. */
  left: Failure[]
}

/** How the present differs from a checkpoint, in everything or in what lies under `paths`. */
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
  const unlisted = all.flatMap(({path, after}) => (isDamaged(after) ? path : []))
  const blocked = [
    ...all.flatMap(({path, before, after}) =>
      before.kind === 'gap' && isLeaf(after)
        ? [{path, why: `what is there now cannot be saved first (${before.why})`}]
        : [],
    ),
    ...outermost(unlisted).map((path) => ({path, why: DAMAGED_LISTING})),
  ]
  const uncovered = new Map([...target.uncovered(), ...current.uncovered()].map((item) => [item.path, item]))
  for (const {path} of blocked) uncovered.delete(path)
  return {current, changes: all.filter(isComparable), blocked, uncovered: [...uncovered.values()].filter(isWanted)}
}

/** What a restore would do. */
export async function planSafeRestore(
  store: Store,
  checkpoint: Checkpoint,
  paths: readonly string[] = [],
): Promise<SafePlan> {
  const plan = await planRestore(store, checkpoint, paths)
  const since = store.stateAt(checkpoint).changesTo(plan.current)
  const changed = since.map(({path}) => path)
  const found = locate(store, displacedIn(since), changed, plan.current)
  const arrived = new Set(arrivalsAmong(since, checkpoint.time))
  const left: Failure[] = []
  const changes = plan.changes.filter(({path, before, after}) => {
    if (isMoving(path, found.moves)) return false
    const isCopy = isLeaf(before) && !isLeaf(after) && mayBeCopyOf(found.lost, path)
    if (arrived.has(path) || isCopy) left.push({path, why: isCopy ? MAY_BE_COPY : NOT_NEW})
    return !arrived.has(path) && !isCopy
  })
  const isWanted = (file: string): boolean => paths.some((p) => isInside(p, file) || isInside(file, p))
  const moves = found.moves.filter(({from, to}) => paths.length === 0 || isWanted(from) || isWanted(to))
  const isStill = ({path}: {path: string}): boolean => !isMoving(path, moves) && !moves.some(({to}) => to === path)
  const position = paths.length === 0 && checkpoint.git ? await repositoryOf(store)?.position() : undefined
  const git = position && checkpoint.git ? gitDifferences(checkpoint.git, position) : []
  return {
    ...plan,
    changes,
    moves,
    left,
    git,
    blocked: plan.blocked.filter(isStill),
    uncovered: plan.uncovered.filter(isStill),
  }
}

/**
 * Records the present as a safety checkpoint, and only then makes the changes and the moves. A move uncovers paths that
 * could not be judged before it, so `replan` is asked what else must change.
 */
export async function carryOut(
  store: Store,
  {current, changes: planned, moves}: Pick<SafePlan, 'current' | 'changes' | 'moves'>,
  fields: Pick<Checkpoint, 'label' | 'session' | 'undoes' | 'git'>,
  replan: (moved: Move[]) => Promise<Change[]>,
): Promise<Applied & {safety: string}> {
  // Where something is about to be moved, the way is cleared and nothing is written.
  const first = planned.flatMap((change) => {
    if (!moves.some(({to}) => isInside(to, change.path))) return change
    return change.before.kind === 'absent' ? [] : {...change, after: ABSENT}
  })
  const damaged = damagedCopies(first, store.objects)
  const unsafe = new Set(damaged.map(({path}) => path))
  const safety = store.record(current, {kind: 'safety', ...fields}).id
  const firstFailures = [
    ...damaged,
    ...applyChanges(
      first.filter(({path}) => !unsafe.has(path)),
      store.objects,
    ),
  ]
  const {moved, left} = applyMoves(moves)
  const second = moved.length > 0 ? await replan(moved) : []
  const retried = new Set(second.map(({path}) => path))
  const failures = [...firstFailures.filter(({path}) => !retried.has(path)), ...applyChanges(second, store.objects)]
  const failed = new Set(failures.map(({path}) => path))
  const changes = [...first.filter(({path}) => !retried.has(path)), ...second].filter(({path}) => !failed.has(path))
  return {safety, changes, moved, failures, left}
}

/** The files that came back or went, and the places to which something was moved back. */
export function pathsChangedBy({changes, moved}: Pick<Applied, 'changes' | 'moved'>): string[] {
  return [...changes.filter(touchesFile).map(({path}) => path), ...moved.map(({to}) => to)].sort()
}

export function revertedBy(applied: Applied): Checkpoint['reverted'] {
  const paths = pathsChangedBy(applied)
  return paths.length > 0 ? {paths: paths.slice(0, MAX_TOLD_PATHS), count: paths.length} : undefined
}

/**
 * Reports an error from before any file was changed. Callers ignore a later error, which can only be in updating the
 * journal.
 */
export function nothingChanged(error: unknown): never {
  if (error instanceof UsageError) throw error
  throw new CcError(`No file was changed, because no safe restore is possible: ${messageOf(error)}`)
}

export function restore(store: Store, id: string, paths: readonly string[] = []): Promise<SafePlan & Applied> {
  let done: (SafePlan & Applied) | undefined
  return store
    .locked(async () => {
      const checkpoint = store.journal.find(id)
      const plan = await planSafeRestore(store, checkpoint, paths)
      if (plan.changes.length + plan.moves.length === 0) return {...plan, safety: undefined, moved: [], failures: []}
      const replan = async (moved: Move[]): Promise<Change[]> =>
        (await planSafeRestore(store, checkpoint)).changes.filter(
          ({path}) =>
            moved.some(({from, to}) => isInside(to, path) || isInside(from, path) || isInside(path, from)) &&
            (paths.length === 0 || paths.some((wanted) => isInside(wanted, path))),
        )
      const fields = {label: `before restoring ${checkpoint.id}`, git: await repositoryOf(store)?.position()}
      const applied = await carryOut(store, plan, fields, replan)
      done = {...plan, ...applied, left: [...plan.left, ...applied.left]}
      if (paths.length === 0) store.journal.noteRestored(checkpoint)
      const end = await store.scanner.scanAgainst(plan.current, store.latest)
      store.journal.noteAfter(applied.safety, store.save(end), {reverted: revertedBy(applied)})
      return done
    })
    .catch((error: unknown) => done ?? nothingChanged(error))
}
