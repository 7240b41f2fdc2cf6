import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {newId} from '../../core/ids.js'
import {storeFolder} from '../../engine/checkpoints/index.js'
import {makePrivateFolder, resolveLinks} from '../../platform/files.js'
import {findGitRoot, git} from '../../platform/git.js'
import {withLock} from '../../platform/lock.js'
import {folderKey} from '../../platform/paths.js'

export interface Worktree {
  path: string
  branch: string
  /** The place in the worktree that matches the folder it was made from. */
  cwd: string
  /** Removes the worktree and its branch unless they hold work. True if they were removed. */
  removeIfUnchanged(): Promise<boolean>
}

/** The repository around a folder and the commit that its worktrees would start from. */
export async function baseCommit({env}: Host, cwd: string): Promise<{root: string; base: string}> {
  const root = findGitRoot(cwd)
  if (!root)
    throw new UsageError(`A worktree needs a git repository, and ${cwd} is in none. Run "git init" and commit first.`)
  const base = await git(['rev-parse', '--verify', 'HEAD'], {cwd: root, env}).catch(() => {
    throw new UsageError(
      'A worktree starts from a commit, and this repository has none that git can read. Commit first.',
    )
  })
  return {root, base}
}

/** A fresh worktree of HEAD on a new branch, `cc/<label>-<random>`. Uncommitted changes stay behind. */
export async function createWorktree(host: Host, from: string, label = 'run'): Promise<Worktree> {
  const cwd = resolveLinks(from)
  const {root, base} = await baseCommit(host, cwd)
  const inRoot = (...args: string[]): Promise<string> => git(args, {cwd: root, env: host.env})
  const name = `${label.replace(/[^\w-]+/g, '-').slice(0, 40)}-${newId().slice(0, 8)}`
  const branch = `cc/${name}`
  // Not under our home folder, where every edit needs approval.
  const parent = path.join(`${host.places.ccHome}-worktrees`, folderKey(root))
  const folder = path.join(parent, name)
  // Git's list of worktrees is not safe against two writers.
  const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => withLock(`${parent}.lock`, work)
  makePrivateFolder(parent)
  await inTurn(() => inRoot('worktree', 'add', '--quiet', '-b', branch, folder, base))
  const inside = path.join(folder, path.relative(root, cwd))
  fs.mkdirSync(inside, {recursive: true})

  return {
    path: folder,
    branch,
    cwd: inside,
    async removeIfUnchanged() {
      const here = (...args: string[]): Promise<string> => git(args, {cwd: folder, env: host.env})
      // Ignored files count: they may be the very thing that was asked for.
      if ((await here('status', '--porcelain', '--ignored', '--untracked-files=normal')) !== '') return false
      if ((await here('rev-parse', 'HEAD', branch)) !== `${base}\n${base}`) return false
      const checkpoints = storeFolder(host.places, {gitRoot: undefined, cwd: resolveLinks(folder)})
      await inTurn(async () => {
        await inRoot('worktree', 'remove', folder)
        await inRoot('branch', '-D', branch)
      })
      // They hold a copy of every file, and no later run would come to prune them.
      await fs.promises.rm(checkpoints, {recursive: true, force: true})
      return true
    },
  }
}
