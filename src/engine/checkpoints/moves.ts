// An ignored or very large file has no stored copy. If it was moved, the only way back is to move it again.
import path from 'node:path'
import {resolveLinks} from '../../platform/files.js'
import {isInside} from '../../platform/paths.js'
import {type Change, idOf} from './nodes.js'
import type {Snapshot} from './snapshot.js'
import type {Store} from './store.js'
import {entriesFrom, gapsIn, statsAt} from './uncaptured.js'

/** How many entries of ignored folders are searched for something that may have been moved into one. */
const MAX_SEARCHED = 20_000
const PACKED = /^[._-](.*\.)?(tar|t?gz|zip|xz|bz2|zst|7z|bak|backup|old|orig)$/

export const MAY_BE_COPY = 'it may be the last copy of something that no checkpoint holds'
export const GONE = 'it was removed or moved away, and no checkpoint holds it'

/** Something uncaptured, and the path that it has left. */
export interface Displaced {
  id: string
  from: string
}

/** From where it is now to where it belongs. */
export interface Move extends Displaced {
  to: string
}

export interface Whereabouts {
  moves: Move[]
  /** The paths of those that are nowhere to be found. */
  lost: string[]
}

export function displacedIn(changes: readonly Change[]): Displaced[] {
  return changes.flatMap(({path, before}) => (before.kind === 'gap' && before.id ? {id: before.id, from: path} : []))
}

function idAt(file: string): string | undefined {
  const stats = resolveLinks(path.dirname(file)) === path.dirname(file) ? statsAt(file) : undefined
  return stats && idOf(stats)
}

/** Looks among the `changed` paths, and then in ignored folders. The first entry for an id says where it belongs. */
export function locate(
  store: Store,
  displaced: readonly Displaced[],
  changed: Iterable<string>,
  current: Snapshot,
): Whereabouts {
  const homes = new Map(displaced.toReversed().map(({id, from}) => [id, from]))
  for (const [id, home] of homes) if (idAt(home) === id) homes.delete(id)
  const moves: Move[] = []
  const search = (tops: string[], limit: number): void => {
    for (const [from, stats] of homes.size > 0 ? entriesFrom(tops, limit) : []) {
      const id = idOf(stats)
      const to = homes.get(id)
      if (to === undefined || idAt(from) !== id) continue
      moves.push({id, from, to})
      homes.delete(id)
    }
  }
  const missing = (): string[] => [...homes.values()].filter((home) => idAt(home) === undefined)
  search([...changed], 0)
  if (missing().length > 0)
    search(
      gapsIn(store, current).map((gap) => gap.path),
      MAX_SEARCHED,
    )
  return {moves, lost: missing()}
}

export function isMoving(file: string, moves: readonly Move[]): boolean {
  return moves.some(({from}) => isInside(from, file))
}

/** `cp -r` and then `rm`, or `gzip`, is a move that makes new files. Only their names give it away. */
export function mayBeCopyOf(lost: readonly string[], file: string): boolean {
  return lost.some((original) => {
    const name = path.basename(original)
    const parts = path.relative(path.dirname(original), file).split(path.sep)
    return parts.some((part) => part === name || (part.startsWith(name) && PACKED.test(part.slice(name.length))))
  })
}
