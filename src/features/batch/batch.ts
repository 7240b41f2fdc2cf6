import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {oneLine, plural} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Budget} from '../../engine/agent/index.js'
import type {RunResult} from '../jobs/index.js'
import type {Delivery} from './delivery.js'
import {type Ledger, lineFor, type TaskResult} from './ledger.js'
import type {Task} from './tasks.js'

/** Such as a bad key or a broken --setup, which no later task would get past. */
const MAX_BREAKDOWNS = 3

export interface BatchParts {
  tasks: readonly Task[]
  jobs: number
  ledger: Ledger
  /** Runs even the tasks that are done. */
  again: boolean
  /** The check for tasks that have none of their own. */
  verify: string | undefined
  budget: Budget
  delivery: Delivery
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

const isBreakdown = ({subtype, num_turns}: TaskResult): boolean =>
  subtype === 'error_during_execution' && num_turns === 0

async function earlierResult(task: Task, parts: BatchParts, channel: Channel): Promise<TaskResult | undefined> {
  const earlier = parts.again ? undefined : parts.ledger.earlierSuccess(task)
  const check = task.verify ?? parts.verify
  if (!earlier || (check !== undefined && check !== earlier.verification?.command)) return undefined
  const recovered = await parts.delivery.recover(task, earlier).catch(() => undefined)
  if (recovered) return {...recovered, status: 'skipped'}
  channel.emit({type: 'warning', text: `${task.id} was done before, but its work is gone, so it counts as not done.`})
  return undefined
}

/** `breakdowns`: the last tasks, if they all failed before the model's first reply. */
function reasonToStop({budget}: BatchParts, breakdowns: readonly TaskResult[], {signal}: Channel): string | undefined {
  if (signal.aborted) return 'The batch was stopped first.'
  if (budget.isSpent) return 'The budget was spent first.'
  if (breakdowns.length < MAX_BREAKDOWNS) return undefined
  return `${MAX_BREAKDOWNS} tasks in a row ended in an error: ${breakdowns.at(-1)?.result}`
}

async function freshResult(task: Task, {delivery, runTask}: BatchParts, channel: Channel): Promise<TaskResult> {
  delivery.discard(task)
  const result = await runTask(task, channelFor(task, channel))
  if (result.is_error) return lineFor(task, 'failed', result)
  try {
    return lineFor(task, 'done', {...result, ...(await delivery.deliver(task, result.worktree))})
  } catch (error) {
    const failure = {subtype: 'error_during_execution', is_error: true, result: messageOf(error)} as const
    return lineFor(task, 'failed', {...result, ...failure, errors: [failure.result]})
  }
}

/** Runs `jobs` tasks at a time. Every task gets one result line, whether or not it ran. */
export async function runBatch(parts: BatchParts, channel: Channel): Promise<BatchCounts> {
  const {tasks, jobs, budget, onResult} = parts
  const counts: BatchCounts = {done: 0, failed: 0, skipped: 0, not_run: 0}
  const running = new Set<string>()
  const queue = tasks.values()
  let finished = 0
  let breakdowns: TaskResult[] = []
  const resultOf = async (task: Task): Promise<TaskResult> => {
    const earlier = await earlierResult(task, parts, channel)
    if (earlier) return earlier
    const reason = reasonToStop(parts, breakdowns, channel)
    if (reason) return lineFor(task, 'not_run', {is_error: true, result: reason})
    const line = await freshResult(task, parts, channel)
    parts.ledger.add(line)
    breakdowns = isBreakdown(line) ? [...breakdowns, line] : []
    return line
  }
  const work = async (): Promise<void> => {
    for (const task of queue) {
      running.add(task.id)
      const state = `${finished}/${tasks.length} finished, ${formatUsd(budget.costUsd)}`
      channel.emit({type: 'progress', text: `${state}; running ${[...running].join(', ')}`})
      const result = await resultOf(task)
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

export function describeResult({id, status, result = '', worktree, patch, changed_files}: TaskResult): string {
  const files = changed_files?.length ? `${plural(changed_files.length, 'file')} ` : ''
  const where = worktree ? ` [${files}in ${patch ?? worktree.path}]` : ''
  return `${status.replace('_', ' ').padEnd(7)} ${oneLine(id, 40)}: ${oneLine(result, 200)}${where}`
}

export function describeCounts({done, failed, skipped, not_run}: BatchCounts): string {
  return `${done} done, ${failed} failed, ${skipped} done earlier, ${not_run} not run`
}
