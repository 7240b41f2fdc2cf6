// A command's changes are all that differs between its two snapshots, and so include what another run wrote meanwhile.

import path from 'node:path'
import {isAlive} from '../../platform/lock-owner.js'
import {type Checkpoint, numberOf} from './journal.js'
import {type Change, isLeaf, isSame} from './nodes.js'
import type {Store} from './store.js'

/** No command runs this long, so a living process with an older call's pid is another one. */
const MAX_CALL_MS = 3_600_000

export const CONTESTED = 'another run may have written it'

function isRunning({pid, time}: Checkpoint): boolean {
  if (pid === undefined || Date.now() - Date.parse(time) > MAX_CALL_MS) return false
  return isAlive(pid)
}

/** The calls and undos, other than `own`, that were under way during a command. */
export function rivalsOf({journal}: Store, call: Checkpoint, own: ReadonlySet<Checkpoint>): Checkpoint[] {
  const {pid, ended} = call
  if (pid === undefined || ended === undefined) return []
  const began = numberOf(call.id)
  return journal.checkpoints.filter((other) => {
    if (own.has(other) || numberOf(other.id) > ended) return false
    if (other.after !== undefined) return (other.ended ?? 0) >= began
    return other.kind === 'call' && (numberOf(other.id) > began || isRunning(other))
  })
}

/** Whether a call's command line names the file, or a folder above it. */
function names({label}: Checkpoint, relative: string): boolean {
  const parts = relative.split(path.sep)
  return label.split(/[\s"'<>|&;()=]+/).some((word) => parts.includes(path.basename(word)))
}

/** Whether a person may have made one of a command's changes, by saving a file while it ran. */
export function mayBeAPersons(store: Store, call: Checkpoint, change: Change): boolean {
  if (call.kind !== 'call' || call.pid === undefined || call.gitChange || !isLeaf(change.after)) return false
  return !names(call, path.relative(store.folders[0] ?? '', change.path))
}

/** Whether `rival` may have made one of `call`'s changes. */
export function contests(store: Store, rival: Checkpoint, call: Checkpoint, change: Change): boolean {
  const first = store.open(rival.snapshot).at(change.path)
  const last = rival.after === undefined ? undefined : store.open(rival.after).at(change.path)
  if (rival.pid === undefined) return last ? !isSame(first, last) : (rival.files ?? []).includes(change.path)
  const from = numberOf(rival.id) > numberOf(call.id) ? first : change.before
  const to = last && (rival.ended ?? 0) < (call.ended ?? 0) ? last : change.after
  if (isSame(from, to) || (last && isSame(first, last))) return false
  const relative = path.relative(store.folders[0] ?? '', change.path)
  return !names(call, relative) || names(rival, relative)
}

/** Whether `rival` may have made a call's change to git. */
export function contestsGit(rival: Checkpoint, call: Checkpoint): boolean {
  const mayHaveChanged = rival.after === undefined ? rival.pid !== undefined : rival.gitChange !== undefined
  return mayHaveChanged && (!names(call, 'git') || (names(rival, 'git') && rival.after !== undefined))
}
