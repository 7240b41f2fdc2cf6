// Gives a new worktree what git leaves out: submodules, ignored files, and whatever --setup makes.
import fs from 'node:fs'
import path from 'node:path'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {readUserFile, resolveLinks, statOf} from '../../platform/files.js'
import {git} from '../../platform/git.js'
import {isInside} from '../../platform/paths.js'
import {runUserCommand} from '../shell/index.js'
import {indexOf, SUBMODULE_MODE} from './changes.js'
import type {Worktree} from './worktree.js'

export interface Preparation {
  env: Env
  linkedFolders: readonly string[]
  setupCommand: string | undefined
  /** Where the command runs. */
  cwd: string
  signal?: AbortSignal
  warn(text: string): void
}

/** They are cloned from the checkout's own copies, so that nothing is fetched. */
async function cloneSubmodules(from: string, to: string, how: Preparation): Promise<void> {
  const {env, signal, warn} = how
  for (const {file, object} of (await indexOf(to, env)).filter(({mode}) => mode === SUBMODULE_MODE)) {
    const [source, target] = [path.join(from, file), path.join(to, file)]
    try {
      if (!statOf(path.join(source, '.git'))) throw new Error('your checkout does not have it')
      await git(['clone', '--quiet', '--no-checkout', '--', source, target], {cwd: to, env, signal})
      await git(['checkout', '--quiet', '--detach', object], {cwd: target, env, signal})
      await cloneSubmodules(source, target, how)
    } catch (error) {
      signal?.throwIfAborted()
      fs.rmSync(path.join(target, '.git'), {recursive: true, force: true})
      warn(
        `The submodule ${file} is missing from the worktree: ${messageOf(error)}. Run "git submodule update --init" first.`,
      )
    }
  }
}

/** Makes the folder for a new entry. False if the place is taken, or a link leads out of the worktree on the way. */
function makeRoomFor(target: string, folder: string): boolean {
  const parent = path.dirname(target)
  if (!isInside(folder, resolveLinks(parent)) || fs.lstatSync(target, {throwIfNoEntry: false})) return false
  fs.mkdirSync(parent, {recursive: true})
  return true
}

function linkFolders({root, path: folder}: Worktree, {linkedFolders, warn}: Preparation): void {
  for (const name of new Set(linkedFolders)) {
    const source = path.resolve(root, name)
    const relative = path.relative(root, source)
    if (source === root || !isInside(root, source))
      throw new UsageError(`worktree.symlinkDirectories names "${name}". Give a folder inside the repository.`)
    const target = path.join(folder, relative)
    if (!statOf(source)?.isDirectory())
      warn(`${name} was not linked into the worktree, since your checkout has no such folder.`)
    else if (makeRoomFor(target, folder)) fs.symlinkSync(source, target)
    else warn(`${name} was not linked into the worktree, since git tracks it.`)
  }
}

async function copyIncluded({root, path: folder}: Worktree, {env, signal}: Preparation): Promise<void> {
  const lines = readUserFile(path.join(root, '.worktreeinclude'))?.split(/\r\n|\r|\n/) ?? []
  const patterns = lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'))
  if (patterns.length === 0) return
  const args = ['ls-files', '-z', '--others', '--ignored', ...patterns.map((pattern) => `--exclude=${pattern}`)]
  const listed = await git(args, {cwd: root, env, signal, maxBytes: Number.POSITIVE_INFINITY})
  for (const file of listed.split('\0').filter(Boolean)) {
    const target = path.join(folder, file)
    if (makeRoomFor(target, folder))
      await fs.promises.cp(path.join(root, file), target, {recursive: true, verbatimSymlinks: true})
  }
}

export async function prepareWorktree(worktree: Worktree, how: Preparation): Promise<void> {
  await cloneSubmodules(worktree.root, worktree.path, how)
  linkFolders(worktree, how)
  await copyIncluded(worktree, how)
  fs.mkdirSync(how.cwd, {recursive: true})
  if (how.setupCommand === undefined) return
  const failure = await runUserCommand(how.setupCommand, how)
  if (failure !== undefined) throw new CcError(`--setup failed, so the model was not asked. Mend it first.\n${failure}`)
}
