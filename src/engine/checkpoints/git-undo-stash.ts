import type {GitChange, GitState, Repository, StashEntry} from './git-state.js'

const holds = (stash: readonly StashEntry[], {commit}: StashEntry): boolean =>
  stash.some((entry) => entry.commit === commit)

/** All worktrees share one stash, so an entry that turned up during a call may be from another. */
function isMadeHere({message}: StashEntry, {before, after}: GitChange): boolean {
  const branch = /^(?:WIP on|On) ([^:]+):/.exec(message)?.[1]
  return branch === undefined || [before, after].some((state) => (state.branch ?? '(no branch)') === branch)
}

/** Brings back the entries that the calls popped or dropped, and drops those whose work is in the files again. */
export async function undoStash(
  repository: Repository,
  changes: readonly GitChange[],
  {now, filesAreBack, lines}: {now: GitState; filesAreBack: boolean; lines: string[]},
): Promise<void> {
  let wanted = [...now.stash]
  for (const change of changes.toReversed()) {
    const {before, after} = change
    const made = after.stash.filter((entry) => !holds(before.stash, entry) && isMadeHere(entry, change))
    wanted = wanted.filter((entry) => !holds(made, entry))
    for (const [index, entry] of before.stash.entries())
      if (!holds(after.stash, entry) && !holds(wanted, entry)) wanted.splice(index, 0, entry)
  }
  const made = now.stash.filter((entry) => !holds(wanted, entry))
  if (!filesAreBack) wanted.push(...made)
  for (const entry of wanted.filter((entry) => !holds(now.stash, entry))) {
    const isKept = await repository.commitOf(entry.commit)
    if (!isKept) wanted.splice(wanted.indexOf(entry), 1)
    lines.push(`The stash "${entry.message}" ${isKept ? 'is back' : 'cannot come back, since git has dropped it'}.`)
  }

  // Entries can only be added on top. The wanted ones are stored before any is dropped, so that a crash loses none.
  let shared = 0
  while (shared < wanted.length && wanted[shared]?.commit === now.stash[shared]?.commit) shared++
  let stored = 0
  let top = now.stash.at(-1)?.commit
  let stale = now.stash.length - shared
  const drop = (depth: number): Promise<string> => repository.run(['stash', 'drop', '-q', `stash@{${depth}}`])
  for (const {commit, message} of wanted.slice(shared)) {
    // Git does not store the entry that is on top already, which then counts as stored.
    if (commit === top) stale--
    else await repository.run(['stash', 'store', '-m', message, commit])
    top = commit
    stored++
  }
  for (; stale > 0; stale--) await drop(stored)

  for (const entry of made)
    lines.push(
      filesAreBack
        ? `The stash "${entry.message}" was dropped. To have it again: git stash store ${entry.commit.slice(0, 10)}`
        : `The stash "${entry.message}" stays, since it may hold files that did not come back. To apply it: git stash pop 'stash@{${wanted.length - 1 - wanted.indexOf(entry)}}'`,
    )
}
