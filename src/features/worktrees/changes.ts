// Tells the work done in a worktree from what its set-up put there.
import fs from 'node:fs'
import path from 'node:path'
import {refuseNewerFormat} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {listFolder, readUserFile, statOf} from '../../platform/files.js'
import {git} from '../../platform/git.js'
import type {Worktree} from './worktree.js'

const RECORD_FORMAT = 1
const MAX_LISTING_BYTES = 256 * 1024 * 1024

/** A worktree as its set-up left it. It is kept in the worktree's git folder, and goes with that. */
export interface Start {
  base: string
  /** What `git status` listed. */
  prepared: string[]
  /** The file system's time then. */
  readyAt: number
}

export interface Changes {
  /** What a commit would hold. */
  files: string[]
  ignored: string[]
  /** Submodules and nested repositories, whose contents no commit here can hold. */
  repositories: string[]
}

const listing = async (args: string[], cwd: string, env: Env): Promise<string[]> =>
  (await git(args, {cwd, env, maxBytes: MAX_LISTING_BYTES})).split('\0').filter(Boolean)

async function statusOf(cwd: string, env: Env): Promise<{code: string; file: string}[]> {
  const flags = ['--ignored=matching', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']
  const lines = await listing(['status', '--porcelain', '-z', ...flags], cwd, env)
  return lines.map((line) => ({code: line.slice(0, 2), file: line.slice(3)}))
}

/** Each tracked path with its mode, its object, and the letter by which git says whether it watches it. */
export async function indexOf(cwd: string, env: Env): Promise<Record<'tag' | 'mode' | 'object' | 'file', string>[]> {
  return (await listing(['ls-files', '-s', '-v', '-z'], cwd, env)).map((line) => {
    const [tag = '', mode = '', object = ''] = line.split(' ', 3)
    return {tag, mode, object, file: line.slice(line.indexOf('\t') + 1)}
  })
}

export const SUBMODULE_MODE = '160000'

const recordFile = async ({path: cwd}: Worktree, env: Env): Promise<string> =>
  path.join(await git(['rev-parse', '--absolute-git-dir'], {cwd, env}), 'cc-start.json')

export async function recordStart(worktree: Worktree, base: string, env: Env): Promise<void> {
  const prepared = (await statusOf(worktree.path, env)).map(({file}) => file)
  fs.writeFileSync(await recordFile(worktree, env), JSON.stringify({version: RECORD_FORMAT, base, prepared}))
}

/** A worktree of 0.1.0 has no record: nothing was prepared, and its branch's reflog begins at its base. */
export async function startOf(worktree: Worktree, env: Env): Promise<Start> {
  const file = await recordFile(worktree, env)
  const text = readUserFile(file, MAX_LISTING_BYTES)
  if (text === undefined) {
    const visited = await git(['log', '-g', '--format=%H', 'HEAD'], {cwd: worktree.path, env})
    return {base: visited.split('\n').at(-1) ?? '', prepared: [], readyAt: 0}
  }
  const {version, base, prepared} = JSON.parse(text)
  refuseNewerFormat(file, version, RECORD_FORMAT)
  return {base, prepared, readyAt: statOf(file)?.mtimeMs ?? 0}
}

/** By the change time, which no program can set. Of a git folder only the refs count: looking rewrites its index. */
function isTouched(file: string, since: number): boolean {
  const stats = fs.lstatSync(file, {throwIfNoEntry: false})
  if (!stats?.isDirectory()) return stats !== undefined && stats.ctimeMs > since
  if (path.basename(file) === '.git') return ['refs', 'logs'].some((name) => isTouched(path.join(file, name), since))
  return (
    (since > 0 && stats.ctimeMs > since) || listFolder(file).some(({name}) => isTouched(path.join(file, name), since))
  )
}

export async function changesIn({path: folder}: Worktree, {prepared, readyAt}: Start, env: Env): Promise<Changes> {
  const [status, index] = [await statusOf(folder, env), await indexOf(folder, env)]
  const known = new Set(prepared)
  const touched = (file: string): boolean => isTouched(path.join(folder, file), readyAt)
  const changed = status.filter(({file}) => !known.has(file) || touched(file))
  const isNested = ({code, file}: (typeof changed)[number]): boolean => code === '??' && file.endsWith('/')
  // Git's status is silent about these.
  const unwatched = index
    .filter(({tag, mode}) => tag !== 'H' || mode === SUBMODULE_MODE)
    .filter(({file}) => touched(file))
  const pathsOf = (entries: {file: string}[]): string[] => entries.map(({file}) => file)
  return {
    files: pathsOf([
      ...changed.filter((entry) => entry.code !== '!!' && !isNested(entry)),
      ...unwatched.filter(({mode}) => mode !== SUBMODULE_MODE),
    ]),
    ignored: pathsOf(changed.filter(({code}) => code === '!!')),
    repositories: pathsOf([...changed.filter(isNested), ...unwatched.filter(({mode}) => mode === SUBMODULE_MODE)]),
  }
}
