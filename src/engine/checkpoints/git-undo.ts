// Puts back what calls did to HEAD, the index, the stash and an operation in progress, wherever that loses nothing.
import fs from 'node:fs'
import path from 'node:path'
import {messageOf} from '../../core/errors.js'
import {shellQuote} from '../../core/text.js'
import {listFolder} from '../../platform/files.js'
import {type GitChange, type GitPosition, type GitState, isEqual, OPERATION_FILES, Repository} from './git-state.js'
import {undoIndex} from './git-undo-index.js'
import {undoStash} from './git-undo-stash.js'
import type {Store} from './store.js'

const REFLOG = ['-m', 'cc: undo']

const short = (commit: string | undefined): string => commit?.slice(0, 10) ?? 'no commit'
const placeOf = ({branch, head}: GitPosition): string => (branch ? `branch ${branch}` : `commit ${short(head)}`)

function switchCommand({branch, head}: GitPosition): string {
  return branch ? `git switch ${shellQuote(branch)}` : `git switch --detach ${short(head)}`
}

export function repositoryOf({project}: Store): Repository | undefined {
  const {gitRoot} = project.workspace
  return gitRoot === undefined ? undefined : new Repository(gitRoot, project.host.env)
}

/** For a restore, which leaves git alone: how it differs from what the checkpoint noted. */
export function gitDifferences(then: GitPosition, now: GitPosition): string[] {
  const lines: string[] = []
  if (now.operation && now.operation !== then.operation)
    lines.push(`A ${now.operation} is in progress that was not then. To forget it: ${quitCommand(now.operation)}`)
  if (now.branch !== then.branch || (!now.branch && now.head !== then.head))
    lines.push(`HEAD is on ${placeOf(now)}, and was on ${placeOf(then)}. To move it alone: ${moveCommand(then)}`)
  else if (now.head !== then.head && then.head)
    lines.push(`Branch ${now.branch} is at ${short(now.head)}. To take it back: git reset ${short(then.head)}`)
  return lines
}

function quitCommand(operation: string): string {
  return operation === 'bisect' ? 'git bisect reset HEAD' : `git ${operation} --quit`
}

/** Moves HEAD and the index, and no file. */
function moveCommand({branch, head}: GitPosition): string {
  const move = branch ? `symbolic-ref HEAD ${shellQuote(`refs/heads/${branch}`)}` : `update-ref --no-deref HEAD ${head}`
  return `git ${move} && git reset`
}

class HeadUndo {
  constructor(
    private readonly repository: Repository,
    /** From before the first call that moved HEAD to after the last. */
    private readonly span: GitChange,
    private readonly now: GitState,
    private readonly lines: string[],
  ) {}

  /** False if HEAD stays somewhere that the earlier index does not fit. */
  async run(): Promise<boolean> {
    const {now, lines} = this
    const {before, after} = this.span
    const isBack = now.branch === before.branch && (now.branch !== undefined || now.head === before.head)
    if (now.operation && !isEqual(now.operationFiles, after.operationFiles) && now.operation !== before.operation) {
      lines.push(
        `HEAD and the index are left, since a ${now.operation} has been started or continued since. HEAD was on ${placeOf(before)}. To go back: ${quitCommand(now.operation)} && ${moveCommand(before)}`,
      )
      return false
    }
    if (!isBack && now.branch !== after.branch) {
      lines.push(
        `HEAD has been moved to ${placeOf(now)} since, and stays there. The reverted files are those of ${placeOf(before)}. To go there: ${moveCommand(before)}`,
      )
      return false
    }
    if (await this.wasConcluded()) {
      lines.push(
        `The ${before.operation} that was in progress has been finished, and its commits stay, but the files are as they were in the middle of it. To have the finished ones, /redo or restore the safety checkpoint; to go back to the commit before: ${switchCommand(before)} && git reset ${short(before.head)}`,
      )
      return false
    }
    if (!isBack && !(await this.switchBack())) return false
    await this.resetTip()
    this.resetOperation()
    return true
  }

  /** An operation that was aborted can be taken up again. One that has moved its branch on cannot. */
  private async wasConcluded(): Promise<boolean> {
    const {before} = this.span
    if (!before.operation || this.now.operation || before.operation === 'bisect') return false
    const file = (name: string): string | undefined =>
      (before.operationFiles?.[`rebase-merge/${name}`] ?? before.operationFiles?.[`rebase-apply/${name}`])?.trim()
    const rebased = file('head-name')
    const tip = rebased?.startsWith('refs/') ? await this.repository.commitOf(rebased) : this.now.head
    const start = file('orig-head') ?? before.head
    return tip !== start && !(await this.isAncestor(tip, start))
  }

