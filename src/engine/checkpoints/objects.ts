import {createHash} from 'node:crypto'
import fs from 'node:fs'
import {CcError} from '../../core/errors.js'
import {isMissing, listFolder, makePrivateFolder, statOf} from '../../platform/files.js'
import type {Listing, Node} from './nodes.js'

export class DamagedObject extends CcError {}

export function hashOf(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32)
}

/** Copies of files and of folder listings, each stored once under its hash. Writers hold the store's lock. */
export class Objects {
  private readonly listings = new Map<string, Listing>()

  constructor(private readonly folder: string) {}

  put(bytes: Uint8Array): string {
    const hash = hashOf(bytes)
    const file = this.fileOf(hash)
    // A copy that a crash cut short has another size, and no checkpoint names it yet.
    if (statOf(file)?.size === bytes.length) return hash
    try {
      fs.writeFileSync(file, bytes, {mode: 0o600})
    } catch (error) {
      fs.rmSync(file, {force: true})
      if (!isMissing(error)) throw error
      makePrivateFolder(this.folder)
      fs.writeFileSync(file, bytes, {mode: 0o600})
    }
    return hash
  }

  /** A damaged copy is dropped, so that the next `put` of its content makes a good one. */
  get(hash: string): Buffer {
    const file = this.fileOf(hash)
    const bytes = statOf(file) && fs.readFileSync(file)
    if (bytes && hashOf(bytes) === hash) return bytes
    fs.rmSync(file, {force: true})
    throw new DamagedObject(`The stored copy ${file} is missing or damaged. Try another checkpoint.`)
  }

  /** Drops the listing that it `replaces` from the cache, so that memory does not grow in a long run. */
  putListing(listing: Listing, replaces?: string): string {
    const hash = this.put(Buffer.from(JSON.stringify([...listing])))
    if (replaces !== undefined) this.listings.delete(replaces)
    this.listings.set(hash, listing)
    return hash
  }

  listing(hash: string): Listing {
    const listing = this.listings.get(hash) ?? new Map<string, Node>(JSON.parse(this.get(hash).toString()))
    this.listings.set(hash, listing)
    return listing
  }

  /** Like `listing`, but undefined when the stored listing is damaged. */
  intactListing(hash: string): Listing | undefined {
    try {
      return this.listing(hash)
    } catch (error) {
      if (error instanceof DamagedObject) return undefined
      throw error
    }
  }

  /** Removes whatever these listings do not lead to, and returns the bytes freed. */
  keepOnly(listingHashes: readonly string[]): number {
    const reached = new Set<string>()
    const pending = new Set(listingHashes)
    for (const hash of pending) {
      for (const node of this.intactListing(hash)?.values() ?? [])
        if ('hash' in node) (node.kind === 'folder' ? pending : reached).add(node.hash)
      this.listings.delete(hash)
    }
    let freed = 0
    for (const {name} of listFolder(this.folder)) {
      if (reached.has(name) || pending.has(name)) continue
      freed += statOf(`${this.folder}/${name}`)?.size ?? 0
      fs.rmSync(`${this.folder}/${name}`, {force: true, recursive: true})
    }
    return freed
  }

  private fileOf(hash: string): string {
    if (!/^\w+$/.test(hash)) throw new DamagedObject(`A checkpoint in ${this.folder} is damaged. Try another one.`)
    return `${this.folder}/${hash}`
  }
}
