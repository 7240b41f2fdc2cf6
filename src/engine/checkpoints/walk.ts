import fs from 'node:fs'
import path from 'node:path'
import {setImmediate as yieldToEventLoop} from 'node:timers/promises'
import {CcError} from '../../core/errors.js'
import {isMissing, resolveLinks} from '../../platform/files.js'
import type {IgnoreRules} from './ignore-rules.js'
import type {IndexEntry} from './index-entries.js'
import {isOffLimits, MAX_FILE_BYTES, MAX_SNAPSHOT_PATHS} from './limits.js'
import {LookAhead} from './look-ahead.js'
import {childOf, namesIn, onDisk} from './names.js'
import {ABSENT, gap, isLeaf, type Node, type Stamp} from './nodes.js'
import type {Objects} from './objects.js'
import type {TrackedFiles} from './tracked-files.js'

/** A walk is synchronous for speed. It yields this often, so that signals and key presses are handled. */
const YIELD_EVERY_MS = 50
const NO_THROW = {throwIfNoEntry: false} as const

export class TooManyPaths extends CcError {}

function failed(error: unknown): Node {
  return isMissing(error) ? ABSENT : gap('unreadable')
}

function statsOf(file: string): fs.Stats | Node {
  try {
    return fs.lstatSync(onDisk(file), NO_THROW) ?? ABSENT
  } catch (error) {
    return failed(error)
  }
}

function isUnchanged(stamp: Stamp | undefined, {ctimeMs, mtimeMs, size, ino}: fs.Stats): boolean {
  return stamp !== undefined && stamp[0] === ctimeMs && stamp[1] === mtimeMs && stamp[2] === size && stamp[3] === ino
}

/** The bytes of a file, or the target of a link. */
export function contentOf(file: string, kind: 'file' | 'link'): Buffer {
  return kind === 'link' ? fs.readlinkSync(onDisk(file), 'buffer') : fs.readFileSync(onDisk(file))
}

/** One pass over the disk. Given what a path was before, it reads and stores only what has changed. */
export class Walk {
  private readonly started = Date.now()
  private lastYield = this.started
  private pathCount = 0
  private ahead: LookAhead | undefined

  constructor(
    private readonly objects: Objects,
    private readonly ccHome: string,
    private readonly tracked?: TrackedFiles,
  ) {}

  /** With `only`, the segments of one path below the root, just that path is read and the rest is copied from `old`. */
  async root(folder: string, old: Node, rules: IgnoreRules, only: readonly string[] = []): Promise<Node> {
    const stats = statsOf(folder)
    if ('kind' in stats) return stats
    this.ahead = only.length === 0 ? LookAhead.start(this.objects, folder, old) : undefined
    return stats.isDirectory() ? this.folder(folder, stats, old, rules, only) : this.leaf(folder, stats, old)
  }

  /** A single file, whether it is ignored or not. */
  file(file: string, old: Node): Node {
    const parent = path.dirname(file)
    if (isOffLimits(file, this.ccHome) || resolveLinks(parent) !== parent) return gap('out of reach')
    const stats = statsOf(file)
    if ('kind' in stats) return stats
    return stats.isDirectory() ? gap('out of reach') : this.leaf(file, stats, old)
  }

  private leaf(file: string, stats: fs.Stats, old: Node, entry?: IndexEntry): Node {
    if (isLeaf(old) && isUnchanged(old.stamp, stats) && this.objects.has(old.hash)) return old
    if (!stats.isFile() && !stats.isSymbolicLink()) return gap('special file', stats)
    if (stats.size > MAX_FILE_BYTES) return gap('too large', stats)
    const kind = stats.isFile() ? 'file' : 'link'
    const mode = kind === 'file' ? stats.mode & 0o7777 : 0
    const clean = kind === 'file' && entry ? this.tracked?.cleanId(entry, stats) : undefined
    if (clean !== undefined && this.objects.has(clean)) return {kind, hash: clean, mode, stamp: this.stampOf(stats)}
    let bytes: Buffer
    try {
      bytes = contentOf(file, kind)
    } catch (error) {
      return failed(error)
    }
    return {kind, hash: this.objects.put(bytes, isLeaf(old)), mode, stamp: this.stampOf(stats)}
  }

