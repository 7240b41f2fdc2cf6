import {spawn} from 'node:child_process'
import {once} from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import type {Env} from '../../core/host.js'
import {statOf} from '../../platform/files.js'
import {gitFolderOf, linkedRepository, readGitFile} from '../../platform/git.js'
import {askGit, GIT_TIMEOUT_MS} from './ask-git.js'
import {type IndexEntries, type IndexEntry, readGitIndex} from './index-entries.js'
import {MAX_FILE_BYTES} from './limits.js'
import type {Objects} from './objects.js'

/** Copying a tree that is below both of these is quicker than asking git about it. */
const FEW_FILES = 100
const FEW_BYTES = 256 * 1024
const CONVERTED_FILES = ':(exclude,attr:!filter !ident !working-tree-encoding)'

/** The folders that hold a work tree's index and its objects; undefined unless the objects are named by SHA-1. */
export function gitFoldersOf(top: string): {own: string; objects: string} | undefined {
  const own = gitFolderOf(top)
  const common = linkedRepository(top) ?? own
  if (/objectformat\s*=\s*"?sha256/i.test(readGitFile(path.join(common, 'config')))) return undefined
  return {own, objects: path.join(common, 'objects')}
}

/** Input and output go through files, so that git works on while the walk keeps this thread busy. */
async function sizesOf(ids: readonly string[], cwd: string, env: Env, scratch: string): Promise<number[]> {
  fs.writeFileSync(scratch, `${ids.join('\n')}\n`, {mode: 0o600})
  const input = fs.openSync(scratch, 'r')
  fs.rmSync(scratch)
  const output = fs.openSync(scratch, 'w+', 0o600)
  fs.rmSync(scratch)
  try {
    const child = spawn('git', ['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
      cwd,
      // A partial clone must not go and fetch what it lacks.
      env: {...env, GIT_NO_REPLACE_OBJECTS: '1', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none'},
      stdio: [input, output, 'ignore'],
      signal: AbortSignal.timeout(GIT_TIMEOUT_MS),
    })
    await once(child, 'exit')
    const bytes = Buffer.alloc(fs.fstatSync(output).size)
    fs.readSync(output, bytes, 0, bytes.length, 0)
    return bytes.toString().split('\n').slice(0, -1).map(Number)
  } finally {
    fs.closeSync(input)
    fs.closeSync(output)
  }
}

/**
 * The files whose bytes may differ from git's object although git calls them clean. Converted line ends show in the
 * size, even if the setting has changed since. A filter need not, so it is looked for.
 */
async function convertedFiles(
  entries: IndexEntries,
  all: IndexEntry[],
  {top, env, scratch}: Place,
  objects: Objects,
): Promise<IndexEntry[]> {
  const ids = all.map(({id}) => id)
  const [sizes, filtered, settings] = await Promise.all([
    sizesOf(ids, top, env, scratch).catch((): number[] => []),
    askGit(top, env, 'ls-files', '-z', '--', CONVERTED_FILES).catch(() => undefined),
    askGit(top, env, 'config', '--list', '--name-only').catch(() => undefined),
  ])
  // What git could not read may be damaged. Reading it ourselves makes the store stop relying on it if so.
  for (const id of ids.filter((_, n) => !Number.isInteger(sizes[n]))) objects.intact(id)
  if (filtered === undefined || settings === undefined) return all
  // Such a filter may have applied under attributes that are gone. One of Git LFS would show in the size.
  if (/^filter\.(?!lfs\.)/m.test(settings)) return all
  const entryAt = (file: string): IndexEntry | [] => entries.get(path.dirname(file))?.get(path.basename(file)) ?? []
  const resized = all.filter(({size}, n) => sizes[n] !== size)
  return [...resized, ...filtered.split('\0').flatMap((name) => (name ? entryAt(`${top}/${name}`) : []))]
}

interface Place {
  top: string
  env: Env
  /** A file name that is free to use. */
  scratch: string
}

/** What git's index knows, which spares a first snapshot from reading or copying the files of a clean checkout. */
export class TrackedFiles {
  private doubted = new Set<IndexEntry>()
  private readonly used: IndexEntry[] = []

  private constructor(
    private readonly entries: IndexEntries,
    private readonly writtenMs: number,
    private readonly converted: Promise<IndexEntry[]>,
  ) {}

  /** Starts git's checks, and links the objects meanwhile. */
  static open(place: Place, objects: Objects): TrackedFiles | undefined {
    const folders = gitFoldersOf(place.top)
    if (!folders || statOf(folders.objects)?.dev !== statOf(path.dirname(place.scratch))?.dev) return undefined
    const {entries, writtenMs} = readGitIndex(path.join(folders.own, 'index'), place.top)
    const all = [...entries.values()].flatMap((files) => [...files.values()])
    const wanted = all.filter(({size}) => size <= MAX_FILE_BYTES)
    if (wanted.length < FEW_FILES && wanted.reduce((sum, {size}) => sum + size, 0) < FEW_BYTES) return undefined
    const converted = convertedFiles(entries, all, place, objects).catch(() => all)
    const ids = wanted.map(({id}) => id)
    objects.borrow(folders.objects, ids)
    return new TrackedFiles(entries, writtenMs, converted)
  }

  entriesIn(folder: string): ReadonlyMap<string, IndexEntry> | undefined {
    return this.entries.get(folder)
  }

  /** The id of a file that is as git last saw it. One from the tick in which the index was written may not be. */
  cleanId(entry: IndexEntry, stats: fs.Stats): string | undefined {
    const isSame =
      entry.ctimeMs === stats.ctimeMs &&
      entry.mtimeMs === stats.mtimeMs &&
      entry.size === stats.size &&
      entry.ino === stats.ino % 2 ** 32
    if (!isSame || stats.ctimeMs >= this.writtenMs || this.doubted.has(entry)) return undefined
    this.used.push(entry)
    return entry.id
  }

  /** Waits for git's checks. If it is false, a file was wrongly called clean, and a second walk will read it. */
  async confirm(): Promise<boolean> {
    this.doubted = new Set(await this.converted)
    return this.doubted.size === 0 || !this.used.some((entry) => this.doubted.has(entry))
  }
}
