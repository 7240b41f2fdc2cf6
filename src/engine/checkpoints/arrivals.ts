import {type Change, isLeaf, type Leaf} from './nodes.js'
import {statsAt} from './uncaptured.js'

/** File systems stamp with a clock that lags by up to a tick. */
const CLOCK_LAG_MS = 15

export const NOT_NEW = 'it is not new, and no checkpoint shows where it came from'

/**
 * The files that turned up in these changes although they are older than `since`. They were moved from where no
 * snapshot looks, so each may be the only copy. The changes must end in the present.
 */
export function arrivalsAmong(changes: readonly Change[], since: string): string[] {
  const departed = changes.map(({before}) => before).filter(isLeaf)
  const inodes = new Set(departed.map(({stamp}) => stamp?.[3]))
  const hashes = new Set(departed.map(({hash}) => hash))
  const strangers = changes.filter(({path, before, after}) => {
    if (!isLeaf(after) || before.kind === 'gap' || hashes.has(after.hash)) return false
    const stats = statsAt(path)
    if (!stats || stats.nlink > 1 || inodes.has(stats.ino)) return false
    // Without a stamp there is no inode to compare, and an edit in place shows only in the time of the last write.
    const mayBeEdit = isLeaf(before) && !before.stamp
    return (
      (mayBeEdit ? Math.max(stats.birthtimeMs, stats.mtimeMs) : stats.birthtimeMs || stats.mtimeMs) <
      Date.parse(since) - CLOCK_LAG_MS
    )
  })
  // A file that had only just changed has no stamp, so once it is moved and edited, only the count explains it.
  const present = new Set(changes.map(({after}) => (after as Leaf).hash))
  const untraced = changes.filter(
    ({before, after}) => isLeaf(before) && !before.stamp && after.kind === 'absent' && !present.has(before.hash),
  )
  return strangers.length > untraced.length ? strangers.map(({path}) => path) : []
}