  private async folder(
    folder: string,
    stats: fs.Stats,
    old: Node,
    outerRules: IgnoreRules,
    only: readonly string[],
    isNested = false,
  ): Promise<Node> {
    const was = old.kind === 'folder' ? old : undefined
    const known = was && this.objects.intactListing(was.hash)
    const rules = outerRules.enter(folder)
    const hasSameRules = known !== undefined && was?.rules === rules.key
    const isPartial = hasSameRules && only.length > 0
    let names: string[]
    try {
      if (isPartial) names = only.slice(0, 1)
      else names = known && isUnchanged(was.stamp, stats) ? [...known.keys()] : namesIn(folder)
    } catch (error) {
      return failed(error)
    }
    if (isNested && names.includes('.git')) return gap('nested repository', stats)
    await this.countAndYield(names.length)

    const isWhole = hasSameRules && !isPartial && this.objects.hasFilesOf(known)
    const changed = new Map<string, Node>()
    const isChecked = this.ahead?.take(folder) === true && isWhole
    const entries = this.tracked?.entriesIn(folder)
    for (const name of names) {
      const before = known?.get(name) ?? ABSENT
      if (isChecked && before.kind === 'file' && before.stamp) continue
      const file = childOf(folder, name)
      const found = name === '.git' || file === this.ccHome ? gap('out of reach') : statsOf(file)
      // Nearly every file leaves the loop here.
      if (isWhole && before.kind === 'file' && found instanceof fs.Stats && isUnchanged(before.stamp, found)) continue
      let node: Node
      if ('kind' in found) node = found
      else {
        const isFolder = found.isDirectory()
        const wasCaptured = hasSameRules && (isFolder ? before.kind === 'folder' : isLeaf(before))
        const entry = isFolder ? undefined : entries?.get(name)
        if (!wasCaptured && !entry && rules.ignores(file, isFolder)) node = gap('ignored', found)
        else if (isFolder) node = await this.folder(file, found, before, rules, isPartial ? only.slice(1) : [], true)
        else node = this.leaf(file, found, before, entry)
      }
      if (node !== before && (before === ABSENT || JSON.stringify(node) !== JSON.stringify(before)))
        changed.set(name, node)
    }

    let hash = was?.hash ?? ''
    if (!known) hash = this.objects.putListing(changed)
    else if (changed.size > 0 || (!isPartial && names.length !== known.size)) {
      const listing = new Map(isPartial ? known : names.map((name) => [name, known.get(name) ?? ABSENT]))
      for (const [name, node] of changed) listing.set(name, node)
      for (const name of names) if (listing.get(name) === ABSENT) listing.delete(name)
      hash = this.objects.putListing(listing, was?.hash)
    }
    const stamp = isPartial ? was?.stamp : this.stampOf(stats)
    return {kind: 'folder', hash, mode: stats.mode & 0o7777, rules: rules.key, stamp}
  }

  /**
   * Undefined for a path that has just changed, since a second change in the same clock tick would leave the same
   * stamp.
   */
  private stampOf({ctimeMs, mtimeMs, size, ino}: fs.Stats): Stamp | undefined {
    const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20
    return ctimeMs < this.started - tickMs ? [ctimeMs, mtimeMs, size, ino] : undefined
  }

  private async countAndYield(paths: number): Promise<void> {
    this.pathCount += paths
    if (this.pathCount > MAX_SNAPSHOT_PATHS)
      throw new TooManyPaths(
        `There are over ${MAX_SNAPSHOT_PATHS} files and folders to capture. List generated ones in .gitignore, or pass --no-checkpoint.`,
      )
    if (Date.now() - this.lastYield < YIELD_EVERY_MS) return
    await yieldToEventLoop()
    this.lastYield = Date.now()
  }
}
