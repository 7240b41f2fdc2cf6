// Nearly all the time of a repeated walk is in `lstat`, so in a large tree a second thread takes half of those calls.
import os from 'node:os'
import type {Worker} from 'node:worker_threads'
import {childOf} from './names.js'
import type {Listing, Node} from './nodes.js'
import type {Objects} from './objects.js'

/** A smaller tree is walked in about the time that a thread takes to start. */
const MANY_PATHS = 10_000

/** What is known of a folder. It starts as `open`, and whichever thread comes first changes that. */
const STATES = {open: 0, taken: 1, unchanged: 2}

/** The files of a listing that have a stamp, in a form that is cheap to send. */
interface StampedFiles {
  folder: string
  /** Joined by slashes. */
  names: string
  stamps: Float64Array
}

interface Task {
  /** In the order of the walk. A key that the last task had too comes without its files. */
  folders: [key: string, files: StampedFiles | undefined][]
  states: Int32Array
}

/** The second thread. It is started from its source text, so it can use nothing else of this file. */
function checkFolders({open, unchanged}: typeof STATES): void {
  const {lstatSync} = process.getBuiltinModule('node:fs')
  const isAsStamped = (file: string, stamps: Float64Array, at: number): boolean => {
    try {
      const {ctimeMs, mtimeMs, size, ino} = lstatSync(file)
      return stamps[at] === ctimeMs && stamps[at + 1] === mtimeMs && stamps[at + 2] === size && stamps[at + 3] === ino
    } catch {
      return false
    }
  }
  let known = new Map<string, StampedFiles | undefined>()
  process.getBuiltinModule('node:worker_threads').parentPort?.on('message', ({folders, states}: Task) => {
    known = new Map(folders.map(([key, files]) => [key, files ?? known.get(key)]))
    const all = [...known.values()]
    for (let n = all.length - 1; n >= 0 && Atomics.load(states, n) === open; n--) {
      const {folder, names, stamps} = all[n] as StampedFiles
      if (names.split('/').every((name, row) => isAsStamped(`${folder}/${name}`, stamps, row * 4)))
        Atomics.compareExchange(states, n, open, unchanged)
    }
  })
}

/** One thread serves the whole process. If it fails, no folder is called unchanged, and walks look at them all. */
let helper: {worker: Worker; keys: Set<string>} | undefined

function startHelper(): NonNullable<typeof helper> {
  const {Worker} = process.getBuiltinModule('node:worker_threads')
  const worker = new Worker(`(${checkFolders})(${JSON.stringify(STATES)})`, {eval: true, execArgv: [], env: {}})
  worker.on('error', () => {}).unref()
  return {worker, keys: new Set()}
}

function stampedFilesOf(folder: string, listing: Listing): StampedFiles {
  const names: string[] = []
  const stamps = new Float64Array(listing.size * 4)
  listing.forEach((node, name) => {
    if (node.kind === 'file' && node.stamp) stamps.set(node.stamp, (names.push(name) - 1) * 4)
  })
  return {folder, names: names.join('/'), stamps}
}

/** Checks a tree's folders from the last to the first, while the walk goes the other way. The walk never waits. */
export class LookAhead {
  private readonly places: Map<string, number>
  private readonly states: Int32Array

  private constructor(folders: readonly string[]) {
    this.places = new Map(folders.map((folder, place) => [folder, place]))
    this.states = new Int32Array(new SharedArrayBuffer(folders.length * Int32Array.BYTES_PER_ELEMENT))
  }

  /** `old` is what the walk compares `root` with. Undefined where a second thread would not help. */
  static start(objects: Objects, root: string, old: Node): LookAhead | undefined {
    const found: {folder: string; key: string; listing: Listing}[] = []
    let paths = 0
    const visit = (folder: string, hash: string): void => {
      const listing = objects.intactListing(hash)
      if (!listing) return
      found.push({folder, key: hash + folder, listing})
      paths += listing.size
      listing.forEach((node, name) => {
        if (node.kind === 'folder') visit(childOf(folder, name), node.hash)
      })
    }
    if (old.kind === 'folder') visit(root, old.hash)
    if (paths < MANY_PATHS || os.availableParallelism() < 2) return undefined

    helper ??= startHelper()
    const {worker, keys} = helper
    const ahead = new LookAhead(found.map(({folder}) => folder))
    worker.postMessage({
      folders: found.map(({folder, key, listing}) => [
        key,
        keys.has(key) ? undefined : stampedFilesOf(folder, listing),
      ]),
      states: ahead.states,
    } satisfies Task)
    helper.keys = new Set(found.map(({key}) => key))
    return ahead
  }

  /** Takes a folder for the walk. True if each of its stamped files has been found unchanged since `start`. */
  take(folder: string): boolean {
    const place = this.places.get(folder)
    return place !== undefined && Atomics.exchange(this.states, place, STATES.taken) === STATES.unchanged
  }
}
