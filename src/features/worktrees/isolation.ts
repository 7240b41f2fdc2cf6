import fs from 'node:fs'
import path from 'node:path'
import {Project} from '../../config/project.js'
import type {Catalog} from '../../core/catalog.js'
import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import {holdsUndoneWork} from '../../engine/checkpoints/index.js'
import {resolveLinks} from '../../platform/files.js'
import {git} from '../../platform/git.js'
import {isInside, resolveTyped} from '../../platform/paths.js'
import {recordStart} from './changes.js'
import {prepareWorktree} from './prepare.js'
import {rememberWorktree, sessionNamedBy, worktreeOf} from './sessions.js'
import {LINKED_FOLDERS} from './settings.js'
import {isUnchanged} from './work.js'
import {
  addWorktree,
  baseCommit,
  hasBranch,
  holdWorktree,
  planWorktree,
  removeWorktree,
  repositoryAround,
  type Worktree,
} from './worktree.js'

export interface Isolation {
  options: RunOptions
  /** Removes the worktree if it provably holds nothing, and otherwise names it. Never rejects. */
  finish(): Promise<{path: string; branch: string} | undefined>
}

export interface IsolationRequest {
  /** Asks for a fresh worktree. A label, which its branch then carries, marks it as a batch task's. */
  fresh: boolean | string
  signal?: AbortSignal
  warn(text: string): void
}

interface Setup {
  host: Host
  registry: Catalog
}

interface Place {
  worktree: Worktree
  cwd: string
}

/** Paths that the user typed still mean what they meant where they typed them. */
function movedTo(cwd: string, options: RunOptions, {places}: Host): RunOptions {
  const pinned = (typed: string): string =>
    typed.trimStart().startsWith('{') ? typed : resolveTyped(typed, path.resolve(options.cwd), places.home)
  const pinnedIf = (typed: string | undefined): string | undefined => (typed === undefined ? undefined : pinned(typed))
  return {
    ...options,
    cwd,
    addDirs: options.addDirs?.map(pinned),
    mcpConfig: options.mcpConfig?.map(pinned),
    settings: pinnedIf(options.settings),
    fake: pinnedIf(options.fake),
    record: pinnedIf(options.record),
  }
}

/** Makes and prepares a worktree, on its branch if that is still there. A failure leaves nothing behind. */
async function create(setup: Setup, options: RunOptions, place: Place, request: IsolationRequest): Promise<void> {
  const {host} = setup
  const {worktree, cwd} = place
  const {settings, env} = new Project(host, options, setup.registry)
  const head = await baseCommit(host, worktree.root)
  const keepBranch = await hasBranch(host, worktree)
  const base = keepBranch ? await git(['merge-base', head, worktree.branch], {cwd: worktree.root, env}) : head
  try {
    await addWorktree(host, worktree, keepBranch ? undefined : base)
    const {setupCommand} = options
    await prepareWorktree(worktree, {...request, env, cwd, setupCommand, linkedFolders: settings.get(LINKED_FOLDERS)})
    await recordStart(worktree, base, host.env)
  } catch (error) {
    await removeWorktree(host, worktree, {keepBranch}).catch((failure: unknown) => request.warn(messageOf(failure)))
    throw error
  }
}

async function removeIfUnchanged(host: Host, worktree: Worktree, warn: (text: string) => void): Promise<boolean> {
  try {
    if (holdsUndoneWork(host.places, worktree.path) || !(await isUnchanged(host, worktree))) return false
    await removeWorktree(host, worktree)
    return true
  } catch (error) {
    warn(`The worktree was kept: ${messageOf(error)}`)
    return false
  }
}

function freshPlace(host: Host, cwd: string, label: string): Place {
  const root = repositoryAround(cwd)
  const worktree = planWorktree(host, root, label)
  return {worktree, cwd: path.join(worktree.path, path.relative(root, cwd))}
}

/** Moves a run into the worktree of the session that it resumes, or else a fresh one if asked. Undefined if neither. */
export async function isolate(
  setup: Setup,
  options: RunOptions,
  request: IsolationRequest,
): Promise<Isolation | undefined> {
  const {host} = setup
  const {fresh, warn} = request
  const from = resolveLinks(options.cwd)
  const session = sessionNamedBy(host, options, from)
  const earlier = session && worktreeOf(host, session)
  if (earlier ? isInside(earlier.worktree.path, from) : !fresh) return undefined
  const place = earlier ?? freshPlace(host, from, typeof fresh === 'string' ? fresh : 'run')
  const {worktree, cwd} = place
  const isThere = fs.existsSync(worktree.path)
  const hold = holdWorktree(worktree)
  try {
    if (isThere) fs.mkdirSync(cwd, {recursive: true})
    else await create(setup, options, place, request)
    if (typeof fresh !== 'string')
      rememberWorktree(host, worktree, earlier || options.forkSession ? undefined : session?.id)
  } catch (error) {
    hold.release()
    throw error
  }
  if (earlier)
    warn(`The session goes on in its worktree${isThere ? '' : ', which was gone and is made again'}: ${worktree.path}`)
  return {
    options: {...movedTo(cwd, options, host), resume: session?.id},
    async finish() {
      const isRemoved = await removeIfUnchanged(host, worktree, warn)
      hold.release()
      return isRemoved ? undefined : {path: worktree.path, branch: worktree.branch}
    },
  }
}
