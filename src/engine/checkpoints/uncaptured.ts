// What no snapshot holds can be known only from the disk.
import fs from 'node:fs'
import {childOf, namesIn, onDisk} from './names.js'
import type {Change, Gap} from './nodes.js'
import {Snapshot} from './snapshot.js'
import type {Store} from './store.js'

/** Undefined for a path that is missing, or closed to us. */
export function statsAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(onDisk(file), {throwIfNoEntry: false})
  } catch {
    return undefined
  }
}

function childrenOf(folder: string): string[] {
  try {
    return namesIn(folder).flatMap((name) => (name === '.git' ? [] : childOf(folder, name)))
  } catch {
    return []
  }
}

/** These paths and then what lies below them, nearest first. */
export function* entriesFrom(tops: readonly string[], limit: number): Generator<[string, fs.Stats]> {
  const queue = [...tops]
  for (const file of queue) {
    const stats = statsAt(file)
    if (!stats) continue
    yield [file, stats]
    if (stats.isDirectory() && queue.length < limit)
      for (const child of childrenOf(file).slice(0, limit - queue.length)) queue.push(child)
  }
}

/** The paths that a snapshot saw and left out. */
export function gapsIn(store: Store, snapshot: Snapshot): (Change & {after: Gap})[] {
  return new Snapshot(store.objects)
    .changesTo(snapshot)
    .filter((change): change is Change & {after: Gap} => change.after.kind === 'gap' && change.after.id !== undefined)
}
