import type {Channel} from '../../core/events.js'
import type {Host} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Request} from '../../engine/commands/router.js'
import {openRuntime, type Shared} from '../../engine/open.js'
import {isolate} from '../worktrees/isolation.js'
import {Conversation, type OpenTable} from './answer.js'
import type {Conditions} from './job.js'
import {type RunResult, withWorktree} from './result.js'

export interface AloneOptions {
  host: Host
  run: RunOptions
  conditions: Conditions
  shared: Shared
  openTable: OpenTable
  /** Runs it in a fresh worktree, whose branch carries this label. */
  worktree?: string
}

/** Answers one request in a run and session of its own: a round of a loop, or a task of a batch. */
export async function answerAlone(options: AloneOptions, request: Request, channel: Channel): Promise<RunResult> {
  const {host, run, conditions, shared, openTable, worktree} = options
  const warn = (text: string): void => channel.emit({type: 'warning', text})
  const isolation = worktree === undefined ? undefined : await isolate(host, run, worktree)
  let result: RunResult
  let kept: RunResult['worktree']
  try {
    const runtime = await openRuntime(host, isolation?.options ?? run, warn, shared)
    const conversation = new Conversation(runtime, {conditions, openTable, warn})
    result = await conversation.answer(request, {...channel, approver: undefined}).finally(() => runtime.close())
  } finally {
    kept = await isolation?.finish(warn)
  }
  return isolation ? withWorktree(result, kept) : result
}

/** A channel on which a warning that every round or task would repeat is given once. */
export function warningOnce(channel: Channel): Channel {
  const given = new Set<string>()
  return {
    ...channel,
    emit(event) {
      if (event.type !== 'warning' || given.size < given.add(event.text).size) channel.emit(event)
    },
  }
}
