import fs from 'node:fs'
import path from 'node:path'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {newId} from '../../core/ids.js'
import {storeFolder} from '../../engine/checkpoints/index.js'
import {makePrivateFolder} from '../../platform/files.js'
import {findGitRoot, git} from '../../platform/git.js'
import {tryLock, withLock} from '../../platform/lock.js'
import {isInside} from '../../platform/paths.js'
import {worktreesFolder, worktreesFolderOf} from '../../platform/worktree-folders.js'

/** A worktree that `cc` made. */
export interface Worktree {
  /** A checkout of its repository. */
  root: string
  path: string
  branch: string
}

export const worktreeAt = (root: string, folder: string): Worktree => ({
  root,
  path: folder,
  branch: `cc/${path.basename(folder)}`,
})

export function repositoryAround(cwd: string): string {
  const root = findGitRoot(cwd)
  if (root) return root
  throw new UsageError(`A worktree needs a git repository, and ${cwd} is in none. Run "git init" and commit first.`)
}

/** The commit that a repository's worktrees would start from. */
export async function baseCommit({env}: Host, root: string): Promise<string> {
  await git(['rev-parse', '--git-dir'], {cwd: root, env}).catch((error: unknown) => {
    throw new UsageError(messageOf(error))
  })
  return git(['rev-parse', '--verify', 'HEAD'], {cwd: root, env}).catch(() => {
    throw new UsageError('A worktree starts from a commit, and this repository has none. Commit first.')
  })
}

/** Where a new worktree goes, on the branch `cc/<label>-<random>`. */
export function planWorktree(host: Host, root: string, label: string): Worktree {
  // The whole name fits in a folder key, by which its sessions are found after it is removed.
  const name = `${label.replace(/[^\w-]+/g, '-').slice(0, 31)}-${newId().slice(0, 8)}`
  return worktreeAt(root, path.join(worktreesFolderOf(host.places, root), name))
}

export const hasBranch = ({env}: Host, {root, branch}: Worktree): Promise<boolean> =>
  git(['show-ref', '--verify', `refs/heads/${branch}`], {cwd: root, env}).then(Boolean, () => false)

/** Git's list of worktrees is not safe against two writers. */
function changeList(host: Host, {root}: Worktree, args: string[]): Promise<string> {
  // A worktree's reflog is what later shows that no commit would be lost with it.
  const options = {cwd: root, env: host.env, config: ['core.logAllRefUpdates=true']}
  return withLock(`${worktreesFolderOf(host.places, root)}.lock`, () => git(args, options))
}

/** Checks out its branch, which is made at `base` if that is given. */
export async function addWorktree(host: Host, worktree: Worktree, base: string | undefined): Promise<void> {
  const {path: folder, branch} = worktree
  const target = base ? ['-b', branch, folder, base] : [folder, branch]
  // --force passes over a deleted folder's entry.
  await changeList(host, worktree, ['worktree', 'add', '--quiet', '--force', ...target])
}

/** Removes it whatever it holds. A worktree that was only half made is removed too. */
export async function removeWorktree(host: Host, worktree: Worktree, {keepBranch = false} = {}): Promise<void> {
  const {root, path: folder, branch} = worktree
  if ((await listWorktrees(host, root)).some((each) => each.path === folder))
    await changeList(host, worktree, ['worktree', 'remove', '--force', folder])
  if (!keepBranch && (await hasBranch(host, worktree))) await changeList(host, worktree, ['branch', '-D', branch])
  // No later run would come to prune its checkpoints.
  await fs.promises.rm(storeFolder(host.places, {gitRoot: undefined, cwd: folder}), {recursive: true, force: true})
}

/** Marks a worktree as in use, so that no other run enters it and no prune removes it. */
export function holdWorktree({path: folder}: Worktree): {release(): void} {
  makePrivateFolder(path.dirname(folder))
  const lock = tryLock(`${folder}.lock`)
  if ('ownerPid' in lock) throw new CcError(`Process ${lock.ownerPid} is working in ${folder}. Let it finish first.`)
  return lock
}

/** Those that `cc` made of this repository. */
export async function listWorktrees(host: Host, root: string): Promise<Worktree[]> {
  const listing = await git(['worktree', 'list', '--porcelain'], {cwd: root, env: host.env})
  return [...listing.matchAll(/^worktree (.+)$/gm)]
    .map(([, folder = '']) => worktreeAt(root, folder))
    .filter((worktree) => isInside(worktreesFolder(host.places), worktree.path))
}
