import path from 'node:path'
import type {Project} from '../../config/project.js'
import {statOf} from '../../platform/files.js'
import {withLock} from '../../platform/lock.js'
import {isInside} from '../../platform/paths.js'
import {CHECKPOINT_FORMAT, type Checkpoint, Journal} from './journal.js'
import {isLeaf, type Node} from './nodes.js'
import {Objects} from './objects.js'
import {pruneToSize} from './prune.js'
import {markRunning} from './running.js'
import {Scanner} from './scanner.js'
import {MAX_STORE_MIB} from './settings.js'
import {Snapshot} from './snapshot.js'
import {contentsFolder, notePointer, storeFolder} from './store-folders.js'
import {gitFoldersOf} from './tracked-files.js'

type CheckpointFields = Omit<Checkpoint, 'id' | 'time' | 'snapshot'>

/** The checkpoints of one project. Everything here is used inside `locked`. */
export class Store {
  readonly objects: Objects
  readonly journal: Journal
  readonly scanner: Scanner
  /** The folder with the contents and the lock, which a repository's worktrees share. */
  readonly contents: string
  private running: {release(): void} | undefined
  /** What the last pruning for size had to leave. */
  private unprunableBytes = 0
  private losses = 0

  constructor(readonly project: Project) {
    this.journal = new Journal(storeFolder(project.host.places, project.workspace))
    this.contents = contentsFolder(this.journal.folder, project.workspace.gitRoot)
    this.objects = new Objects(this.contents)
    this.scanner = new Scanner(this.objects, project.host, path.join(this.contents, 'scratch'))
  }

  /** The repository's `objects` folder. */
  get gitObjects(): string | undefined {
    const {gitRoot} = this.project.workspace
    return gitRoot && gitFoldersOf(gitRoot)?.objects
  }

  /** Every root, and the whole repository around them unless it is one that holds the home folder. */
  get folders(): string[] {
    const {gitRoot, roots} = this.project.workspace
    return gitRoot === undefined || isInside(gitRoot, this.project.host.places.home) ? [...roots] : [gitRoot, ...roots]
  }

  /** The last snapshot stored, by anyone. Pruning keeps it whole, so a new one may share its parts. */
  get latest(): Snapshot {
    const {latest} = this.journal
    return new Snapshot(this.objects, latest === undefined ? undefined : this.objects.intactListing(latest))
  }

  /** `signal` ends the wait for the lock. */
  locked<Result>(work: () => Result | Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const loaded = async (): Promise<Result> => {
      await this.load()
      const {latest} = this.journal
      const result = await work()
      this.objects.packs.flush()
      if (this.journal.latest !== latest) this.keepWithinCap()
      return result
    }
    return withLock(path.join(this.contents, 'lock'), loaded, signal)
  }

  /** Lets the checkpoints of this run be pruned. The end of the process does the same. */
  close(): void {
    this.running?.release()
    this.running = undefined
  }

  open(hash: string): Snapshot {
    return new Snapshot(this.objects, this.objects.listing(hash))
  }

  scan(files: readonly string[] = []): Promise<Snapshot> {
    return this.scanner.scan({folders: this.folders, files}, this.latest)
  }

  save(snapshot: Snapshot): string {
    const hash = this.objects.putListing(snapshot.tops, this.journal.latest)
    this.objects.packs.flush()
    return hash
  }

  record(snapshot: Snapshot, fields: CheckpointFields): Checkpoint {
    const checkpoint = this.journal.add({...fields, snapshot: this.save(snapshot)})
    if (checkpoint.kind === 'call') this.running ??= markRunning(this.journal.folder, checkpoint.id)
    return checkpoint
  }

  /**
   * A checkpoint's snapshot. A file that it left out, such as an ignored one, is filled in from just before a file
   * tool first changed it.
   */
  stateAt(checkpoint: Checkpoint): Snapshot {
    const own = this.open(checkpoint.snapshot)
    const {checkpoints} = this.journal
    const adopted = new Map<string, Node>()
    const seen = new Set<string>()
    for (const later of checkpoints.slice(checkpoints.indexOf(checkpoint) + 1))
      for (const file of later.files ?? []) {
        if (seen.has(file)) continue
        seen.add(file)
        const node = this.leftOutState(file, own, later)
        if (node) adopted.set(file, node)
      }
    return own.with(adopted)
  }

  private async load(): Promise<void> {
    const {journal, objects} = this
    const {gitRoot, cwd} = this.project.workspace
    notePointer(journal.folder, this.contents, gitRoot ?? cwd)
    journal.load()
    objects.load()
    // The old copies show a migration that was cut short, or a journal that has lost its header.
    if (journal.version < CHECKPOINT_FORMAT || statOf(path.join(journal.folder, 'objects')))
      (await import('./migrate.js')).migrateFormat1(journal.folder, journal, objects)
    // After a loss, no recent walk may stand in for a new one.
    if (objects.losses !== this.losses) journal.generation++
    this.losses = objects.losses
  }

  private keepWithinCap(): void {
    const maxBytes = this.project.settings.get(MAX_STORE_MIB) * 2 ** 20
    if (this.objects.bytes <= Math.max(maxBytes, this.unprunableBytes * 1.1)) return
    pruneToSize(this, maxBytes)
    this.unprunableBytes = this.objects.bytes
  }

  private leftOutState(file: string, own: Snapshot, later: Checkpoint): Node | undefined {
    const then = own.at(file)
    if ((then.kind !== 'gap' && then.kind !== 'absent') || !this.objects.intactListing(later.snapshot)) return undefined
    const laterSnapshot = this.open(later.snapshot)
    if (then.kind === 'absent') return laterSnapshot.tops.get(file)
    const found = laterSnapshot.at(file)
    const isKnownToHaveExisted = own.tops.has(file) || own.at(path.dirname(file)).kind === 'folder'
    if (isKnownToHaveExisted) return then.why === 'ignored' && isLeaf(found) ? found : undefined
    return isLeaf(found) || found.kind === 'absent' ? found : undefined
  }
}
