import type {Channel} from '../../core/events.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Line} from '../../engine/conversation.js'
import {openConversation, type Setup, type Shared} from '../../engine/open.js'
import {enterWorktree} from '../worktrees/index.js'
import {answer} from './answer.js'
import type {Conditions} from './conditions.js'
import {type RunResult, withWorktree} from './result.js'

export interface SeparateRun {
  setup: Setup
  run: RunOptions
  conditions: Conditions
  shared: Shared
  /** Runs it in a fresh worktree, whose branch carries this label. */
  worktree?: string
}

/** Answers one request in a run and session of its own: a round of a loop, or a task of a batch. */
export async function runSeparately(options: SeparateRun, line: Line, channel: Channel): Promise<RunResult> {
  const {setup, run, conditions, shared, worktree} = options
  const warn = (text: string): void => channel.emit({type: 'warning', text})
  const isolation =
    worktree === undefined
      ? undefined
      : await enterWorktree(setup, run, {fresh: worktree, signal: channel.signal, warn})
  let result: RunResult
  let kept: RunResult['worktree']
  try {
    const conversation = await openConversation(setup, isolation?.options ?? run, warn, shared)
    result = await answer(conversation, line, conditions, {...channel, approver: undefined}).finally(() =>
      conversation.close(),
    )
  } finally {
    kept = await isolation?.finish()
  }
  return isolation ? withWorktree(result, kept) : result
}
