import fs from 'node:fs'
import path from 'node:path'
import {refuseNewerFormat} from '../core/errors.js'
import type {Host, Workspace} from '../core/host.js'
import {isJsonObject, tryParseJson} from '../core/json.js'
import {readUserFile, writeAtomically} from '../platform/files.js'
import {inMainWorkTree} from '../platform/git.js'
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

/** The stored trust of one project, shared by the worktrees of its repository. */
export class TrustStore {
  private readonly project: string
  private readonly file: string

  constructor(host: Host, {projectRoot, gitRoot}: Where) {
    this.project = inMainWorkTree(projectRoot, gitRoot)
    this.file = path.join(host.places.ccHome, 'trust', `${folderKey(this.project)}.json`)
  }

  /** A damaged record trusts nothing, and the next `cc trust` replaces it. */
  read(): TrustRecord | undefined {
    const stored = tryParseJson(readUserFile(this.file) ?? 'null')
    if (!isJsonObject(stored)) return undefined
    refuseNewerFormat(this.file, stored.version, TRUST_FORMAT)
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
