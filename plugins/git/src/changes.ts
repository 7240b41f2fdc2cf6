import fs from 'node:fs'
import path from 'node:path'
import type {Conversation} from 'cc-agent/plugin'
import {MAX_OUTPUT_BYTES, type ProgramFailure, runProgram} from './program.js'

const MAX_DIFF_CHARACTERS = 100_000
const MAX_FILES = 200
/** No program that the repository's config names is run. */
const GIT = ['-c', 'core.quotePath=false', '-c', 'core.fsmonitor=false', '--no-optional-locks', '--literal-pathspecs']
/** The same form whatever the user's config says. */
export const DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--submodule=short',
]

export interface Change {
  /** From the top of the repository. */
  file: string
  untracked: boolean
}

export class Repository {
  private constructor(
    public root: string,
    private readonly cc: Conversation | undefined,
  ) {}

  static async open(cc: Conversation | undefined): Promise<Repository> {
    const repository = new Repository(cc?.cwd ?? process.cwd(), cc)
    repository.root = (await repository.git(['rev-parse', '--show-toplevel'])).replace(/\n$/, '')
    return repository
  }

  /** Exit status 1 is how `diff --no-index` and `rev-parse -q` answer, not a failure. */
  async git(args: string[]): Promise<string> {
    try {
      return await runProgram('git', [...GIT, ...args], {cwd: this.root, cc: this.cc})
    } catch (error) {
      const {code, stdout = '', stderr, message} = error as ProgramFailure
      if (code === 1) return stdout
      if (code === 'ENOENT') throw new Error('git is not installed. Install it, and try again.')
      if (/not a git repository/.test(stderr ?? '')) throw new Error(`${this.root} is not in a git repository.`)
      throw new Error(stderr?.trim() || message)
    }
  }

  async hasCommits(): Promise<boolean> {
    return (await this.git(['rev-parse', '-q', '--verify', 'HEAD'])) !== ''
  }

  async emptyTree(): Promise<string> {
    return (await this.git(['hash-object', '-t', 'tree', '/dev/null'])).trim()
  }

  /** The files that differ from the last commit, and a way to get each one's patch. */
  async changes(staged: boolean): Promise<{changes: Change[]; patchOf(change: Change): Promise<string>}> {
    const base = (await this.hasCommits()) ? 'HEAD' : await this.emptyTree()
    const range = [...DIFF, ...(staged ? ['--cached'] : []), base]
    const listed = async (args: string[], untracked: boolean): Promise<Change[]> =>
      (await this.git(args)).split('\0').flatMap((file) => (file ? [{file, untracked}] : []))
    return {
      changes: [
        ...(await listed([...range, '--name-only', '-z', '--'], false)),
        ...(staged ? [] : await listed(['ls-files', '-z', '--others', '--exclude-standard'], true)),
      ],
      patchOf: ({file, untracked}) =>
        this.git(untracked ? [...DIFF, '--no-index', '--', '/dev/null', file] : [...range, '--', file]),
    }
  }

  /** Empty when nothing has changed. For the model, it holds only the files that the read rules allow. */
  async diff({staged = false, forModel = true} = {}): Promise<string> {
    const {changes, patchOf} = await this.changes(staged)
    const left: string[] = []
    let text = ''
    for (const [index, change] of changes.entries()) {
      const file = path.join(this.root, change.file)
      // Outside a conversation there are no rules to ask, and a new file may be anything.
      const readable = !forModel || (this.cc ? this.cc.mayRead(file) : !change.untracked)
      const isHuge = (fs.lstatSync(file, {throwIfNoEntry: false})?.size ?? 0) > MAX_OUTPUT_BYTES / 4
      const patch = readable && !isHuge && index < MAX_FILES ? await patchOf(change) : ''
      if (patch !== '' && (!forModel || text.length + patch.length <= MAX_DIFF_CHARACTERS)) text += patch
      else left.push(`${change.file}${readable ? '' : this.cc ? ' (kept from you by the read rules)' : ' (new)'}`)
    }
    const more = left.length > MAX_FILES ? [`and ${left.length - MAX_FILES} more`] : []
    const named = left.length > 0 ? ['Also changed, but not shown:', ...left.slice(0, MAX_FILES), ...more] : []
    return [text.replace(/\n$/, ''), named.join('\n  ')].filter(Boolean).join('\n\n')
  }
}
