import {setTimeout as sleep} from 'node:timers/promises'
import fuzzysort, {type Snapshot} from 'fuzzysort'
import type {Project} from '../../../config/project.js'
import {listFolder} from '../../../platform/files.js'
import {resolveTyped} from '../../../platform/paths.js'
import {type ProcessResult, runProcess} from '../../../platform/process.js'

const MAX_MATCHES = 50
const FRESH_MS = 5000
const LISTING = {timeoutMs: 2000, maxBytes: 4 * 1024 * 1024}
/** Nobody has asked for this one, so a large tree is left until somebody does. */
const EARLY_LISTING = {timeoutMs: 300, maxBytes: 256 * 1024}
/** Starting a process takes a few milliseconds, which the key that caused it should not wait for. */
const REFRESH_DELAY_MS = 20
/** A folder that is spelled out is listed as it is, ignored files included. */
const BY_FOLDER = /^$|^(~|\.\.?)?\/|\/$/

async function listFiles({workspace, env}: Project, limits: typeof LISTING): Promise<ProcessResult> {
  const {rgPath} = await import('@vscode/ripgrep')
  const args = ['--no-config', '--files', '--null', '--hidden', '--no-require-git', '--glob=!.git']
  return runProcess(rgPath, args, {cwd: workspace.cwd, env, ...limits})
}

function snapshotOf({stdout}: ProcessResult): Snapshot {
  const paths = new Set(stdout.toString().split('\0').slice(0, -1))
  for (const path of paths) paths.add(path.slice(0, path.lastIndexOf('/', path.length - 2) + 1))
  return fuzzysort.snapshot([...paths].filter(Boolean))
}

/** The paths that `@` offers. An old listing keeps answering while a new one is made. */
export class PathIndex {
  private listing?: {cwd: string; time: number; paths: Promise<Snapshot>}

  constructor(private readonly project: Project) {}

  /** Lists a small project ahead of the first `@`. */
  async prepare(): Promise<void> {
    const {cwd} = this.project.workspace
    const files = await listFiles(this.project, EARLY_LISTING)
    if (this.listing || files.code !== 0 || files.truncated) return
    this.listing = {cwd, time: Date.now(), paths: Promise.resolve(snapshotOf(files))}
    // The first search prepares the paths for all later ones.
    await this.matching('e')
  }

  async matching(typed: string): Promise<string[]> {
    // Asked for at a bare @ too, so that the listing is there for the next key.
    const paths = this.paths()
    const found = BY_FOLDER.test(typed) ? [] : fuzzysort.go(typed, await paths, {limit: MAX_MATCHES, threshold: 0})
    return found.length > 0 ? found.map(({target}) => target) : this.inFolder(typed)
  }

  private inFolder(typed: string): string[] {
    const folder = typed.slice(0, typed.lastIndexOf('/') + 1)
    const start = typed.slice(folder.length).toLowerCase()
    return listFolder(resolveTyped(folder, this.project.workspace.cwd, this.project.host.places.home))
      .filter(({name}) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')))
      .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''))
  }

  private paths(): Promise<Snapshot> {
    const {cwd} = this.project.workspace
    const list = (): Promise<Snapshot> => listFiles(this.project, LISTING).then(snapshotOf)
    if (this.listing?.cwd !== cwd) this.listing = {cwd, time: Date.now(), paths: list()}
    const {listing} = this
    if (Date.now() - listing.time > FRESH_MS) {
      listing.time = Date.now()
      const paths = sleep(REFRESH_DELAY_MS).then(list)
      paths.then(() => Object.assign(listing, {paths})).catch(() => {})
    }
    // Without a listing, paths are still completed folder by folder.
    return listing.paths.catch(() => fuzzysort.snapshot([]))
  }
}
