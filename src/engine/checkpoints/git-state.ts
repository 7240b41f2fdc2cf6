// Git's state is read from its files, since it is noted around every command. Only the index needs git itself.

import fs from 'node:fs'
import path from 'node:path'
import type {Env} from '../../core/host.js'
import {listFolder, statOf} from '../../platform/files.js'
import {git, gitFolderOf, operationIn, readGitFile} from '../../platform/git.js'
import {GIT_TIMEOUT_MS} from './ask-git.js'

const MAX_GIT_OUTPUT = 256 * 1024 * 1024
/** An operation with more bytes than this is noted by name only. */
const MAX_OPERATION_BYTES = 1024 * 1024

/** All that git keeps about an operation in progress. */
export const OPERATION_FILES =
  /^(rebase-merge|rebase-apply|sequencer|MERGE_(HEAD|MSG|MODE|RR|AUTOSTASH)|(CHERRY_PICK|REVERT|REBASE)_HEAD|BISECT_[A-Z_]+)$/

export interface StashEntry {
  commit: string
  message: string
}

export interface GitPosition {
  /** Missing before the first commit. */
  head?: string
  /** Missing on a detached HEAD. */
  branch?: string
  /** Such as `rebase` or `merge`. */
  operation?: string
}

export interface GitState extends GitPosition {
  /** Oldest first. */
  stash: StashEntry[]
  /** Each path whose index entry is not HEAD's, with its `MODE HASH STAGE` entries; none for a staged deletion. */
  staged: [file: string, entries: string[]][]
  /** The operation's files by name, one character to a byte. */
  operationFiles?: Record<string, string>
}

export interface GitChange {
  before: GitState
  after: GitState
}

export const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

export function positionOf({head, branch, operation}: GitPosition): GitPosition {
  return {head, branch, operation}
}

/** One work tree's git folder. */
export class Repository {
  readonly folder: string
  private readonly common: string
  private index: {stamp: string; staged: GitState['staged']} | undefined

  constructor(
    readonly root: string,
    private readonly env: Env,
  ) {
    this.folder = gitFolderOf(root)
    this.common = path.resolve(this.folder, readGitFile(path.join(this.folder, 'commondir')).trim())
  }

  /** The repository's hooks stay out of it, since the agent may have written them. */
  run(args: readonly string[], input?: string): Promise<string> {
    const config = {GIT_CONFIG_PARAMETERS: "'core.hooksPath=/dev/null' 'core.fsmonitor=false' 'core.quotePath=true'"}
    const inherited = this.env.GIT_CONFIG_PARAMETERS
    if (inherited) config.GIT_CONFIG_PARAMETERS = `${inherited} ${config.GIT_CONFIG_PARAMETERS}`
    const env = {...this.env, ...config}
    return git(args, {cwd: this.root, env, input, timeoutMs: GIT_TIMEOUT_MS, maxBytes: MAX_GIT_OUTPUT})
  }

  async lines(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split('\n').filter(Boolean)
  }

  /** For a question that git answers with its exit code. */
  succeeds(args: readonly string[]): Promise<boolean> {
    return this.run(args).then(
      () => true,
      () => false,
    )
  }

  async commitOf(name: string): Promise<string | undefined> {
    return this.run(['rev-parse', '--verify', '-q', `${name}^{commit}`]).catch(() => undefined)
  }

  async position(): Promise<GitPosition> {
    const operation = operationIn(this.folder)
    if (this.hasReftable) {
      const branch = await this.run(['symbolic-ref', '-q', '--short', 'HEAD']).catch(() => undefined)
      return {head: await this.commitOf('HEAD'), branch, operation}
    }
    const text = readGitFile(path.join(this.folder, 'HEAD')).trim()
    const branch = /^ref: refs\/heads\/(.+)/.exec(text)?.[1]
    return {head: (branch === undefined ? text : this.tipOf(branch)) || undefined, branch, operation}
  }

  async state(): Promise<GitState> {
    const position = await this.position()
    const operationFiles = position.operation ? this.operationFiles() : undefined
    return {...position, stash: await this.stash(), staged: await this.staged(position.head), operationFiles}
  }

  /**
   * Where the index differs from a commit, as `[path, the commit's entry, the index's entry]`. Paths stay as git quotes
   * them, so that any name survives.
   */
  async indexAgainst(head: string | undefined): Promise<[string, string, string][]> {
    const tree = head ?? (await this.run(['hash-object', '-t', 'tree', '--stdin'], ''))
    const flags = ['--cached', '--raw', '--no-renames', '--ita-invisible-in-index', '--ignore-submodules=none']
    return (await this.lines(['diff-index', ...flags, tree, '--'])).map((line) => {
      const [, oldMode, mode, oldHash, hash, status, file = ''] =
        /^:(\d+) (\d+) (\w+) (\w+) (\w+)\t(.*)/.exec(line) ?? []
      return [file, `${oldMode} ${oldHash} 0`, status === 'U' ? 'unmerged' : `${mode} ${hash} 0`]
    })
  }

  private get hasReftable(): boolean {
    return fs.existsSync(path.join(this.common, 'reftable'))
  }

  private tipOf(branch: string): string | undefined {
    const name = `refs/heads/${branch}`
    const packed = (): string[] => readGitFile(path.join(this.common, 'packed-refs')).split('\n')
    const line =
      readGitFile(path.join(this.common, name)).trim() || packed().find((entry) => entry.endsWith(` ${name}`))
    return line?.split(' ')[0]
  }

  private async stash(): Promise<StashEntry[]> {
    const lines = this.hasReftable
      ? (await this.lines(['stash', 'list', '--format=- %H %x09%gs'])).reverse()
      : readGitFile(path.join(this.common, 'logs/refs/stash')).split('\n')
    return lines.flatMap((line) => {
      const [, commit, message = ''] = /^\S+ (\w+) [^\t]*\t?(.*)/.exec(line) ?? []
      return commit ? [{commit, message}] : []
    })
  }

  private async staged(head: string | undefined): Promise<GitState['staged']> {
    const stats = statOf(path.join(this.folder, 'index'))
    const stamp = `${head} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`
    if (this.index?.stamp === stamp) return this.index.staged
    const differences = await this.indexAgainst(head)
    const staged = new Map(differences.map(([file, , entry]) => [file, /^(0|unmerged)/.test(entry) ? [] : [entry]]))
    if (differences.some(([, , entry]) => entry === 'unmerged'))
      for (const line of await this.lines(['ls-files', '--unmerged'])) {
        const [entry = '', file = ''] = line.split('\t')
        staged.get(file)?.push(entry)
      }
    this.index = {stamp, staged: [...staged]}
    return this.index.staged
  }

  private operationFiles(): Record<string, string> | undefined {
    const names = listFolder(this.folder)
      .filter(({name}) => OPERATION_FILES.test(name))
      .flatMap((entry) =>
        entry.isDirectory()
          ? listFolder(path.join(this.folder, entry.name)).map(({name}) => `${entry.name}/${name}`)
          : entry.name,
      )
      .sort()
    const bytes = names.reduce((sum, name) => sum + (statOf(path.join(this.folder, name))?.size ?? 0), 0)
    if (bytes > MAX_OPERATION_BYTES) return undefined
    return Object.fromEntries(names.map((name) => [name, readGitFile(path.join(this.folder, name), 'latin1')]))
  }
}
