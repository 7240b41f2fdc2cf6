import path from 'node:path'
import type {Channel} from '../../core/events.js'
import {printable} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Call} from '../../engine/commands/index.js'
import {resolveLinks} from '../../platform/files.js'
import {folderKey, resolveTyped} from '../../platform/paths.js'
import {
  DEFAULT_VERIFY_ATTEMPTS,
  refuseInConversation,
  runSeparately,
  type Series,
  seriesOf,
  timeoutOf,
  warningOnce,
} from '../jobs/index.js'
import {baseCommit} from '../worktrees/index.js'
import {describeCounts, describeResult, runBatch} from './batch.js'
import {type BatchFlags, DEFAULT_JOBS, SLASH_FLAGS} from './flags.js'
import {Ledger, type TaskResult} from './ledger.js'
import {readTasks, shardOf} from './tasks.js'

type BatchCall = Call<BatchFlags, {tasks: string}>

async function runBatchFile(
  {args: {tasks: typed}, flags, openProject}: BatchCall,
  series: Series,
  {channel, onResult}: {channel: Channel; onResult(result: TaskResult): void},
): Promise<{isError: boolean; summary: string}> {
  const {setup, run, conditions} = series
  const {budget} = series.shared
  const {cwd} = openProject(run).workspace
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
