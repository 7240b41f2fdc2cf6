import {CcError} from '../../core/errors.js'
import {chunksOf, LARGE_BYTES, SMALL_BYTES} from './chunks.js'
import {contentId, isId} from './content-id.js'
import {GitObjects} from './git-objects.js'
import {decodeListing, encodeListing} from './listing-rows.js'
import {isLeaf, type Listing} from './nodes.js'
import {Packs} from './packs.js'

class DamagedObject extends CcError {}

/**
 * The contents of files and of folder listings, each stored once under its hash: in our own packs, or in a file of
 * git's that we link to. Callers hold the store's lock.
 */
export class Objects {
  /** Goes up whenever something stored may have been lost, so that earlier snapshots need a second look. */
  losses = 0
  readonly packs: Packs
  private readonly git: GitObjects
  private readonly listings = new Map<string, Listing>()
  private readonly present = new Set<string>()
  private whole = new WeakSet<Listing>()

  constructor(folder: string) {
    const onLoss = (): void => {
      this.losses++
      this.listings.clear()
      this.forgetChecks()
    }
    this.packs = new Packs(`${folder}/packs`, onLoss)
    this.git = new GitObjects(`${folder}/git`, onLoss)
  }

  /** The disk space that the store alone takes. */
  get bytes(): number {
    return this.packs.bytes + this.git.bytes
  }

  get holdsDroppedPacks(): boolean {
    return this.git.bytes > 0
  }

  load(): void {
    this.packs.load()
    this.git.load()
  }

  /** Whether this content is stored, and nothing suggests that it is damaged. */
  has(hash: string): boolean {
    if (this.present.has(hash)) return true
    if (!this.isPacked(hash) && !this.git.has(hash)) return false
    this.present.add(hash)
    return true
  }

  /** Whether `has` holds for every file that a listing names. A walk asks once for a folder, not once for each file. */
  hasFilesOf(listing: Listing): boolean {
    if (this.whole.has(listing)) return true
    for (const node of listing.values()) if (isLeaf(node) && !this.has(node.hash)) return false
    this.whole.add(listing)
    return true
  }

  /** A new version of something is cut into chunks, since it is likely to change again and they can be shared. */
  put(bytes: Buffer, isNewVersion = false): string {
    const id = contentId(bytes)
    if (this.has(id)) return id
    const chunks = bytes.length >= (isNewVersion ? SMALL_BYTES : LARGE_BYTES) ? chunksOf(bytes) : []
    this.packs.add(chunks.length > 1 ? {id, chunks: chunks.map((chunk) => this.putChunk(chunk))} : {id, bytes})
    return id
  }

  /** Links these objects from a repository's `objects` folder, as far as they are there. */
  borrow(gitObjects: string, ids: readonly string[]): void {
    this.git.linkPacks(gitObjects)
    for (const id of this.git.linkLoose(gitObjects, ids)) this.present.add(id)
  }

  get(hash: string): Buffer {
    const bytes = this.intact(hash)
    if (bytes) return bytes
    throw new DamagedObject(
      'A stored copy is missing or damaged. "cc checkpoint verify" says which checkpoints are whole.',
    )
  }

  /** Like `get`, but undefined for a damaged copy. The next `put` of its content then makes a good one. */
  intact(hash: string): Buffer | undefined {
    return this.packed(hash) ?? (isId(hash) ? this.git.read(hash) : undefined)
  }

  /** Drops the listing that it `replaces` from the cache, so that memory does not grow in a long run. */
  putListing(listing: Listing, replaces?: string): string {
    const hash = this.put(encodeListing(listing), replaces !== undefined)
    if (replaces !== undefined) this.listings.delete(replaces)
    this.listings.set(hash, listing)
    return hash
  }

  listing(hash: string): Listing {
    const listing = this.listings.get(hash) ?? decodeListing(this.get(hash))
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

  /** Adds all that these listings lead to, and returns the bytes that the additions take in our packs. */
  reach(listingHashes: readonly string[], reached: Reached): number {
    let bytes = 0
    const add = (hash: string): void => {
      if (reached.contents.has(hash)) return
      reached.contents.add(hash)
      bytes += this.packs.sizeOf(hash)
      for (const chunk of this.packs.chunksOf(hash)) add(chunk)
    }
    const pending = [...listingHashes]
    for (const hash of pending) {
      if (reached.listings.has(hash)) continue
      reached.listings.add(hash)
      add(hash)
      for (const node of this.intactListing(hash)?.values() ?? [])
        if (node.kind === 'folder') pending.push(node.hash)
        else if ('hash' in node) add(node.hash)
      this.listings.delete(hash)
    }
    return bytes
  }

  /** Removes all else. Given the repository's `objects` folder, it moves over to the packs that git has now. */
  keepOnly({contents}: Reached, gitObjects: string | undefined): void {
    const borrowed = [...contents].filter((id) => isId(id) && !this.isPacked(id))
    if (gitObjects !== undefined && borrowed.length > 0) this.git.linkPacks(gitObjects)
    this.packs.keepOnly(contents)
    this.git.keepOnly(borrowed, (orphans) => {
      for (const id of orphans) {
        const bytes = this.git.read(id)
        if (bytes) this.packs.add({id, bytes})
      }
      if (orphans.length > 0) this.packs.sync()
    })
    this.forgetChecks()
  }

  private forgetChecks(): void {
    this.present.clear()
    this.whole = new WeakSet()
  }

  private isPacked(hash: string): boolean {
    // Reading the list of chunks may itself show that the record is damaged.
    const chunks = this.packs.has(hash) ? this.packs.chunksOf(hash) : []
    return this.packs.has(hash) && chunks.every((chunk) => this.packs.has(chunk))
  }

  private putChunk(bytes: Buffer): string {
    const id = contentId(bytes)
    if (!this.isPacked(id)) this.packs.add({id, bytes})
    return id
  }

  private packed(hash: string): Buffer | undefined {
    const record = this.packs.read(hash)
    if (!record || 'bytes' in record) return record?.bytes
    const chunks = record.chunks.map((chunk) => this.packed(chunk))
    return chunks.every((chunk) => chunk !== undefined) ? Buffer.concat(chunks) : undefined
  }
}

/** What some checkpoints need. Listings are apart, since a file may hold the same bytes as one. */
export class Reached {
  readonly listings = new Set<string>()
  readonly contents = new Set<string>()
}