  private async switchBack(): Promise<boolean> {
    const {repository, now, lines} = this
    const {before} = this.span
    const isLoose =
      !now.branch && (await repository.lines(['for-each-ref', '--count=1', '--contains', 'HEAD'])).length === 0
    if (
      isLoose &&
      !before.branch &&
      !before.operation &&
      !now.operation &&
      (await this.isAncestor(before.head, now.head))
    ) {
      lines.push(`The new commits stay on the detached HEAD. To take it back: git reset ${short(before.head)}`)
      return true
    }
    const ref = `refs/heads/${before.branch}`
    if (before.branch && (await repository.lines(['worktree', 'list', '--porcelain'])).includes(`branch ${ref}`)) {
      lines.push(
        `HEAD stays on ${placeOf(now)}, because another worktree has ${placeOf(before)} now. Free it, then: ${moveCommand(before)}`,
      )
      return false
    }
    if (isLoose) {
      const keeper = `cc-undone/${short(now.head)}`
      await repository.run(['update-ref', ...REFLOG, `refs/heads/${keeper}`, 'HEAD'])
      lines.push(`The commits made on a detached HEAD are kept on branch ${keeper}.`)
    }
    if (before.branch && before.head && !(await repository.commitOf(ref)))
      await repository.run(['update-ref', ...REFLOG, ref, before.head, ''])
    // "git status" and "git switch -" read this form of message.
    const reflog = ['-m', `checkout: moving from ${now.branch ?? now.head} to ${before.branch ?? before.head}`]
    await repository.run(
      before.branch
        ? ['symbolic-ref', ...reflog, 'HEAD', ref]
        : ['update-ref', ...reflog, '--no-deref', 'HEAD', before.head ?? ''],
    )
    lines.push(`Back on ${placeOf(before)}, from ${placeOf(now)}.`)
    return true
  }

  /** A branch that lost commits gets them back. One that gained any stays where it is. */
  private async resetTip(): Promise<void> {
    const {branch, head} = this.span.before
    const {head: tip} = await this.repository.position()
    if (!branch || !head || !tip || tip === head) return
    if (await this.isAncestor(tip, head)) {
      await this.repository.run(['update-ref', ...REFLOG, `refs/heads/${branch}`, head, tip])
      this.lines.push(`Branch ${branch} is back at ${short(head)}, from ${short(tip)}.`)
    } else
      this.lines.push(
        `Branch ${branch} stays at ${short(tip)}, and was at ${short(head)}. To take it back and keep the files: git reset ${short(head)}`,
      )
  }

  private resetOperation(): void {
    const {now, lines} = this
    const {before} = this.span
    const {folder} = this.repository
    if (now.operation === before.operation && isEqual(now.operationFiles, before.operationFiles)) return
    if (before.operation && !before.operationFiles) {
      lines.push(`The ${before.operation} that was in progress was too large to note. Start it again.`)
      return
    }
    const isOwn = (name: string): boolean => OPERATION_FILES.test(name.split('/')[0] ?? '') && !name.includes('..')
    for (const {name} of listFolder(folder)) if (isOwn(name)) fs.rmSync(path.join(folder, name), {recursive: true})
    for (const [name, text] of Object.entries(before.operationFiles ?? {}).filter(([name]) => isOwn(name))) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), {recursive: true})
      fs.writeFileSync(path.join(folder, name), text, 'latin1')
    }
    lines.push(
      before.operation
        ? `The ${before.operation} is in progress again, where it stood.`
        : `The ${now.operation} that was left in progress has been ended.`,
    )
  }

  private async isAncestor(older: string | undefined, newer: string | undefined): Promise<boolean> {
    return !!older && !!newer && this.repository.succeeds(['merge-base', '--is-ancestor', older, newer])
  }
}

/** From the last time that somebody else changed the branch, so that their switch is not undone. */
function spanOf(changes: readonly GitChange[]): GitChange | undefined {
  const headOf = ({head, branch, operation, operationFiles}: GitState): unknown => [
    head,
    branch,
    operation,
    operationFiles,
  ]
  const moves = changes.filter(({before, after}) => !isEqual(headOf(before), headOf(after)))
  const first = moves.findLast(({before}, index) => index === 0 || before.branch !== moves[index - 1]?.after.branch)
  const last = moves.at(-1)
  return first && last && {before: first.before, after: last.after}
}

/**
 * Says what it put back and what still differs, and never rejects. `filesAreBack` is false if some file did not come
 * back, in which case a stash may hold its only copy.
 */
export async function undoGit(
  repository: Repository,
  changes: readonly GitChange[],
  filesAreBack: boolean,
): Promise<string[]> {
  const lines: string[] = []
  const first = changes[0]?.before
  if (!first) return lines
  try {
    const now = await repository.state()
    const span = spanOf(changes)
    await undoStash(repository, changes, {now, filesAreBack, lines})
    if (!span || (await new HeadUndo(repository, span, now, lines).run()))
      await undoIndex(repository, changes, {now, lines})
  } catch (error) {
    const now = await repository.position().catch(() => first)
    lines.push(
      `Git could not be put back: ${messageOf(error).split('\n')[0]}`,
      ...gitDifferences(first, now),
      'The index may not be as it was. "git status" shows it, and "git reset" unstages everything.',
    )
  }
  return lines
}
