import fs from 'node:fs'
import path from 'node:path'
import {CcError, errorCode} from '../core/errors.js'
import {resolveLinks, statOf} from './files.js'
import {ancestorsOf} from './paths.js'
import {type ProcessOptions, runProcess} from './process.js'

/** The file or folder that shows each operation to be in progress. */
const OPERATION_MARKERS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
  BISECT_START: 'bisect',
} as const

/** One of git's own files; empty when it is missing. */
export function readGitFile(file: string, encoding: BufferEncoding = 'utf8'): string {
  return statOf(file)?.isFile() ? fs.readFileSync(file, encoding) : ''
}

const textOf = (file: string): string => readGitFile(file).trim()

/** The top of the work tree that holds `folder`, found without starting git. */
export function findGitRoot(folder: string): string | undefined {
  return ancestorsOf(folder).find((candidate) => fs.existsSync(path.join(candidate, '.git')))
}

/** The folder with a work tree's HEAD and index: `.git`, or wherever a `.git` file says, unchecked. */
export function gitFolderOf(gitRoot: string): string {
  return path.resolve(gitRoot, /^gitdir: (.+)/.exec(textOf(path.join(gitRoot, '.git')))?.[1] ?? '.git')
}

/** The git folder behind a linked work tree. Anyone can write a `.git` file, so the repository must point back. */
export function linkedRepository(gitRoot: string): string | undefined {
  const target = /^gitdir: (.+)$/.exec(textOf(path.join(gitRoot, '.git')))?.[1]
  if (!target) return undefined
  const own = resolveLinks(path.resolve(gitRoot, target))
  const back = textOf(path.join(own, 'gitdir'))
  if (path.basename(path.dirname(own)) !== 'worktrees' || !back) return undefined
  if (resolveLinks(path.resolve(own, back)) !== path.join(gitRoot, '.git')) return undefined
  return path.dirname(path.dirname(own))
}

/** The main work tree of a linked one. */
export function mainWorkTree(gitRoot: string): string | undefined {
  const common = linkedRepository(gitRoot)
  return common && path.basename(common) === '.git' ? path.dirname(common) : common
}

/** The same folder in the repository's main work tree, under which its worktrees share what is stored. */
export function inMainWorkTree(folder: string, gitRoot: string | undefined): string {
  const main = gitRoot && mainWorkTree(gitRoot)
  return gitRoot && main ? path.join(main, path.relative(gitRoot, folder)) : folder
}

/** Git's output without its last newline. A failure throws git's own words. */
export async function git(
  args: readonly string[],
  options: ProcessOptions & {config?: readonly string[]},
): Promise<string> {
  const settings = (options.config ?? []).flatMap((setting) => ['-c', setting])
  const {code, stdout, stderr} = await runProcess('git', [...settings, ...args], options).catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? new CcError('This needs git, which is not on PATH. Install it first.') : error
  })
  if (code !== 0) throw new CcError(`git ${args[0]} failed: ${stderr.toString().trim()}`)
  return stdout.toString().replace(/\n$/, '')
}

/** The branch that is checked out, found without starting git. Undefined on a detached HEAD, and with a reftable. */
export function currentBranch(gitRoot: string): string | undefined {
  const name = /^ref: refs\/heads\/(.+)$/.exec(textOf(path.join(gitFolderOf(gitRoot), 'HEAD')))?.[1]
  // A repository that keeps its references in a table has only this stand-in there.
  return name === '.invalid' ? undefined : name
}

/** The operation that is in progress, such as `rebase` or `merge`. */
export function operationIn(gitFolder: string): string | undefined {
  return Object.entries(OPERATION_MARKERS).find(([marker]) => fs.existsSync(path.join(gitFolder, marker)))?.[1]
}

/** The host and path of the remote `origin`, without any sign-in, found without starting git. */
export function originOf(gitRoot: string): string | undefined {
  const config = textOf(path.join(linkedRepository(gitRoot) ?? path.join(gitRoot, '.git'), 'config'))
  const url = /^\s*\[remote "origin"\]\s*?(?:\n(?!\s*\[).*\r?)*?\n\s*url\s*=\s*"?([^"\r\n]+)/im.exec(config)?.[1]
  return url
    ?.trim()
    .replace(/^([\w+]+:\/\/)?(.*@)?/, '')
    .replace(/^([^/:]+):(\d+\/|\/)?/, '$1/')
    .replace(/(\.git)?\/*([?#].*)?$/, '')
}

/** Has this clone ignore a personal file wherever its name recurs, with no change to a tracked file. */
export async function keepOutOfGit(file: string, env: ProcessOptions['env']): Promise<void> {
  const cwd = path.dirname(file)
  const ask = (...args: string[]): Promise<string> => git(args, {cwd, env}).catch(() => '')
  if (!findGitRoot(cwd) || (await ask('check-ignore', '--', file))) return
  const exclude = await ask('rev-parse', '--git-path', 'info/exclude')
  if (!exclude) return
  fs.mkdirSync(path.dirname(path.resolve(cwd, exclude)), {recursive: true})
  fs.appendFileSync(path.resolve(cwd, exclude), `\n**/${path.basename(cwd)}/${path.basename(file)}\n`)
}
