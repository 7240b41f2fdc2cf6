import path from 'node:path'
import {ownPlaceOf} from '../../../platform/files.js'
import {findGitRoot} from '../../../platform/git.js'
import {ancestorsOf, displayPath, isInside} from '../../../platform/paths.js'
import type {Access} from '../access.js'
import {MAX_TREE_ENTRIES, walkTree} from '../disk.js'
import {ask, type Finding} from '../finding.js'
import type {JudgeContext} from '../policy.js'

/** Finds what a deletion would lose for good. It remembers what git said, so it serves one call only. */
export class Losses {
  private readonly unignored = new Map<string, ReadonlySet<string>>()

  constructor(private readonly context: JudgeContext) {}

  /** The question to ask, if the access covers a file that no checkpoint holds and that this run did not make. */
  of({path: written, traversal}: Access): Finding | undefined {
    const {disk, workspace} = this.context.policy
    const top = /\/\.{0,2}$/.test(written) ? disk.realPath(written) : ownPlaceOf(written)
    const kind = disk.kindOf(top)
    const isFolder = kind === 'folder' && disk.realPath(top) === top
    let lost = kind && !isFolder && !this.comesBack(top) ? top : undefined
    const isComplete =
      !(isFolder && traversal) ||
      walkTree(disk, top, (file, entry) => {
        if (!lost && entry.kind !== 'folder' && !this.comesBack(file)) lost = file
        return !lost && entry.kind === 'folder'
      })
    if (!lost && isComplete) return undefined
    const name = displayPath(lost ?? top, workspace.cwd)
    return ask(
      lost
        ? `no checkpoint holds ${name} and this run did not make it, so it could not be brought back. Leave it, and say that it should go`
        : `${name} holds over ${MAX_TREE_ENTRIES} entries, too many to check. Name narrower paths`,
    )
  }

  private comesBack(file: string): boolean {
    return this.context.made?.has(file) === true || (this.isInSnapshot(file) && this.context.canRestore(file))
  }

  /** The snapshot before a command covers the working folders, without ignored files and other repositories. */
  private isInSnapshot(file: string): boolean {
    const {workspace, disk} = this.context.policy
    return workspace.roots.some((root) => {
      if (!isInside(root, file)) return false
      if (findGitRoot(root) === undefined)
        return !ancestorsOf(path.dirname(file))
          .filter((folder) => isInside(root, folder))
          .some((folder) => disk.kindOf(`${folder}/.gitignore`) || disk.kindOf(`${folder}/.git`))
      if (!this.unignored.has(root)) this.unignored.set(root, new Set(disk.gitFiles(root, 'unignored')))
      return this.unignored.get(root)?.has(file)
    })
  }
}
