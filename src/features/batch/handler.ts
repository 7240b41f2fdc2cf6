import path from 'node:path'
import {parseDuration} from '../../core/duration.js'
import type {Channel} from '../../core/events.js'
import {printable} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Call} from '../../engine/commands/index.js'
import {resolveLinks} from '../../platform/files.js'
import {folderKey, resolveTyped} from '../../platform/paths.js'
import {refuseInConversation, type Series, seriesOf, timeoutOf, warningOnce} from '../jobs/index.js'
import {baseCommit, repositoryAround} from '../worktrees/index.js'
import {describeCounts, describeResult, runBatch} from './batch.js'
import {Delivery} from './delivery.js'
import {type BatchFlags, DEFAULT_JOBS, SLASH_FLAGS} from './flags.js'
import {Ledger, lineFor, type TaskResult} from './ledger.js'
import {patchName} from './patches.js'
import {resultsName} from './shards.js'
import {runTask} from './task-run.js'
import {readTasks, shardOf} from './tasks.js'

type BatchCall = Call<BatchFlags, {tasks: string}>

async function runBatchFile(
  {args: {tasks: typed}, flags, openProject}: BatchCall,
  series: Series,
  {channel, onResult}: {channel: Channel; onResult(result: TaskResult): void},
): Promise<{isError: boolean; summary: string}> {
  const {setup, run} = series
  const {host} = setup
  const {budget} = series.shared
  const {cwd} = openProject(run).workspace
  const file = resolveLinks(resolveTyped(typed, cwd, host.places.home))
  const tasks = shardOf(readTasks(file), flags.shard)
  const typedTimeout = flags['task-timeout']
  const timeoutMs = typedTimeout === undefined ? undefined : parseDuration(typedTimeout, '--task-timeout')
  const limits = {timeoutMs, budgetUsd: flags['task-budget-usd']}
  const root = repositoryAround(cwd)
  await baseCommit(host, root)
  const pathOf = (typed: string | undefined): string | undefined => typed && resolveTyped(typed, cwd, host.places.home)
  const patches = pathOf(flags.patches)
  if (patches) for (const {id} of tasks) patchName(id)
  const shard = flags.shard?.match(/\d+/g) ?? []
  const kept = path.join(
    host.places.ccHome,
    'batches',
    folderKey(cwd),
    `${[folderKey(file), ...shard].join('-')}.jsonl`,
  )
  // "cc batch merge" reads every task's status and cost beside the patches.
  const beside = patches && path.join(patches, resultsName(shard))
  const ledger = new Ledger(pathOf(flags.results) ?? beside ?? kept)
  let copy: Ledger | undefined
  const spentBefore = budget.costUsd
  const prepared = {...series, run: {...run, setupCommand: flags.setup}}
  try {
    if (beside && beside !== ledger.file) copy = new Ledger(beside)
    // So that the merge can name the tasks of a runner that died.
    const pending = {is_error: true, result: 'Its batch ended before it had a result.'}
    for (const task of beside ? tasks : [])
      if (!ledger.earlierSuccess(task)) (copy ?? ledger).add(lineFor(task, 'not_run', pending))
    const counts = await runBatch(
      {
        tasks,
        jobs: flags.jobs ?? DEFAULT_JOBS,
        again: flags.again === true,
        verify: series.conditions.verify?.command,
        ledger,
        budget,
        delivery: new Delivery({host, root, commit: flags.commit === true, patches}),
        onResult(result) {
          if (copy) copy.add(result)
          else if (beside && result.status === 'not_run') ledger.add(result)
          onResult(result)
        },
        runTask: (task, inner) => runTask(task, prepared, limits, inner),
      },
      channel,
    )
    const cost = formatUsd(budget.costUsd - spentBefore) + (budget.unpricedModels.size > 0 ? ' and unpriced usage' : '')
    const summary = `${describeCounts(counts)}; ${cost}. The results are in ${ledger.file}`
    return {isError: counts.failed + counts.not_run > 0, summary}
  } finally {
    ledger.close()
    copy?.close()
  }
}

export async function runBatchCommand(call: BatchCall): Promise<number> {
  const {flags, conversation} = call
  if (conversation) refuseInConversation(flags, SLASH_FLAGS)
  const series = await seriesOf(call)
  const shell = await call.shellSide?.({timeoutMs: timeoutOf(flags), level: 'essential'})
  const channel = warningOnce((shell ?? call).channel)
  const onResult = (result: TaskResult): void => {
    const text = flags.json ? JSON.stringify(result) : printable(describeResult(result))
    if (shell) shell.print(text)
    // A slash command's log is shown only at its end, and a person is watching.
    else if (conversation?.options.interactive) channel.emit({type: 'notice', text})
    else call.log(text)
  }
  const {isError, summary} = await runBatchFile(call, series, {channel, onResult}).finally(shell?.clearProgress)
  const say = shell?.say ?? call.log
  say(summary)
  return shell?.exitCode(Number(isError)) ?? Number(isError)
}
