import path from 'node:path'
import type {Host, Workspace} from '../core/host.js'
import {isJsonObject} from '../core/json.js'
import {inMainWorkTree} from '../platform/git.js'
import {folderKey} from '../platform/paths.js'
import {StoredFile} from '../platform/stored.js'

const TRUST_FORMAT = 1

export type Where = Pick<Workspace, 'projectRoot' | 'gitRoot'>

export interface TrustRecord {
  /** False when only single rules were accepted, never the project as a whole. */
  confirmed: boolean
  /** For each checkout, the digest of each granting file. A worktree has local settings of its own. */
  checkouts: Record<string, string[]>
}

/** The stored trust of one project, shared by the worktrees of its repository. */
export class TrustStore extends StoredFile {
  private readonly project: string

  constructor(host: Host, {projectRoot, gitRoot}: Where) {
    const project = inMainWorkTree(projectRoot, gitRoot)
    super(path.join(host.places.ccHome, 'trust', `${folderKey(project)}.json`), TRUST_FORMAT)
    this.project = project
  }

  /** A damaged record trusts nothing, and the next `cc trust` replaces it. */
  read(): TrustRecord | undefined {
    const stored = this.readIfWhole()
    if (stored?.project !== this.project || !isJsonObject(stored.checkouts)) return undefined
    return {confirmed: stored.confirmed === true, checkouts: stored.checkouts as TrustRecord['checkouts']}
  }

  write(record: TrustRecord): void {
    this.save({project: this.project, ...record})
  }
}
