import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {formatTable} from '../../core/table.js'
import {plural} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {inMainWorkTree} from '../../platform/git.js'
import {isInside} from '../../platform/paths.js'
import {workIn} from './work.js'
import {holdWorktree, listWorktrees, removeWorktree, repositoryAround, type Worktree} from './worktree.js'

const NONE = 'cc has made no worktree of this repository.'

function worktreesAround(host: Host, cwd: string): Promise<Worktree[]> {
  const root = repositoryAround(cwd)
  return listWorktrees(host, inMainWorkTree(root, root))
}

/** One that cannot be examined may hold anything. */
const holdings = (host: Host, worktree: Worktree): Promise<string[]> =>
  workIn(host, worktree).catch((error: unknown) => [`unknown work (${messageOf(error)})`])

export async function list({host, openProject, flags, report}: Call<{json?: boolean}>): Promise<void> {
  const rows: {path: string; branch: string; holds: string[]}[] = []
  for (const worktree of await worktreesAround(host, openProject().workspace.cwd))
    rows.push({path: worktree.path, branch: worktree.branch, holds: await holdings(host, worktree)})
  const table = rows.map(({path, branch, holds}) => [branch, path, holds.join('; ') || 'nothing unmerged'])
  report(flags.json, rows, () => formatTable(table) || NONE)
}

export async function prune(call: Call<{force?: boolean; 'dry-run'?: boolean; json?: boolean}>): Promise<void> {
  const {host, flags} = call
  const {cwd} = call.openProject().workspace
  /** Resolves with the reason to keep it, if there is one. */
  const pruneOne = async (worktree: Worktree): Promise<string | undefined> => {
    if (isInside(worktree.path, cwd)) return 'You are in it.'
    const hold = holdWorktree(worktree)
    try {
      const work = flags.force ? [] : await holdings(host, worktree)
      if (work.length > 0) return `It has ${work.join(' and ')}. Merge that, or add --force to lose it.`
      if (!flags['dry-run']) await removeWorktree(host, worktree)
      return undefined
    } finally {
      hold.release()
    }
  }
  const outcomes: {path: string; branch: string; reason: string | undefined}[] = []
  for (const worktree of await worktreesAround(host, cwd))
    outcomes.push({path: worktree.path, branch: worktree.branch, reason: await pruneOne(worktree).catch(messageOf)})
  const [removed, kept] = [outcomes.filter(({reason}) => !reason), outcomes.filter(({reason}) => reason)]
  call.report(flags.json, {dry_run: flags['dry-run'] === true, removed, kept}, () =>
    [
      outcomes.length > 0
        ? `${flags['dry-run'] ? 'Would remove' : 'Removed'} ${plural(removed.length, 'worktree')}.`
        : NONE,
      ...removed.map(({path}) => `  ${path}`),
      ...kept.map(({path, reason}) => `Kept ${path}. ${reason}`),
    ].join('\n'),
  )
}
