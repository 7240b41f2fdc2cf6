import path from 'node:path'
import {Flags, type Interfaces} from '@oclif/core'
import type {Channel} from '../core/events.js'
import {formatUsd} from '../core/usage.js'
import {openProject} from '../engine/open.js'
import {describeCounts, runBatch} from '../features/batch/batch.js'
import {Ledger, type TaskResult} from '../features/batch/ledger.js'
import {readTasks, shardOf} from '../features/batch/tasks.js'
import {runSeparately} from '../features/jobs/separate-run.js'
import {baseCommit} from '../features/worktrees/worktree.js'
import {resolveLinks} from '../platform/files.js'
import {folderKey, resolveTyped} from '../platform/paths.js'
import {DEFAULT_VERIFY_ATTEMPTS} from './job-flags.js'
import type {Series} from './series.js'

const DEFAULT_JOBS = 4
const MAX_JOBS = 64

export const batchFlags = {
  jobs: Flags.integer({
    char: 'j',
    min: 1,
    max: MAX_JOBS,
    helpValue: 'N',
    description: `Tasks at a time (default: ${DEFAULT_JOBS})`,
  }),
  shard: Flags.string({helpValue: 'I/N', description: 'Run the Ith of N shares of the tasks, for a CI matrix'}),
  results: Flags.string({
    helpValue: 'FILE',
    description: 'Where result lines are kept, and read by a rerun (default: under CC_HOME)',
  }),
  again: Flags.boolean({description: 'Run even the tasks that are done'}),
}

export async function runBatchFile(
  typed: string,
  flags: Partial<Interfaces.InferredFlags<typeof batchFlags>>,
  series: Series,
  {channel, onResult}: {channel: Channel; onResult(result: TaskResult): void},
): Promise<{isError: boolean; summary: string}> {
  const {setup, run, conditions} = series
  const {budget} = series.shared
  const {cwd} = openProject(setup, run).workspace
  const file = resolveLinks(resolveTyped(typed, cwd, setup.host.places.home))
  const tasks = shardOf(readTasks(file), flags.shard)
  await baseCommit(setup.host, cwd)
  const name = [folderKey(file), ...(flags.shard?.match(/\d+/g) ?? [])].join('-')
  const ledger = new Ledger(
    flags.results === undefined
      ? path.join(setup.host.places.ccHome, 'batches', folderKey(cwd), `${name}.jsonl`)
      : resolveTyped(flags.results, cwd, setup.host.places.home),
  )
  // Each task opens the provider itself, so that each plays a --fake script from its start.
  const shared = {budget, models: run.record === undefined ? undefined : series.shared.models}
  const attempts = conditions.verify?.attempts ?? DEFAULT_VERIFY_ATTEMPTS
  const spentBefore = budget.costUsd
  try {
    const counts = await runBatch(
      {
        tasks,
        jobs: flags.jobs ?? DEFAULT_JOBS,
        again: flags.again === true,
        ledger,
        budget,
        onResult,
        runTask({id, prompt, verify: command}, inner) {
          const verify = command === undefined ? conditions.verify : {command, attempts}
          const options = {...series, shared, worktree: id, conditions: {...conditions, verify, reportChanges: true}}
          return runSeparately(options, {typed: prompt}, inner)
        },
      },
      channel,
    )
    const cost = formatUsd(budget.costUsd - spentBefore) + (budget.unpricedModels.size > 0 ? ' and unpriced usage' : '')
    const summary = `${describeCounts(counts)}; ${cost}. The results are in ${ledger.file}`
    return {isError: counts.failed + counts.not_run > 0, summary}
  } finally {
    ledger.close()
  }
}
