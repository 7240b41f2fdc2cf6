import path from 'node:path'
import type {Host} from '../../core/host.js'
import {type IgnoreRules, rulesAround} from './ignore-rules.js'
import {ABSENT, isLeaf, type Node} from './nodes.js'
import type {Objects} from './objects.js'
import {Snapshot, type SnapshotScope} from './snapshot.js'
import {TrackedFiles} from './tracked-files.js'
import {Walk} from './walk.js'

/** Takes snapshots. An earlier one serves as the cache of what need not be read again. */
export class Scanner {
  private readonly rules = new Map<string, IgnoreRules>()

  constructor(
    private readonly objects: Objects,
    private readonly host: Host,
    /** A file name that is free to use. */
    private readonly scratch: string,
  ) {}

  async scan({folders, files}: SnapshotScope, cache: Snapshot): Promise<Snapshot> {
    const walk = this.startWalk()
    let snapshot = new Snapshot(this.objects)
    for (const folder of folders.toSorted()) {
      if (snapshot.at(folder).kind !== 'gap') continue
      const old = cache.tops.get(folder)
      const node = await (old ? walk.root(folder, old, await this.rulesFor(folder)) : this.firstWalk(folder, walk))
      snapshot = snapshot.with([[folder, node]])
    }
    return this.including(files, snapshot, cache)
  }

  /** Like `scan`, but a file that `reference` holds is captured even if it has been ignored since. */
  async scanAgainst(reference: Snapshot, cache: Snapshot, scope = reference.scope): Promise<Snapshot> {
    const snapshot = await this.scan(scope, cache)
    const hidden = reference.changesTo(snapshot).filter(({before, after}) => isLeaf(before) && after.kind === 'gap')
    return this.including(
      hidden.map((change) => change.path),
      snapshot,
      reference,
    )
  }

  /** `base` with these files looked at again, and nothing else. */
  async refresh(files: readonly string[], base: Snapshot): Promise<Snapshot> {
    const walk = this.startWalk()
    let snapshot = base
    for (const file of files) {
      const top = snapshot.topOf(file)
      if (top === undefined) continue
      const old = snapshot.tops.get(top) as Node
      const names = top === file ? [] : path.relative(top, file).split(path.sep)
      const node =
        old.kind === 'folder' ? await walk.root(top, old, await this.rulesFor(top), names) : walk.file(top, old)
      snapshot = snapshot.with([[top, node]])
    }
    return this.including(files, snapshot, base)
  }

  /** With no earlier snapshot to go by, git's index says which files need not be read. */
  private async firstWalk(folder: string, walk: Walk): Promise<Node> {
    const asked = this.rulesFor(folder)
    const tracked = TrackedFiles.open({top: folder, env: this.host.env, scratch: this.scratch}, this.objects)
    const {losses} = this.objects
    const rules = await asked
    if (!tracked) return walk.root(folder, ABSENT, rules)
    const node = await this.startWalk(tracked).root(folder, ABSENT, rules)
    const isRight = (await tracked.confirm()) && this.objects.losses === losses
    return isRight ? node : this.startWalk(tracked).root(folder, ABSENT, rules)
  }

  /** Adds those of `files` that no folder's walk captured. */
  private including(files: readonly string[], snapshot: Snapshot, cache: Snapshot): Snapshot {
    const walk = this.startWalk()
    const isLeftOut = (file: string): boolean => snapshot.at(file).kind === 'gap'
    return snapshot.with(files.filter(isLeftOut).map((file) => [file, walk.file(file, cache.tops.get(file) ?? ABSENT)]))
  }

  private startWalk(tracked?: TrackedFiles): Walk {
    return new Walk(this.objects, this.host.places.ccHome, tracked)
  }

  private async rulesFor(root: string): Promise<IgnoreRules> {
    const rules = this.rules.get(root) ?? (await rulesAround(root, this.host))
    this.rules.set(root, rules)
    return rules
  }
}
