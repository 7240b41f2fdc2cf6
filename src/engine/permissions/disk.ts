import fs from 'node:fs'
import path from 'node:path'
import {listIfReadable, resolveLinks} from '../../platform/files.js'

/** The most entries that are looked at to judge one recursive command. */
export const MAX_TREE_ENTRIES = 100_000

export interface DiskEntry {
  name: string
  kind: 'file' | 'folder' | 'link'
}

/** All that a verdict may ask of the file system. None of it throws. */
export interface Disk {
  realPath(file: string): string
  /** Follows symlinks; undefined when nothing is there. */
  kindOf(file: string): 'file' | 'folder' | undefined
  list(folder: string): DiskEntry[]
  /** The files under a folder that git tracks, that have changed, or that it does not ignore. */
  gitFiles(folder: string, which: 'tracked' | 'changed' | 'unignored'): string[] | undefined
  /** What a git command that only reads prints. Both are undefined when git cannot say. */
  askGit(folder: string, args: readonly string[]): string | undefined
}

function askGit(folder: string, command: readonly string[]): string | undefined {
  const args = ['-c', 'core.fsmonitor=false', ...command]
  const {status, stdout} = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', args, {cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 10_000})
  return status === 0 ? stdout : undefined
}

function filesFromGit(folder: string, command: string): string[] | undefined {
  return askGit(folder, command.split(' '))
    ?.split('\0')
    .map((name) => path.join(folder, name))
}

export const realDisk: Disk = {
  realPath: (file) => resolveLinks(file),
  kindOf(file) {
    try {
      const stats = fs.statSync(file, {throwIfNoEntry: false})
      return stats && (stats.isDirectory() ? 'folder' : 'file')
    } catch {
      return undefined
    }
  },
  list: (folder) =>
    listIfReadable(folder).map((entry) => ({
      name: entry.name,
      kind: entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : 'file',
    })),
  askGit,
  gitFiles(folder, which) {
    if (which === 'unignored') return filesFromGit(folder, 'ls-files -z --cached --others --exclude-standard')
    if (which === 'tracked') return filesFromGit(folder, 'ls-files -z --cached')
    const modified = filesFromGit(folder, 'ls-files -z --modified')
    return modified?.concat(filesFromGit(folder, 'diff -z --cached --name-only --relative --no-renames') ?? [])
  },
}

/** Other people's code and git's objects: large, and not where a project keeps its secrets. */
export const isBulkFolder = (name: string): boolean => ['node_modules', '.git', 'site-packages'].includes(name)

/** Shows `visit` what lies under a folder, entering those for which it returns true. False past the limit. */
export function walkTree(disk: Disk, top: string, visit: (file: string, entry: DiskEntry) => boolean): boolean {
  const folders = [top]
  let count = 0
  for (const folder of folders)
    for (const entry of disk.list(folder)) {
      if (++count > MAX_TREE_ENTRIES) return false
      const file = path.join(folder, entry.name)
      if (visit(file, entry) && entry.kind !== 'file') folders.push(file)
    }
  return true
}
