import fuzzysort, {type Snapshot} from 'fuzzysort'
import type {Project} from '../../config/project.js'
import {listFolder} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import {runProcess} from '../../platform/process.js'

const MAX_MATCHES = 50
const FRESH_MS = 5000
const LISTING = {timeoutMs: 2000, maxBytes: 4 * 1024 * 1024}
/** A folder that is spelled out is listed as it is, ignored files included. */
const BY_FOLDER = /^$|^(~|\.\.?)?\/|\/$/

async function listProject({workspace, env}: Project): Promise<Snapshot> {
  const {rgPath} = await import('@vscode/ripgrep')
  const args = ['--no-config', '--files', '--null', '--hidden', '--no-require-git', '--glob=!.git']
  const {stdout} = await runProcess(rgPath, args, {cwd: workspace.cwd, env, ...LISTING})
  const paths = new Set(stdout.toString().split('\0').slice(0, -1))
  for (const path of paths) paths.add(path.slice(0, path.lastIndexOf('/', path.length - 2) + 1))
  return fuzzysort.snapshot([...paths].filter(Boolean))
}

/** The paths that `@` offers. An old listing keeps answering while a new one is made. */
export class PathIndex {
  private listing?: {cwd: string; time: number; paths: Promise<Snapshot>}

  constructor(private readonly project: Project) {}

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
    if (this.listing?.cwd !== cwd) this.listing = {cwd, time: Date.now(), paths: listProject(this.project)}
    const {listing} = this
    if (Date.now() - listing.time > FRESH_MS) {
      listing.time = Date.now()
      const paths = listProject(this.project)
      paths.then(() => Object.assign(listing, {paths})).catch(() => {})
    }
    // Without a listing, paths are still completed folder by folder.
    return listing.paths.catch(() => fuzzysort.snapshot([]))
  }
}
