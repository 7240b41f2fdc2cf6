import type {Channel} from '../../core/events.js'
import {failedOutcome} from '../../core/events.js'
import {oneLine, plural} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Budget} from '../../engine/agent/index.js'
import {type RunResult, Tally} from '../jobs/index.js'
import {type Ledger, lineFor, type TaskResult} from './ledger.js'
import type {Task} from './tasks.js'

export interface BatchParts {
  tasks: readonly Task[]
  jobs: number
  ledger: Ledger
  /** Runs even the tasks that are done. */
  again: boolean
  budget: Budget
  runTask(task: Task, channel: Channel): Promise<RunResult>
  onResult(result: TaskResult): void
}

export type BatchCounts = Record<TaskResult['status'], number>

/** The events of tasks that run side by side would be a jumble, so only what needs attention is passed on. */
function channelFor({id}: Task, outer: Channel): Channel {
  return {
    ...outer,
    emit(event) {
      const needsAttention = event.type === 'retry' || (event.type === 'tool_end' && event.denial !== undefined)
      if (event.type === 'warning') outer.emit(event)
      else if (needsAttention || event.type === 'usage') outer.emit({...event, subAgent: {name: id, callId: id}})
    },
  }
}

async function resultOf(task: Task, parts: BatchParts, channel: Channel): Promise<TaskResult> {
  const earlier = parts.again ? undefined : parts.ledger.earlierSuccess(task)
  if (earlier) return {...earlier, status: 'skipped'}
  if (channel.signal.aborted || parts.budget.isSpent) {
    const result = channel.signal.aborted ? 'The batch was stopped first.' : 'The budget was spent first.'
    return lineFor(task, 'not_run', {is_error: true, result})
  }
  const result = await parts
    .runTask(task, channelFor(task, channel))
    .catch((error: unknown) => new Tally().result(failedOutcome(error, channel.signal), null))
  const line = lineFor(task, result.is_error ? 'failed' : 'done', result)
  parts.ledger.add(line)
  return line
}

/** Runs `jobs` tasks at a time. Every task gets one result line, whether or not it ran. */
export async function runBatch(parts: BatchParts, channel: Channel): Promise<BatchCounts> {
  const {tasks, jobs, budget, onResult} = parts
  const counts: BatchCounts = {done: 0, failed: 0, skipped: 0, not_run: 0}
  const running = new Set<string>()
  const queue = tasks.values()
  let finished = 0
  const work = async (): Promise<void> => {
    for (const task of queue) {
      running.add(task.id)
      const state = `${finished}/${tasks.length} finished, ${formatUsd(budget.costUsd)}`
      channel.emit({type: 'progress', text: `${state}; running ${[...running].join(', ')}`})
      const result = await resultOf(task, parts, channel)
      running.delete(task.id)
      counts[result.status]++
      finished++
      onResult(result)
    }
  }
  // Every task comes to rest before a failure to store a result is reported.
  for (const worker of await Promise.allSettled(Array.from({length: jobs}, work)))
    if (worker.status === 'rejected') throw worker.reason
  return counts
}

export function describeResult({id, status, result = '', worktree, changed_files}: TaskResult): string {
  const files = changed_files?.length ? `${plural(changed_files.length, 'file')} ` : ''
  const where = worktree ? ` [${files}in ${worktree.path}]` : ''
  return `${status.replace('_', ' ').padEnd(7)} ${oneLine(id, 40)}: ${oneLine(result, 200)}${where}`
}

export function describeCounts({done, failed, skipped, not_run}: BatchCounts): string {
  return `${done} done, ${failed} failed, ${skipped} done earlier, ${not_run} not run`
}
