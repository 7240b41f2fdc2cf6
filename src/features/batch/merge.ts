import {messageOf, UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {oneLine} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Call} from '../../engine/commands/index.js'
import {resolveTyped} from '../../platform/paths.js'
import {runUserCommand} from '../shell/index.js'
import {baseCommit, repositoryAround} from '../worktrees/index.js'
import {commitOnHead, gitIn} from './commits.js'
import {isDone} from './ledger.js'
import {subjectOfPatch} from './patches.js'
import {readShards, type Shards} from './shards.js'

interface Checkout {
  root: string
  cwd: string
  env: Env
  verify: string | undefined
  signal: AbortSignal | undefined
}

interface MergeReport {
  /** `commit` is null when the branch had the change already. */
  merged: {id: string; commit: string | null}[]
  rejected: {id: string; reason: string}[]
  /** Tasks that left no patch. */
  failed: {id: string; reason: string}[]
  unchanged: {id: string}[]
  missing_shards: string[]
  total_cost_usd: number | null
}

/** Resolves with the patch's commit. Rejects with the checkout as it was. */
async function mergePatch(file: string, {root, cwd, env, verify, signal}: Checkout): Promise<string | null> {
  signal?.throwIfAborted()
  const git = gitIn(root, env)
  const apply = (...flags: string[]): Promise<string | undefined> =>
    commitOnHead({cwd: root, env}, `${subjectOfPatch(file)}\n`, (scratch) =>
      scratch(['apply', '--cached', ...flags, '--whitespace=nowarn', file]),
    )
  const commit = await apply('--3way').catch((error: unknown) =>
    // Git cannot apply a patch that adds or deletes a file twice, but it can tell that the branch has it.
    apply('--reverse', '--check').catch(() => {
      throw new Error(`It does not apply. ${messageOf(error)}`)
    }),
  )
  if (commit === undefined) return null
  await git(['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', '--no-autostash', commit])
  const failure = verify && (await runUserCommand(verify, {cwd, env, signal}).catch(messageOf))
  if (!failure) return commit
  // The check may have rewritten the patch's files. Only those are put back: any other edit may be the user's.
  const written = await git(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=d', `${commit}^`, commit])
  await git(['checkout-index', '--force', '-u', '-z', '--stdin'], written)
  await git(['reset', '--quiet', '--keep', `${commit}^`])
  throw new Error(signal?.aborted ? failure : `It does not pass. ${failure}`)
}

async function mergeAll(
  {patches, results, missing, costUsd}: Shards,
  checkout: Checkout,
  progress: (text: string) => void,
): Promise<MergeReport> {
  const report: MergeReport = {
    merged: [],
    rejected: [],
    failed: [],
    unchanged: [],
    missing_shards: missing,
    total_cost_usd: costUsd,
  }
  for (const [id, [file = '', ...others]] of patches) {
    progress(`merging ${id}`)
    const result = results.get(id)
    try {
      if (others.length > 0) throw new Error(`It has patches that differ: ${[file, ...others].join(', ')}`)
      if (result?.status === 'failed') throw new Error(`Its last run failed: ${result.result}`)
      if (result?.status === 'not_run') throw new Error(`Its patch is not from its last run. ${result.result}`)
      report.merged.push({id, commit: await mergePatch(file, checkout)})
    } catch (error) {
      report.rejected.push({id, reason: messageOf(error)})
    }
  }
  for (const [id, result] of results)
    if (patches.has(id)) continue
    else if (!isDone(result)) report.failed.push({id, reason: result.result ?? result.status})
    else if (result.patch) report.rejected.push({id, reason: 'It was done, but its patch is missing.'})
    else report.unchanged.push({id})
  return report
}

function describe({merged, rejected, failed, unchanged, missing_shards, total_cost_usd: cost}: MergeReport): string {
  const line = (status: string, id: string, detail: string): string =>
    `${status.padEnd(9)} ${oneLine(id, 40)}: ${oneLine(detail, 300)}`
  const counts = `${merged.length} merged, ${rejected.length} rejected, ${failed.length} failed, ${unchanged.length} unchanged`
  return [
    ...merged.map(({id, commit}) => line('merged', id, commit?.slice(0, 12) ?? 'already on this branch')),
    ...rejected.map(({id, reason}) => line('rejected', id, reason)),
    ...failed.map(({id, reason}) => line('failed', id, reason)),
    ...unchanged.map(({id}) => line('unchanged', id, 'nothing to merge')),
    ...missing_shards.map((shard) => line('missing', `shard ${shard}`, 'none of its results are in these folders')),
    `${counts}. The tasks cost ${cost === null ? 'an unknown amount, as a model has no price' : formatUsd(cost)}.`,
  ].join('\n')
}

export async function mergeShards(call: Call<{verify?: string; json?: boolean}>): Promise<number> {
  const {host, flags, positionals} = call
  const {workspace, env} = call.openProject()
  const {cwd} = workspace
  const {verify} = flags
  if (verify?.trim() === '') throw new UsageError('--verify is empty, so it would check nothing. Give it a command.')
  const shards = readShards(positionals.map((typed) => resolveTyped(typed, cwd, host.places.home)))
  const root = repositoryAround(cwd)
  await baseCommit(host, root)
  const uncommitted = (): Promise<string> => gitIn(root, env)(['status', '--porcelain', '--untracked-files=no'])
  if (await uncommitted())
    throw new UsageError('The checkout has uncommitted changes, which would count in the check. Commit or stash them.')
  if (verify === undefined) call.warn('There is no --verify, so every patch that applies is kept unchecked.')
  const shell = await call.shellSide?.({timeoutMs: undefined, level: 'essential'})
  const {signal, emit} = (shell ?? call).channel
  const report = await mergeAll(shards, {root, cwd, env, verify, signal}, (text) => emit({type: 'progress', text}))
  shell?.clearProgress()
  if (await uncommitted())
    call.warn('Tracked files changed while the checks ran, and the commits do not hold that. See "git status".')
  call.report(flags.json, report, () => describe(report))
  const code = Number(report.rejected.length > 0)
  return shell?.exitCode(code) ?? code
}
