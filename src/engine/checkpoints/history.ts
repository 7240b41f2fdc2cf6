import type {GitChange} from './git-state.js'
import type {Checkpoint} from './journal.js'
import {type Displaced, displacedIn} from './moves.js'
import {type Change, isSame, type Node} from './nodes.js'
import {contests, contestsGit, rivalsOf} from './overlap.js'
import type {Store} from './store.js'

/** What one call did to one path. */
export interface Step extends Change {
  call: Checkpoint
  /** It put a file there that is not new. */
  isArrival: boolean
}

/** What some calls did, each list oldest first. */
export interface History {
  steps: Map<string, Step[]>
  /** Paths whose change may be another run's. */
  contested: Set<string>
  displaced: Displaced[]
  git: GitChange[]
}

export function historyOf(store: Store, calls: readonly Checkpoint[]): History {
  const history: History = {steps: new Map(), contested: new Set(), displaced: [], git: []}
  const own = new Set(calls)
  for (const call of calls) {
    const rivals = rivalsOf(store, call, own)
    const arrived = new Set(call.arrived)
    const changes: Change[] = []
    for (const change of store.open(call.snapshot).changesTo(store.open(call.after ?? call.snapshot))) {
      if (rivals.some((rival) => contests(store, rival, call, change))) history.contested.add(change.path)
      else changes.push(change)
    }
    for (const change of changes) {
      const steps = history.steps.get(change.path) ?? []
      steps.push({...change, call, isArrival: arrived.has(change.path)})
      history.steps.set(change.path, steps)
    }
    history.displaced = history.displaced.concat(call.moved ?? [], displacedIn(changes))
    if (call.gitChange && !rivals.some((rival) => contestsGit(rival, call))) history.git.push(call.gitChange)
  }
  return history
}

export interface Retraced {
  state: Node
  /** How many of the newest steps were taken back. */
  undone: number
  /** Why it could not go further back. */
  stop?: 'changed' | 'held' | 'uncaptured'
}

/**
 * Takes a path back from `now`, one step at a time. It stops where somebody else changed the path, so that what they
 * saved is what stays, and at a step that `isHeld`.
 */
export function retrace(steps: readonly Step[], now: Node, isHeld = (step: Step): boolean => step.isArrival): Retraced {
  let state = now
  for (const [undone, step] of steps.toReversed().entries()) {
    if (isSame(state, step.before)) continue
    if (!isSame(state, step.after)) {
      if (isSame(state, steps[0]?.before ?? step.before)) break
      return {state, undone, stop: 'changed'}
    }
    if (isHeld(step)) return {state, undone, stop: 'held'}
    if (step.before.kind === 'gap') return {state, undone, stop: 'uncaptured'}
    state = step.before
  }
  return {state, undone: steps.length}
}
