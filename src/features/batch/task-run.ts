import {formatDuration} from '../../core/duration.js'
import {type Channel, failedOutcome, Halt} from '../../core/events.js'
import {DEFAULT_VERIFY_ATTEMPTS, type RunResult, runSeparately, type Series, Tally} from '../jobs/index.js'
import type {Task} from './tasks.js'

export interface TaskLimits {
  timeoutMs: number | undefined
  budgetUsd: number | undefined
}

/** Runs one task in a fresh worktree, under its own limits and the batch's. */
export async function runTask(task: Task, series: Series, limits: TaskLimits, channel: Channel): Promise<RunResult> {
  const {run, conditions, shared} = series
  const {timeoutMs, budgetUsd} = limits
  const clock = new AbortController()
  const expire = (ms: number): void =>
    clock.abort(new Halt('timeout', `Stopped at the task's time limit of ${formatDuration(ms)}. Raise --task-timeout.`))
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs, timeoutMs)
  const attempts = conditions.verify?.attempts ?? DEFAULT_VERIFY_ATTEMPTS
  const verify = task.verify === undefined ? conditions.verify : {command: task.verify, attempts}
  const options = {
    ...series,
    run: {...run, maxBudgetUsd: budgetUsd ?? run.maxBudgetUsd},
    // Each task opens the provider itself, so that each plays a --fake script from its start.
    shared: {budget: shared.budget, models: run.record === undefined ? undefined : shared.models},
    worktree: task.id,
    conditions: {...conditions, verify, reportChanges: true},
  }
  const signal = AbortSignal.any([channel.signal, clock.signal])
  const result = await runSeparately(options, {typed: task.prompt}, {...channel, signal})
    .catch((error: unknown) => new Tally().result(failedOutcome(error, signal), null))
    .finally(() => clearTimeout(timer))
  if (budgetUsd === undefined || !result.is_error || shared.budget.isSpent) return result
  const message = result.result.replaceAll('--max-budget-usd', '--task-budget-usd')
  return {...result, result: message, errors: [message]}
}
