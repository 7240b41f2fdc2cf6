import fs from 'node:fs'
import path from 'node:path'
import {CcError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {changesIn, isUnchanged, startOf, type Worktree} from '../worktrees/index.js'
import {commitOnHead, gitIn} from './commits.js'
import type {Delivered, TaskResult} from './ledger.js'
import {patchName, subjectOf, writePatch} from './patches.js'
import type {Task} from './tasks.js'

export interface DeliveryOptions {
  host: Host
  root: string
  commit: boolean
  /** The folder for patches. */
  patches: string | undefined
}

/** Turns a done task's work into a commit or a patch, and knows whether that work still exists. */
export class Delivery {
  constructor(private readonly options: DeliveryOptions) {}

  async deliver(task: Task, kept: TaskResult['worktree']): Promise<Delivered> {
    const {host, root, commit, patches} = this.options
    if (!kept || !(commit || patches)) return {}
    const worktree: Worktree = {root, ...kept}
    const git = gitIn(kept.path, host.env)
    const start = await startOf(worktree, host.env)
    const {files, repositories} = await changesIn(worktree, start, host.env)
    if (repositories.length > 0)
      throw new CcError(
        `The task changed ${repositories.join(', ')}, which is a repository of its own, so no commit or patch here can hold it. The work is in ${kept.path}.`,
      )
    const message = `${subjectOf(task)}\n\n${task.prompt}\n`
    const made = await commitOnHead({cwd: kept.path, env: host.env}, message, (scratch) =>
      scratch(
        ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
        files.map((file) => `${file}\0`).join(''),
      ),
    )
    const tip = made ?? (await git(['rev-parse', 'HEAD']))
    if (tip === start.base) return {}
    if (commit) {
      // The task may have left the worktree on another branch, which stays where it is.
      await git(['update-ref', `refs/heads/${kept.branch}`, tip])
      await git(['symbolic-ref', 'HEAD', `refs/heads/${kept.branch}`])
      await git(['reset', '--quiet'])
    }
    return {base: start.base, commit: commit ? tip : undefined, patch: await this.patch(task, [start.base, tip])}
  }

  /** An earlier run's result, with whatever this run asks for besides. Undefined if its work exists nowhere now. */
  async recover(task: Task, earlier: TaskResult): Promise<TaskResult | undefined> {
    const {host, root, patches} = this.options
    const {worktree, base, commit, patch} = earlier
    if (!worktree) return earlier
    if (fs.existsSync(worktree.path) && !(await isUnchanged(host, {root, ...worktree})))
      return {...earlier, ...(await this.deliver(task, worktree))}
    const holders = commit && (await gitIn(root, host.env)(['for-each-ref', '--contains', commit]).catch(() => ''))
    if (base && commit && holders) return {...earlier, patch: await this.patch(task, [base, commit])}
    const file = patches ? path.join(patches, patchName(task.id)) : patch
    return patch && file && fs.existsSync(file) ? {...earlier, patch: file} : undefined
  }

  /** An earlier run's patch must not be taken for this one's. */
  discard({id}: Task): void {
    if (this.options.patches) fs.rmSync(path.join(this.options.patches, patchName(id)), {force: true})
  }

  private async patch(task: Task, range: [string, string]): Promise<string | undefined> {
    const {host, root, patches} = this.options
    if (!patches) return undefined
    const file = path.join(patches, patchName(task.id))
    return (await writePatch(gitIn(root, host.env), range, subjectOf(task), file)) ? file : undefined
  }
}
