import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../core/errors.js'
import type {Host, Workspace} from '../core/host.js'
import {isJsonObject, tryParseJson} from '../core/json.js'
import {readUserFile, resolveLinks, statOf, writeAtomically} from '../platform/files.js'
import {withLock} from '../platform/lock.js'
import {folderKey} from '../platform/paths.js'

const TRUST_FORMAT = 1

export type Where = Pick<Workspace, 'projectRoot' | 'gitRoot'>

export interface TrustRecord {
  /** False when only single rules were accepted, never the project as a whole. */
  confirmed: boolean
  /** For each checkout, the digest of each granting file. A worktree has local settings of its own. */
  checkouts: Record<string, string[]>
}

/** The main work tree of a linked one. Anyone can write a `.git` file, so the repository must point back. */
function mainWorkTree(gitRoot: string): string | undefined {
  const textOf = (file: string): string => (statOf(file)?.isFile() ? fs.readFileSync(file, 'utf8').trim() : '')
  const target = /^gitdir: (.+)$/.exec(textOf(path.join(gitRoot, '.git')))?.[1]
  if (!target) return undefined
  const own = resolveLinks(path.resolve(gitRoot, target))
  const back = textOf(path.join(own, 'gitdir'))
  if (path.basename(path.dirname(own)) !== 'worktrees' || !back) return undefined
  if (resolveLinks(path.dirname(path.resolve(own, back))) !== gitRoot) return undefined
  const common = path.dirname(path.dirname(own))
  return path.basename(common) === '.git' ? path.dirname(common) : common
}

/** The stored trust of one project, shared by the worktrees of its repository. */
export class TrustStore {
  private readonly project: string
  private readonly file: string

  constructor(host: Host, {projectRoot, gitRoot}: Where) {
    const main = gitRoot && mainWorkTree(gitRoot)
    this.project = gitRoot && main ? path.join(main, path.relative(gitRoot, projectRoot)) : projectRoot
    this.file = path.join(host.places.ccHome, 'trust', `${folderKey(this.project)}.json`)
  }

  /** A damaged record trusts nothing, and the next `cc trust` replaces it. */
  read(): TrustRecord | undefined {
    const stored = tryParseJson(readUserFile(this.file) ?? 'null')
    if (!isJsonObject(stored)) return undefined
    if (typeof stored.version === 'number' && stored.version > TRUST_FORMAT)
      throw new UsageError(
        `${this.file} has format ${stored.version}, and this cc reads up to ${TRUST_FORMAT}. Upgrade cc.`,
      )
    if (stored.project !== this.project || !isJsonObject(stored.checkouts)) return undefined
    return {confirmed: stored.confirmed === true, checkouts: stored.checkouts as TrustRecord['checkouts']}
  }

  write(record: TrustRecord): void {
    const stored = {version: TRUST_FORMAT, project: this.project, ...record}
    writeAtomically(this.file, `${JSON.stringify(stored, null, 2)}\n`)
  }

  /** Whether there was a record. */
  remove(): boolean {
    const existed = fs.existsSync(this.file)
    fs.rmSync(this.file, {force: true})
    return existed
  }

  locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(`${this.file}.lock`, work)
  }
}
