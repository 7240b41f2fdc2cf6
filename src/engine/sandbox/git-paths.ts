import fs from 'node:fs'
import path from 'node:path'
import {listFolder, resolveLinks, statOf} from '../../platform/files.js'
import {linkedRepository} from '../../platform/git.js'
import type {Confinement} from './protocol.js'

const MAX_MODULE_DEPTH = 8

const subfoldersOf = (folder: string): string[] =>
  listFolder(folder)
    .filter((entry) => entry.isDirectory())
    .map(({name}) => path.join(folder, name))

/** A submodule's name may hold slashes, so its repository may lie some way down. */
function repositoriesUnder(folder: string, depth: number): string[] {
  if (depth > MAX_MODULE_DEPTH) return []
  if (!fs.existsSync(path.join(folder, 'HEAD')))
    return subfoldersOf(folder).flatMap((below) => repositoriesUnder(below, depth + 1))
  return [folder, ...['modules', 'worktrees'].flatMap((name) => repositoriesUnder(path.join(folder, name), depth + 1))]
}

/** The repository of a work tree. */
export function repositoryOf(dotGit: string): string | undefined {
  const stats = statOf(dotGit)
  if (!stats?.isFile()) return stats && resolveLinks(dotGit) === dotGit ? dotGit : undefined
  return linkedRepository(path.dirname(dotGit))
}

/** The parts of a repository that make git run programs, or read its settings from elsewhere. */
export function gitPower(repository: string): Pick<Confinement, 'denyWrite' | 'keepAbsent'> {
  const folders = repositoriesUnder(repository, 0)
  const named = (...names: string[]): string[] => folders.flatMap((at) => names.map((name) => path.join(at, name)))
  // Git fails on a placeholder for any of these.
  const files = named('config', 'config.worktree', 'commondir', 'gitdir')
  return {
    denyWrite: [...named('hooks'), ...files.filter(fs.existsSync)].map((file) => resolveLinks(file)),
    keepAbsent: named('commondir').filter((file) => !fs.existsSync(file)),
  }
}
