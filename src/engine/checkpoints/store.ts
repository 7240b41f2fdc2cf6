import path from 'node:path'
import type {Project} from '../../config/project.js'
import {withLock} from '../../platform/lock.js'
import {isInside} from '../../platform/paths.js'
import {type Checkpoint, Journal, storeFolder} from './journal.js'
import {isLeaf, type Node} from './nodes.js'
import {Objects} from './objects.js'
import {Scanner} from './scanner.js'
import {Snapshot} from './snapshot.js'

type CheckpointFields = Omit<Checkpoint, 'id' | 'time' | 'snapshot'>

/** The checkpoints of one project. Everything here is used inside `locked`. */
export class Store {
  readonly objects: Objects
  readonly journal: Journal
  readonly scanner: Scanner
  private readonly folder: string

  constructor(private readonly project: Project) {
    this.folder = storeFolder(project.host.places, project.workspace)
    this.objects = new Objects(path.join(this.folder, 'objects'))
    this.journal = new Journal(this.folder)
    this.scanner = new Scanner(this.objects, project.host)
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

  locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(path.join(this.folder, 'lock'), () => {
      this.journal.load()
      return work()
    })
  }

  open(hash: string): Snapshot {
    return new Snapshot(this.objects, this.objects.listing(hash))
  }

  scan(files: readonly string[] = []): Promise<Snapshot> {
    return this.scanner.scan({folders: this.folders, files}, this.latest)
  }

  save(snapshot: Snapshot): string {
    return this.objects.putListing(snapshot.tops, this.journal.latest)
  }

  record(snapshot: Snapshot, fields: CheckpointFields): Checkpoint {
    return this.journal.add({...fields, snapshot: this.save(snapshot)})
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
