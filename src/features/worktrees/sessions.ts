// Finds the worktree that a stored session worked in.
import fs from 'node:fs'
import path from 'node:path'
import type {Host} from '../../core/host.js'
import type {SessionOptions} from '../../core/run-options.js'
import {parseEntry, SessionStore, type StoredSession} from '../../engine/sessions/index.js'
import {readUserFile, statOf, writeAtomically} from '../../platform/files.js'
import {findGitRoot} from '../../platform/git.js'
import {isInside} from '../../platform/paths.js'
import {worktreesFolder, worktreesFolderOf} from '../../platform/worktree-folders.js'
import {type Worktree, worktreeAt} from './worktree.js'

const HEADER_BYTES = 16 * 1024

/** Names the worktree of a repository's last `--worktree` run, or the one that a session moved into. */
const pointerFile = (host: Host, root: string, name: string): string =>
  path.join(worktreesFolderOf(host.places, root), `${name}.worktree`)

/** `sessionId`: a session that began elsewhere. */
export function rememberWorktree(host: Host, {root, path: folder}: Worktree, sessionId: string | undefined): void {
  for (const name of ['latest', sessionId ?? []].flat()) writeAtomically(pointerFile(host, root, name), folder)
}

/** The session that --resume names, or for --continue the last one here or in this repository's last worktree. */
export function sessionNamedBy(host: Host, options: SessionOptions, cwd: string): StoredSession | undefined {
  const gitRoot = findGitRoot(cwd)
  const here = new SessionStore(host.places, {cwd, gitRoot})
  if (options.resume !== undefined) return here.find(options.resume)
  if (!options.continue) return undefined
  const folder =
    gitRoot && !isInside(worktreesFolder(host.places), cwd) && readUserFile(pointerFile(host, gitRoot, 'latest'))
  const there = folder ? new SessionStore(host.places, {cwd: folder, gitRoot: folder}).latest() : undefined
  const changedAt = (session: StoredSession | undefined): number => (session && statOf(session.file)?.mtimeMs) ?? 0
  const own = here.latest()
  return changedAt(there) > changedAt(own) ? there : own
}

function headerOf({file}: StoredSession): {cwd: string; repository?: string} | undefined {
  const start = Buffer.alloc(HEADER_BYTES)
  const descriptor = fs.openSync(file, 'r')
  try {
    const entry = parseEntry(start.toString('utf8', 0, fs.readSync(descriptor, start)).split('\n', 1)[0] ?? '', file)
    return entry?.type === 'session' ? entry : undefined
  } finally {
    fs.closeSync(descriptor)
  }
}

/** The worktree that a session began in, which may be gone, or one that it moved into and that is still there. */
export function worktreeOf(host: Host, session: StoredSession): {worktree: Worktree; cwd: string} | undefined {
  const {cwd, repository} = headerOf(session) ?? {}
  if (cwd === undefined) return undefined
  const home = worktreesFolder(host.places)
  if (repository && isInside(home, cwd)) {
    const folder = path.join(home, ...path.relative(home, cwd).split(path.sep).slice(0, 2))
    return {worktree: worktreeAt(repository, folder), cwd}
  }
  const root = findGitRoot(cwd)
  const moved = root && readUserFile(pointerFile(host, root, session.id))
  if (!root || !moved || !fs.existsSync(moved)) return undefined
  return {worktree: worktreeAt(root, moved), cwd: path.join(moved, path.relative(root, cwd))}
}

/** Where the user started a session: for one that began in a worktree, the same folder of its repository. */
export function startingFolderOf(host: Host, session: StoredSession): string | undefined {
  try {
    const {cwd, repository} = headerOf(session) ?? {}
    const home = worktreesFolder(host.places)
    if (cwd === undefined || !repository || !isInside(home, cwd)) return cwd
    return path.join(repository, ...path.relative(home, cwd).split(path.sep).slice(2))
  } catch {
    // A log that is gone, or of a newer format, could not be loaded either.
    return undefined
  }
}
