import fs from 'node:fs'
import type {Host} from '../../core/host.js'
import {oneLine, plural} from '../../core/text.js'
import {git} from '../../platform/git.js'
import {changesIn, startOf} from './changes.js'
import {hasBranch, type Worktree} from './worktree.js'

/** Commits that no branch, tag or remote but ours holds, and whose change the checkout's HEAD does not have either. */
async function unmerged({env}: Host, {root}: Worktree, tips: string[], base?: string): Promise<string[]> {
  const ask = async (...args: string[]): Promise<string[]> =>
    (await git(args, {cwd: root, env})).split('\n').filter(Boolean)
  if (tips.length === 0) return []
  const elsewhere = ['--not', 'HEAD', ...(base ? [base] : []), '--exclude=cc/*', '--branches', '--tags', '--remotes']
  const left: string[] = []
  for (const commit of await ask('rev-list', ...new Set(tips), ...elsewhere)) {
    const [mark = '+'] = await ask('cherry', 'HEAD', commit, `${commit}^`).catch(() => [])
    if (mark.startsWith('+')) left.push(commit)
  }
  return left
}

/** What would be lost with a worktree and its branch, in words. Empty only when that is provably nothing. */
export async function workIn(host: Host, worktree: Worktree): Promise<string[]> {
  const {env} = host
  const branch = (await hasBranch(host, worktree)) ? [`refs/heads/${worktree.branch}`] : []
  const describe = (commits: string[]): string[] =>
    commits.length > 0 ? [`${plural(commits.length, 'unmerged commit')} (${commits[0]?.slice(0, 12)})`] : []
  if (!fs.existsSync(worktree.path)) return describe(await unmerged(host, worktree, branch))

  const start = await startOf(worktree, env)
  // Ignored files count: they may be the very thing that was asked for.
  const paths = Object.values(await changesIn(worktree, start, env)).flat()
  // The reflog also has the commits that were made on a detached HEAD and left.
  const visited = await git(['log', '-g', '--format=%H', 'HEAD'], {cwd: worktree.path, env})
  if (visited === '') return ['no reflog, so it may hold commits']
  return [
    ...(paths.length > 0 ? [`uncommitted changes (${oneLine(paths.join(', '), 60)})`] : []),
    ...describe(await unmerged(host, worktree, [...visited.split('\n'), ...branch], start.base)),
  ]
}

/** Whether the worktree is as it was made: no work, and on the commit that it began with. */
export async function isUnchanged(host: Host, worktree: Worktree): Promise<boolean> {
  const {base} = await startOf(worktree, host.env)
  const tips = await git(['rev-parse', 'HEAD', worktree.branch], {cwd: worktree.path, env: host.env})
  return tips === `${base}\n${base}` && (await workIn(host, worktree)).length === 0
}
