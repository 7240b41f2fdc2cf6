import {type Channel, failedOutcome} from '../../core/events.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Conversation, Line} from '../../engine/conversation.js'
import {openConversation, type Setup} from '../../engine/open.js'
import {answer} from '../../features/jobs/answer.js'
import type {Conditions} from '../../features/jobs/conditions.js'
import {type RunResult, Tally, withWorktree} from '../../features/jobs/result.js'
import type {ReportFile} from '../../features/sessions/index.js'
import {enterWorktree} from '../../features/worktrees/index.js'
import type {Isolation} from '../../features/worktrees/isolation.js'

/** What the flags of `cc agent -p` come to, but for those about input and output. */
export interface UnattendedOptions {
  setup: Setup
  run: RunOptions
  conditions: Conditions
  images: string[]
  report?: ReportFile
  worktree: boolean
  timeoutMs: number | undefined
}

/** A conversation of jobs, in its worktree if it has one. The CLI and the library both drive this. */
export class Unattended {
  private conversation: Conversation | undefined
  private isolation: Isolation | undefined

  constructor(
    private readonly options: UnattendedOptions,
    private readonly warn: (text: string) => void,
  ) {}

  /** Opens the conversation, in place of any earlier one. */
  async open(signal: AbortSignal | undefined, more: Partial<RunOptions> = {}): Promise<Conversation> {
    const {setup, run, worktree} = this.options
    await this.conversation?.close()
    this.conversation = undefined
    this.isolation ??= await enterWorktree(setup, run, {fresh: worktree, signal, warn: this.warn})
    this.conversation = await openConversation(setup, {...(this.isolation?.options ?? run), ...more}, this.warn)
    return this.conversation
  }

  async answer(line: Line, channel: Channel, more: Conditions = {}): Promise<RunResult> {
    const conversation = this.conversation ?? (await this.open(channel.signal))
    const entriesBefore = conversation.session.entries.length
    const result = await answer(conversation, line, {...this.options.conditions, ...more}, channel)
    this.options.report?.note(result, conversation.session.entries.slice(entriesBefore))
    return result
  }

  /** Closes work that threw. Its report says so, or an earlier run's would stand for it. */
  async abandon(error: unknown, signal = new AbortController().signal): Promise<void> {
    this.options.report?.note(new Tally().result(failedOutcome(error, signal), null), [])
    await this.close()
  }

  /** Children and SessionEnd hooks finish first, so that whoever reads the result finds the work at rest. */
  async finish(result: RunResult): Promise<RunResult> {
    const isIsolated = this.isolation !== undefined
    const kept = await this.close()
    return isIsolated ? withWorktree(result, kept) : result
  }

  /** Gives the worktree, if it holds changes and so is kept. */
  async close(): Promise<RunResult['worktree']> {
    const {conversation, isolation} = this
    this.conversation = this.isolation = undefined
    await conversation?.close()
    await this.options.report?.write(conversation, this.warn)
    return isolation?.finish()
  }
}
