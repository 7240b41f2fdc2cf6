// Brings a source's files onto this machine. None of its scripts is run.
import fs from 'node:fs'
import path from 'node:path'
import {CcError, messageOf, UsageError} from '../../../core/errors.js'
import type {Host} from '../../../core/host.js'
import {oneLine} from '../../../core/text.js'
import {listFolder, MAX_USER_FILE_BYTES, makePrivateFolder, resolveLinks, statOf} from '../../../platform/files.js'
import {git} from '../../../platform/git.js'
import {proxiedFetch, readBody} from '../../../platform/http.js'
import {isInside} from '../../../platform/paths.js'
import {runProcess} from '../../../platform/process.js'
import {pluginsFolder} from '../registry.js'
import {describeSource, type Source} from '../source.js'
import {MARKETPLACE_JSON} from './marketplace.js'

const FETCH_LIMIT_MS = 300_000

type Of<Kind> = Extract<Source, {source: Kind}>

export interface Fetched {
  /** Holds all that was fetched. */
  top: string
  /** The place in it that the source names. */
  root: string
}

/** The folder is beside the installed plugins, so that a rename can put its contents in place. */
export async function withScratch<Result>({places}: Host, work: (folder: string) => Promise<Result>): Promise<Result> {
  makePrivateFolder(pluginsFolder(places))
  const folder = fs.mkdtempSync(path.join(pluginsFolder(places), 'fetching-'))
  try {
    return await work(folder)
  } finally {
    fs.rmSync(folder, {recursive: true, force: true})
  }
}

async function clone({url, ref, sha}: Of<'git'>, cwd: string, host: Host): Promise<void> {
  // Under a git hook, these would point at the user's own repository.
  const {GIT_DIR: _, GIT_WORK_TREE: __, GIT_INDEX_FILE: ___, ...env} = host.env
  const options = {cwd, env: {...env, GIT_TERMINAL_PROMPT: '0'}, timeoutMs: FETCH_LIMIT_MS}
  await git(['init', '--quiet', '--template='], options)
  await git(['fetch', '--quiet', '--depth=1', '--', url, sha ?? ref ?? 'HEAD'], options)
  await git(['checkout', '--quiet', 'FETCH_HEAD'], {
    ...options,
    config: ['core.hooksPath=/dev/null', 'core.autocrlf=false'],
  })
  fs.rmSync(path.join(cwd, '.git'), {recursive: true})
}

async function download({url}: Of<'url'>, folder: string): Promise<void> {
  const response = await proxiedFetch(url, {signal: AbortSignal.timeout(FETCH_LIMIT_MS)})
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`)
  const file = path.join(folder, MARKETPLACE_JSON)
  makePrivateFolder(path.dirname(file))
  fs.writeFileSync(file, await readBody(response.body as unknown as AsyncIterable<Buffer>, MAX_USER_FILE_BYTES))
}

async function unpack({package: name, version, registry}: Of<'npm'>, folder: string, {env}: Host): Promise<void> {
  const run = async (program: string, args: string[]): Promise<string> => {
    const {code, stdout, stderr} = await runProcess(program, args, {cwd: folder, env, timeoutMs: FETCH_LIMIT_MS})
    if (code !== 0) throw new Error(String(stderr))
    return String(stdout).trim()
  }
  const flags = ['--ignore-scripts', '--loglevel=error', ...(registry ? [`--registry=${registry}`] : [])]
  const tarball = path.join(folder, await run('npm', ['pack', ...flags, '--', version ? `${name}@${version}` : name]))
  await run('tar', ['-xzf', tarball, '--strip-components=1'])
  fs.rmSync(tarball)
}

export async function fetchSource(source: Source, scratch: string, host: Host): Promise<Fetched> {
  if (source.source === 'directory') {
    if (!statOf(source.path)) throw new UsageError(`There is no file or folder ${source.path}. Check the path.`)
    return {top: source.path, root: source.path}
  }
  const top = fs.mkdtempSync(path.join(scratch, 'source-'))
  try {
    if (source.source === 'git') await clone(source, top, host)
    else await (source.source === 'url' ? download(source, top) : unpack(source, top, host))
  } catch (error) {
    const reason = oneLine(messageOf(error), 300).replace(/\.$/, '')
    throw new CcError(
      `${describeSource(source)} could not be fetched (${reason}). Check the address, and your access to it.`,
    )
  }
  const inner = (source.source === 'git' && source.path) || ''
  const root = path.join(top, inner)
  if (!statOf(root) || !isInside(resolveLinks(top), resolveLinks(root)))
    throw new CcError(`${describeSource(source)} has no ${inner}. Tell whoever lists it.`)
  return {top, root}
}

/**
 * Copies a plugin. A link within it stays a link, and one to elsewhere in `top` becomes a copy. Any other could
 * have a private file sent to the model, so it is left out, and returned.
 */
export function copyPlugin(from: Fetched, target: string): string[] {
  const [top, root] = [resolveLinks(from.top), resolveLinks(from.root)]
  const skipped: string[] = []
  const copy = (folder: string, into: string, above: string[]): void => {
    const entries = listFolder(folder).filter(({name}) => name !== '.git')
    makePrivateFolder(into)
    for (const entry of entries) {
      const [file, place] = [path.join(folder, entry.name), path.join(into, entry.name)]
      const real = entry.isSymbolicLink() ? resolveLinks(file) : file
      const stats = statOf(real)
      if (real === path.dirname(target)) continue
      if (real !== file && isInside(root, real))
        fs.symlinkSync(path.relative(into, path.join(target, path.relative(root, real))) || '.', place)
      else if (!stats || !isInside(top, real) || above.some((each) => isInside(real, each)))
        skipped.push(path.relative(target, place))
      else if (stats.isDirectory()) copy(real, place, [...above, real])
      else if (stats.isFile()) fs.copyFileSync(real, place, fs.constants.COPYFILE_FICLONE)
    }
  }
  copy(root, target, [root])
  return skipped
}

/** What was at `target` goes into the scratch folder, and is deleted with it. */
export function putInPlace(folder: string, target: string, scratch: string): void {
  makePrivateFolder(path.dirname(target))
  if (statOf(target)) fs.renameSync(target, path.join(scratch, 'replaced'))
  fs.renameSync(folder, target)
}
