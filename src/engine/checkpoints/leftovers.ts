import path from 'node:path'
import {ancestorsOf, outermost} from '../../platform/paths.js'
import type {Failure} from './apply.js'
import type {History} from './history.js'
import type {Checkpoint} from './journal.js'
import {DAMAGED_LISTING, isComparable, isDamaged, touchesFile} from './nodes.js'
import {CONTESTED} from './overlap.js'
import type {Snapshot} from './snapshot.js'
import type {Store} from './store.js'
import {entriesFrom, gapsIn} from './uncaptured.js'

/** How many entries are looked at for a change: in a nested repository, and in an ignored folder. */
const MAX_NESTED_ENTRIES = 100_000
const MAX_IGNORED_ENTRIES = 2000

const OUTSIDE = 'changed outside the calls, by a person, another run or a background command'

/** All that differs, after an undo, from the state before its `first` call, and that the calls' steps do not explain. */
export function leftovers(store: Store, first: Checkpoint, {steps, contested}: History, end: Snapshot): Failure[] {
  const start = store.open(first.snapshot)
  const differences = start.changesTo(end).filter(isComparable)
  // The calls may have made something under an ignore rule that the undo has now taken away.
  const hidden = differences.filter(({path: file}) => steps.get(file)?.at(-1)?.after.kind === 'gap')
  const tops = new Set(hidden.map((change) => change.path))
  const left = differences
    .filter((change) => touchesFile(change) && !ancestorsOf(change.path).some((above) => tops.has(above)))
    .filter((change) => contested.has(change.path) || !steps.has(change.path))
    .map((change) => ({path: change.path, why: contested.has(change.path) ? CONTESTED : OUTSIDE}))
  for (const top of outermost([...tops])) left.push({path: top, why: 'not captured, since it was ignored at the time'})
  const unlisted = [...steps.values()].flat().filter(({before, after}) => isDamaged(before) || isDamaged(after))
  for (const top of outermost(unlisted.map((step) => step.path))) left.push({path: top, why: DAMAGED_LISTING})

  const captured = [...steps].filter(([, list]) => list.every((step) => step.after.kind !== 'gap'))
  const undone = new Set(captured.flatMap(([file]) => ancestorsOf(file)))
  const since = Date.parse(first.time)
  const hasChanged = (top: string, limit: number): boolean => {
    for (const [file, {mtimeMs}] of entriesFrom([top], limit)) if (mtimeMs > since && !undone.has(file)) return true
    return false
  }
  for (const {path: file, after} of gapsIn(store, end)) {
    if (end.at(path.dirname(file)).kind === 'gap' && !end.tops.has(file)) continue
    const isNew = start.at(file).kind === 'absent'
    if (isNew || hasChanged(file, after.why === 'ignored' ? MAX_IGNORED_ENTRIES : MAX_NESTED_ENTRIES))
      left.push({path: file, why: `${isNew ? 'new' : 'changed'}, and not captured: ${after.why}`})
  }
  return left
}
