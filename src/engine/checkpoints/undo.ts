import type {Failure} from './apply.js'
import {isEqual} from './git-state.js'
import {repositoryOf, undoGit} from './git-undo.js'
import {historyOf} from './history.js'
import type {Checkpoint} from './journal.js'
import {leftovers} from './leftovers.js'
import {GONE, locate} from './moves.js'
import {ABSENT, type Change, isLeaf, isSame, touchesFile} from './nodes.js'
import {mayBeAPersons} from './overlap.js'
import {type Applied, carryOut, nothingChanged, pathsChangedBy, revertedBy} from './restore.js'
import type {Snapshot} from './snapshot.js'
import type {Store} from './store.js'
import {byPath, Planner} from './undo-plan.js'

export interface Undone extends Applied {
  /** Paths that somebody else changed too. Each is as they last saved it. */
  skipped: string[]
  /** Files that went back although the command that changed them does not name them. */
  unnamed: string[]
  /** What was put back in git, and what still differs there. */
  git: string[]
  /** Checkpoints of calls whose changes are unknown, because the run ended in the middle of them. */
  cutOff: string[]
}

export interface UndoRequest {
  label: string
  session?: string
  /** A rollback names a safety checkpoint even if nothing had to go back, and its files are told to the model later. */
  isRollback?: boolean
}

/** The calls that `wanted` picks and that no undo has reverted yet, oldest first. */
export function callsNotUndone(store: Store, wanted: (call: Checkpoint) => boolean): Checkpoint[] {
  return store.journal.checkpoints.filter((call) => call.kind === 'call' && !call.undone && wanted(call))
}

/** Each path that these calls changed, as the first of them found it and as the last left it. */
export function changesOf(store: Store, calls: readonly Checkpoint[]): Change[] {
  return [...historyOf(store, calls).steps]
    .map(([path, steps]) => ({path, before: steps[0]?.before ?? ABSENT, after: steps.at(-1)?.after ?? ABSENT}))
    .filter(({before, after}) => !isSame(before, after))
    .sort(byPath)
}

/** Whether an undo of these calls has anything to do. A change to ignored files alone is none, unless it is a move. */
export function leaveChanges(store: Store, calls: readonly Checkpoint[]): boolean {
  if (calls.some(({after, gitChange}) => after === undefined || gitChange !== undefined)) return true
  const isInPlace = ({before, after}: Change): boolean =>
    after.kind === 'gap' && after.why === 'ignored' && !isLeaf(before)
  return changesOf(store, calls).some((change) => !isInPlace(change))
}

/** Takes back what `calls` did to the files and to git. A safety checkpoint notes the undo as if it were a call. */
async function revert(store: Store, calls: readonly Checkpoint[], request: UndoRequest): Promise<Undone> {
  const cutOff = calls.filter(({after}) => after === undefined).map(({id}) => id)
  const nothing = {
    safety: undefined,
    changes: [],
    moved: [],
    failures: [],
    left: [],
    skipped: [],
    unnamed: [],
    git: [],
    cutOff,
  }
  const [first] = calls
  if (!first) return nothing
  const history = historyOf(store, calls)
  const folders = [...store.folders, ...calls.flatMap(({snapshot}) => store.open(snapshot).scope.folders)]
  const files = [...history.steps].flatMap(([path, steps]) => (steps.some(touchesFile) ? path : []))
  const scan = (): Promise<Snapshot> => store.scanner.scan({folders: [...new Set(folders)], files}, store.latest)

  const current = await scan()
  const found = locate(store, history.displaced, history.steps.keys(), current)
  const planner = new Planner(history, found, current)
  const plan = {current, changes: planner.beforeMoves(), moves: found.moves}
  const explain = (end: Snapshot, unmoved: Failure[]): Failure[] => {
    const gone = found.lost.map((path) => ({path, why: GONE}))
    const all = [...leftovers(store, first, history, end), ...planner.left, ...gone, ...unmoved]
    const unique = [...new Map(all.map((item) => [item.path, item])).values()]
    return unique.filter(({path}) => !planner.skipped.has(path)).sort(byPath)
  }
  if (plan.changes.length + plan.moves.length + history.git.length === 0 && !request.isRollback)
    return {...nothing, skipped: [...planner.skipped].sort(), left: explain(current, [])}

  const repository = repositoryOf(store)
  const gitBefore = history.git.length > 0 ? await repository?.state().catch(() => undefined) : undefined
  const undoes = first.kind === 'call' ? calls.map(({id}) => id) : undefined
  const fields = {label: request.label, session: request.session, undoes, git: await repository?.position()}
  const applied = await carryOut(store, plan, fields, async (moved) => planner.afterMoves(moved, await scan()))
  const missed = [...planner.skipped, ...planner.left, ...found.lost, ...history.contested, ...applied.failures]
  const git = repository ? await undoGit(repository, history.git, missed.length === 0) : []
  const unnamed = pathsChangedBy(applied).filter((path) =>
    history.steps.get(path)?.some((step) => mayBeAPersons(store, step.call, step)),
  )
  const done = {...applied, skipped: [...planner.skipped].sort(), unnamed, git, cutOff}
  try {
    const end = await scan()
    const gitAfter = gitBefore && (await repository?.state())
    store.journal.noteAfter(applied.safety, store.save(end), {
      moved: applied.moved.map(({id, from}) => ({id, from})),
      gitChange: gitAfter && !isEqual(gitBefore, gitAfter) ? {before: gitBefore, after: gitAfter} : undefined,
      reverted: request.isRollback ? revertedBy(applied) : undefined,
    })
    return {...done, left: explain(end, applied.left)}
  } catch {
    // The files are back, and the safety checkpoint is stored. Only /redo and the list of leftovers are lost.
    return {...done, left: [...planner.left, ...applied.left]}
  }
}

/** `then` runs unless a path failed, so that such an undo can be tried again. */
function revertLocked(
  store: Store,
  pick: () => Checkpoint[],
  request: UndoRequest,
  then: (picked: Checkpoint[]) => void,
): Promise<Undone> {
  let undone: Undone | undefined
  return store
    .locked(async () => {
      const picked = pick()
      undone = await revert(store, picked, request)
      if (undone.failures.length === 0) then(picked)
      return undone
    })
    .catch((error: unknown) => undone ?? nothingChanged(error))
}

/** Reverts what some calls changed, and nothing that anybody else did. */
export function undoCalls(store: Store, wanted: (call: Checkpoint) => boolean, request: UndoRequest): Promise<Undone> {
  const pick = (): Checkpoint[] => callsNotUndone(store, wanted)
  return revertLocked(store, pick, request, (calls) => store.journal.noteUndone(calls))
}

/** The safety checkpoint of a session's newest undo that still stands. */
export function lastUndo({journal}: Store, session: string): Checkpoint | undefined {
  const undone = new Set(journal.checkpoints.flatMap((call) => (call.undone ? call.id : [])))
  return journal.checkpoints.findLast(
    (undo) => undo.session === session && !undo.undone && undo.undoes?.some((id) => undone.has(id)),
  )
}

/** Takes an undo back, with the same care for what has changed since. */
export function redo(store: Store, undo: Checkpoint): Promise<Undone> {
  const {journal} = store
  const request = {label: `before redoing ${undo.id}`, session: undo.session}
  const mark = (picked: Checkpoint[]): void => {
    journal.noteUndone(picked)
    journal.noteRedone(journal.checkpoints.filter(({id}) => undo.undoes?.includes(id)))
  }
  return revertLocked(store, () => [journal.find(undo.id)], request, mark)
}
