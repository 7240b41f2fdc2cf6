import fs from 'node:fs'
import {contentId} from './content-id.js'
import {MAX_FILE_BYTES} from './limits.js'
import {childOf, onDisk} from './names.js'
import {isLeaf, type Leaf, type Node} from './nodes.js'
import type {Store} from './store.js'
import {contentOf} from './walk.js'

export interface Verification {
  checkpoints: number
  unreadableLines: number
  /** Files whose damaged copy has been made again from the file itself. */
  repaired: string[]
  /** What is lost, with the checkpoints that lack it. A folder stands for all that it held. */
  damaged: {path: string; checkpoints: string[]}[]
}

function isRecopied(file: string, leaf: Leaf, {objects}: Store): boolean {
  let bytes: Buffer
  try {
    const stats = fs.lstatSync(onDisk(file))
    if (stats.size > MAX_FILE_BYTES || !(leaf.kind === 'file' ? stats.isFile() : stats.isSymbolicLink())) return false
    bytes = contentOf(file, leaf.kind)
  } catch {
    return false
  }
  return contentId(bytes) === leaf.hash && objects.put(bytes) === leaf.hash
}

/** Reads every copy that this checkout's checkpoints need, and replaces the damaged ones that are still on disk. */
export async function verifyStore(store: Store): Promise<Verification> {
  const {objects, journal} = store
  objects.packs.load({readsAll: true})
  const intact = new Set<string>()
  const repaired: string[] = []
  const lostUnder = new Map<string, string[]>()
  const lostAt = (file: string, node: Node): string[] => {
    if (isLeaf(node)) {
      if (!intact.has(node.hash) && !objects.intact(node.hash)) {
        if (!isRecopied(file, node, store)) return [file]
        repaired.push(file)
      }
      intact.add(node.hash)
    }
    return node.kind === 'folder' ? lostIn(node.hash, file, (name) => childOf(file, name)) : []
  }
  const lostIn = (hash: string, folder: string, pathOf: (name: string) => string): string[] => {
    const key = `${hash} ${folder}`
    if (!lostUnder.has(key)) {
      const listing = objects.intactListing(hash)
      lostUnder.set(key, listing ? [...listing].flatMap(([name, node]) => lostAt(pathOf(name), node)) : [folder])
    }
    return lostUnder.get(key) as string[]
  }
  const findDamage = (): Map<string, string[]> => {
    const damaged = new Map<string, string[]>()
    lostUnder.clear()
    for (const {id, snapshot, after = snapshot} of journal.checkpoints) {
      const lost = [snapshot, after].flatMap((hash) => lostIn(hash, store.folders[0] as string, (top) => top))
      for (const file of new Set(lost)) damaged.set(file, [...(damaged.get(file) ?? []), id])
    }
    return damaged
  }

  let damaged = findDamage()
  if (damaged.size > 0) {
    // A walk brings back the listings of unchanged folders, and the contents of files that have moved.
    store.save(await store.scan())
    damaged = findDamage()
  }
  return {
    checkpoints: journal.checkpoints.length,
    unreadableLines: journal.unreadableLines,
    repaired,
    damaged: [...damaged].map(([path, checkpoints]) => ({path, checkpoints})),
  }
}
