import path from 'node:path'
import {findGitRoot} from '../../../platform/git.js'
import type {Disk} from '../disk.js'
import type {Discard} from '../shell/step.js'

const STATUS = ['--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '--ignore-submodules']

/** The files and folders that a git command would throw away. Undefined when git cannot say. */
export function discardedBy({which, pathspecs}: Discard, folder: string, disk: Disk): string[] | undefined {
  const top = disk.kindOf(folder) === 'folder' ? findGitRoot(folder) : undefined
  if (top === undefined) return []
  const listing = {changed: ['-uno'], untracked: ['-uall'], ignored: ['-uall', '--ignored=matching']}[which]
  return disk
    .askGit(folder, [...STATUS, ...listing, '--', ...pathspecs])
    ?.split('\0')
    .filter((entry) => entry !== '' && /^[?!]/.test(entry) === (which !== 'changed'))
    .map((entry) => path.resolve(top, entry.slice(3)))
}

/** Whether each commit of these branches is also on another branch, a tag or a remote. */
export function areMergedElsewhere(branches: readonly string[], folder: string, disk: Disk): boolean {
  const others = [...branches.map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes']
  const tips = branches.map((name) => `refs/heads/${name}`)
  return disk.askGit(folder, ['rev-list', '-1', ...tips, '--not', ...others, '--']) === ''
}
