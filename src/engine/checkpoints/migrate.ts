import {createHash} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import type {Places} from '../../core/host.js'
import {tryParseJson} from '../../core/json.js'
import {listFolder, statOf} from '../../platform/files.js'
import {folderKey, isInside} from '../../platform/paths.js'
import {worktreesFolder} from '../../platform/worktree-folders.js'
import {Journal} from './journal.js'
import type {Node} from './nodes.js'
import type {Objects} from './objects.js'

/**
 * Moves a store of format 1, which kept each content in a file of its own under another hash, into the packs. The old
 * files go last, so a crash at any point loses nothing. A damaged one keeps its old name, and so stays damaged.
 */
export function migrateFormat1(folder: string, journal: Journal, objects: Objects): void {
  const old = path.join(folder, 'objects')
  const moved = {contents: new Map<string, string>(), listings: new Map<string, string>()}
  const once = (done: Map<string, string>, hash: string, move: (bytes: Buffer) => string): string => {
    if (!done.has(hash)) {
      const bytes = /^\w+$/.test(hash) && statOf(`${old}/${hash}`) ? fs.readFileSync(`${old}/${hash}`) : undefined
      const isIntact = bytes && createHash('sha256').update(bytes).digest('hex').slice(0, 32) === hash
      done.set(hash, isIntact ? move(bytes) : hash)
    }
    return done.get(hash) as string
  }
  const movedNode = (node: Node): Node => {
    if (!('hash' in node)) return node
    if (node.kind === 'folder') return {...node, hash: movedListing(node.hash)}
    return {...node, hash: once(moved.contents, node.hash, (bytes) => objects.put(bytes))}
  }
  let previous: string | undefined
  const movedListing = (hash: string): string =>
    once(moved.listings, hash, (bytes) => {
      const rows = (JSON.parse(bytes.toString()) as [string, Node][]).map(
        ([name, node]) => [name, movedNode(node)] as const,
      )
      previous = objects.putListing(new Map(rows), previous)
      return previous
    })

  const checkpoints = journal.checkpoints.map((checkpoint) => ({
    ...checkpoint,
    snapshot: movedListing(checkpoint.snapshot),
    after: checkpoint.after && movedListing(checkpoint.after),
  }))
  objects.packs.sync()
  journal.keepOnly(checkpoints)
  fs.rmSync(old, {recursive: true, force: true})
}

/**
 * Removes the stores of format 1 that belonged to a worktree of 0.1.0 which is gone, since no run will ever
 * open them. Only a snapshot says which checkout such a store was for. Returns the bytes freed.
 */
export function removeAbandonedStores(places: Places): number {
  const stores = path.join(places.ccHome, 'checkpoints')
  const worktrees = worktreesFolder(places)
  let freed = 0
  for (const {name} of listFolder(stores)) {
    const old = path.join(stores, name, 'objects')
    const latest = statOf(old) && new Journal(path.join(stores, name)).load().latest
    const tops = latest && statOf(`${old}/${latest}`) && tryParseJson(fs.readFileSync(`${old}/${latest}`, 'utf8'))
    const checkout = (Array.isArray(tops) ? tops : [])
      .map(([top]) => String(top))
      .find((top) => folderKey(top) === name)
    if (checkout === undefined || !isInside(worktrees, checkout) || fs.existsSync(checkout)) continue
    for (const copy of listFolder(old)) freed += statOf(`${old}/${copy.name}`)?.size ?? 0
    fs.rmSync(path.join(stores, name), {recursive: true, force: true})
  }
  return freed
}
