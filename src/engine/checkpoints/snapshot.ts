import path from 'node:path'
import {ancestorsOf} from '../../platform/paths.js'
import {childOf} from './names.js'
import {ABSENT, type Change, type Gap, gap, isLeaf, isSame, type Listing, type Node} from './nodes.js'
import type {Objects} from './objects.js'

export interface Uncovered {
  path: string
  why: Gap['why']
}

/** What a snapshot is taken of: whole folders, and files that are captured wherever they are. */
export interface SnapshotScope {
  folders: readonly string[]
  files: readonly string[]
}

/**
 * The state of some paths at one time. `tops` holds the captured root folders and single files by absolute path; a
 * path is looked up under the nearest one.
 */
export class Snapshot {
  constructor(
    private readonly objects: Objects,
    readonly tops: Listing = new Map(),
  ) {}

  get scope(): SnapshotScope {
    const paths = [...this.tops.keys()]
    const isFolder = (top: string): boolean => this.tops.get(top)?.kind === 'folder'
    return {folders: paths.filter(isFolder), files: paths.filter((top) => !isFolder(top))}
  }

  with(tops: Iterable<readonly [string, Node]>): Snapshot {
    return new Snapshot(this.objects, new Map([...this.tops, ...tops]))
  }

  topOf(file: string): string | undefined {
    return ancestorsOf(file).find((candidate) => this.tops.has(candidate))
  }

  /** The state of a path. A path under a gap gives that gap. */
  at(file: string): Node {
    const top = this.topOf(file)
    if (top === undefined) return gap('out of reach')
    const names = top === file ? [] : path.relative(top, file).split(path.sep)
    return names.reduce((node, name) => this.childOf(node, name), this.tops.get(top) as Node)
  }

  /** Each path that is not the same in `other`, a folder before what it holds. */
  changesTo(other: Snapshot): Change[] {
    const tops = new Set([...this.tops.keys(), ...other.tops.keys()].sort())
    const changes: Change[] = []
    const compare = (file: string, was: Node, is: Node): void => {
      const holdsSame = was.kind === 'folder' && is.kind === 'folder' && was.hash === is.hash
      const [before, after] = holdsSame ? [was, is] : [this.readable(was), this.readable(is)]
      if (!isSame(before, after)) changes.push({path: file, before, after})
      if (holdsSame) return
      for (const name of new Set([...this.namesIn(before), ...this.namesIn(after)]))
        if (!tops.has(childOf(file, name)))
          compare(childOf(file, name), this.childOf(before, name), this.childOf(after, name))
    }
    for (const top of tops) compare(top, this.at(top), other.at(top))
    return changes.sort((a, b) => (a.path < b.path ? -1 : 1))
  }

  /** What a person would expect to be captured, and is not. */
  uncovered(): Uncovered[] {
    const found = new Map<string, Uncovered>()
    const visit = (file: string, stored: Node): void => {
      const node = this.readable(stored)
      if (node.kind === 'gap' && node.why !== 'ignored' && node.why !== 'out of reach')
        found.set(file, {path: file, why: node.why})
      if (node.kind !== 'folder') return
      this.objects.listing(node.hash).forEach((child, name) => {
        if (!isLeaf(child) && !this.tops.has(childOf(file, name))) visit(childOf(file, name), child)
      })
    }
    for (const [top, node] of this.tops) visit(top, node)
    return [...found.values()]
  }

  /** A folder whose listing is damaged counts as a gap, so that it holds up no other path. */
  private readable(node: Node): Node {
    return node.kind === 'folder' && !this.objects.intactListing(node.hash) ? gap('damaged') : node
  }

  private namesIn(node: Node): Iterable<string> {
    return node.kind === 'folder' ? this.objects.listing(node.hash).keys() : []
  }

  private childOf(stored: Node, name: string): Node {
    const node = this.readable(stored)
    if (node.kind === 'gap') return node
    return (node.kind === 'folder' ? this.objects.listing(node.hash).get(name) : undefined) ?? ABSENT
  }
}
