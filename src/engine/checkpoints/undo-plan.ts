import {ancestorsOf, isInside} from '../../platform/paths.js'
import type {Failure} from './apply.js'
import {NOT_NEW} from './arrivals.js'
import {type History, type Retraced, retrace, type Step} from './history.js'
import {isMoving, MAY_BE_COPY, type Move, mayBeCopyOf, type Whereabouts} from './moves.js'
import {ABSENT, type Change, isComparable, isLeaf, isSame, type Node, touchesFile} from './nodes.js'
import type {Snapshot} from './snapshot.js'
import {statsAt} from './uncaptured.js'

const PLACE_TAKEN = 'it was moved here from a path that somebody else has used since'

export const byPath = (a: {path: string}, b: {path: string}): number => (a.path < b.path ? -1 : 1)

/** Decides for each path how far back it goes, and keeps the reasons why some stay. */
export class Planner {
  readonly skipped = new Set<string>()
  readonly left: Failure[] = []
  /** The contents that moves are taking home. */
  private readonly travelling = new Set<string>()
  /** Steps that are not taken back, since they moved a file from a place that it cannot return to. */
  private readonly oneWay = new Set<Step>()

  constructor(
    private readonly history: History,
    private readonly found: Whereabouts,
    private readonly current: Snapshot,
  ) {}

  beforeMoves(): Change[] {
    const {moves} = this.found
    for (const [path, steps] of this.history.steps)
      for (const {after} of isMoving(path, moves) ? steps : []) if (isLeaf(after)) this.travelling.add(after.hash)
    for (let known = -1; known < this.oneWay.size; ) {
      known = this.oneWay.size
      this.findOneWaySteps()
    }
    return this.plan((path, steps) => {
      const now = this.current.at(path)
      if (!isMoving(path, moves)) return this.takeBack(path, steps, now)
      // What a file tool changed in something that was moved is undone before that goes back.
      const isEdit = ({call}: Step): boolean => call.kind === 'call' && call.pid === undefined
      const {state} = retrace(steps.slice(steps.findLastIndex((step) => !isEdit(step)) + 1), now)
      return {path, before: now, after: state}
    })
  }

  /** What a move has uncovered: the place that it left, the folders around that, and the files that it brought home. */
  afterMoves(moved: readonly Move[], disk: Snapshot): Change[] {
    return this.plan((path, steps) => {
      const now = disk.at(path)
      if (isMoving(path, moved) && !moved.some(({to}) => isInside(to, path))) {
        const first = steps[0]?.before ?? ABSENT
        const replaced = steps.findLast(({isArrival, after}) => isArrival || after.kind === 'gap')
        const {state} = retrace(steps.slice(0, replaced ? steps.indexOf(replaced) : 0), replaced?.before ?? first)
        return now.kind === 'absent' ? {path, before: now, after: state} : undefined
      }
      if (!moved.some(({from, to}) => isInside(to, path) || isInside(path, from))) return undefined
      this.skipped.delete(path)
      return this.takeBack(path, steps, now)
    })
  }

  /** A file that arrived from outside is held, unless a move is taking it home. */
  private retrace(steps: readonly Step[], now: Node): Retraced {
    const isHome = (node: Node): boolean => isLeaf(node) && this.travelling.has(node.hash) && !isSame(node, now)
    return retrace(steps, now, (step) => this.oneWay.has(step) || (step.isArrival && !isHome(step.after)))
  }

  /** Whether somebody else's file has taken the place of a folder above the path. */
  private isBlocked(file: string): boolean {
    return ancestorsOf(file).some((above) => {
      const steps = above === file ? undefined : this.history.steps.get(above)
      const now = this.current.at(above)
      return (
        steps !== undefined &&
        isLeaf(now) &&
        isLeaf(this.retrace(steps, now).state) &&
        !isMoving(above, this.found.moves)
      )
    })
  }

  /** For each file that a call took away and that cannot come back, finds the files that the call made of it. */
  private findOneWaySteps(): void {
    const stranded = [...this.history.steps].flatMap(([path, steps]) => {
      if (isMoving(path, this.found.moves)) return []
      const {undone} = this.retrace(steps, this.current.at(path))
      const kept = this.isBlocked(path) ? steps : steps.slice(0, steps.length - undone)
      return kept.filter(({before}) => isLeaf(before))
    })
    const written = new Map<unknown, Step[]>(stranded.map(({call}) => [call, []]))
    for (const steps of this.history.steps.values())
      for (const step of steps) if (isLeaf(step.after)) written.get(step.call)?.push(step)
    const hashOf = (node: Node): string | undefined => (isLeaf(node) ? node.hash : undefined)
    for (const {call, path, before, after} of stranded) {
      const others = written.get(call)?.filter((step) => step.path !== path) ?? []
      const copies = others.filter((step) => hashOf(step.after) === hashOf(before))
      // A file that was moved and edited in one call has another hash, but is known by its inode.
      const inode = isLeaf(before) && !isLeaf(after) ? before.stamp?.[3] : undefined
      const edited = inode === undefined ? [] : others.filter((step) => statsAt(step.path)?.ino === inode)
      for (const step of copies.length > 0 ? copies : edited) this.oneWay.add(step)
    }
  }

  private plan(decide: (path: string, steps: Step[]) => Change | undefined): Change[] {
    return [...this.history.steps]
      .flatMap(([path, steps]) => decide(path, steps) ?? [])
      .filter((change) => isComparable(change) && !isSame(change.before, change.after))
      .sort(byPath)
  }

  private takeBack(path: string, steps: readonly Step[], now: Node): Change | undefined {
    const {state, stop} = this.retrace(steps, now)
    const cannotBeSaved = now.kind === 'gap' && isLeaf(state)
    if (cannotBeSaved || (stop === 'changed' && steps.some(touchesFile))) this.skipped.add(path)
    if (stop === 'held')
      this.left.push({path, why: steps.some((step) => this.oneWay.has(step)) ? PLACE_TAKEN : NOT_NEW})
    if (isLeaf(state) && !isLeaf(now) && this.isBlocked(path)) {
      this.skipped.add(path)
      return undefined
    }
    if (!isLeaf(now) || isLeaf(state) || !mayBeCopyOf(this.found.lost, path)) return {path, before: now, after: state}
    this.left.push({path, why: MAY_BE_COPY})
    return undefined
  }
}
