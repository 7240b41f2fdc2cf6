import {UsageError} from '../../core/errors.js'
import {failedOutcome} from '../../core/events.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Conversation, Line} from '../../engine/conversation.js'
import {openConversation, type Setup} from '../../engine/open.js'
import {answer} from '../../features/jobs/answer.js'
import type {Conditions} from '../../features/jobs/job.js'
import {type RunResult, Tally, withWorktree} from '../../features/jobs/result.js'
import {enterWorktree} from '../../features/worktrees/index.js'
import type {Isolation} from '../../features/worktrees/isolation.js'
import {announcementOf} from './announcement.js'
import {Output, type OutputOptions} from './output.js'
import {readStdin} from './stdin.js'
import {Stopper} from './stopper.js'
import {warn} from './trace.js'

export interface HeadlessOptions {
  setup: Setup
  run: RunOptions
  conditions: Conditions
  output: OutputOptions
  prompt: string | undefined
  images: string[]
  /** `wait`: for stdin to end, however long it takes. `messages`: it holds a conversation. */
  stdin: 'if-ready' | 'wait' | 'messages'
  worktree: boolean
  timeoutMs: number | undefined
}

/** Reports what stopped a run before it had a result of its own, and returns the exit code. */
export function reportEarlyFailure(error: unknown, output: Output, signal = new AbortController().signal): number {
  output.result(new Tally().result(failedOutcome(error, signal), output.sessionId))
  return error instanceof UsageError ? error.exitCode : 1
}

/** `cc agent -p`: one prompt, or a conversation on stdin, with nobody to ask. */
class HeadlessRun {
  private readonly output: Output
  private readonly stopper: Stopper
  private conversation: Conversation | undefined
  private isolation: Isolation | undefined

  constructor(private readonly options: HeadlessOptions) {
    this.output = new Output(options.output)
    this.stopper = new Stopper(options.timeoutMs)
  }

  async run(): Promise<number> {
    const {stopper, output} = this
    try {
      return stopper.exitCode(await (this.options.stdin === 'messages' ? this.converse() : this.answerOnce()))
    } catch (error) {
      await this.close()
      return stopper.exitCode(reportEarlyFailure(error, output, stopper.signal))
    }
  }

  private async answerOnce(): Promise<number> {
    const {prompt: typed = '', images, stdin} = this.options
    const piped = await readStdin(stdin === 'wait' || typed.trim() === '', this.stopper, warn)
    if (typed.trim() === '' && piped.trim() === '')
      throw new UsageError(
        'There is no prompt. Give one as an argument, as in: cc agent -p "fix the failing test", or pipe it in.',
      )
    const result = await this.answer(await this.open(), {typed, piped, images}, this.stopper.signal)
    const isIsolated = this.isolation !== undefined
    // Children and SessionEnd hooks finish first, so that whoever reads the result finds the work at rest.
    const kept = await this.close()
    return this.report(isIsolated ? withWorktree(result, kept) : result)
  }

  private async converse(): Promise<number> {
    const {StreamInput} = await import('./stream-input.js')
    const {prompt, images} = this.options
    const {signal} = this.stopper
    const conversation = await this.open()
    const input = new StreamInput(this.output, signal)
    let exitCode = 0
    const reply = async (request: Line, until: AbortSignal): Promise<void> => {
      const code = await this.answer(conversation, request, until).then(
        (result) => this.report(result),
        (error: unknown) => reportEarlyFailure(error, this.output),
      )
      // The program that interrupted a turn knows that it did.
      if (signal.aborted || !until.aborted) exitCode = Math.max(exitCode, code)
    }
    if (prompt !== undefined) await reply({typed: prompt, images}, signal)
    if (!signal.aborted)
      for await (const message of input) {
        await reply({typed: message.text, imageData: message.images}, message.signal)
        if (signal.aborted) break
      }
    const worktree = await this.close()
    if (worktree) this.output.line({type: 'system', subtype: 'worktree', ...worktree})
    return exitCode
  }

  private async open(): Promise<Conversation> {
    const {setup, run, worktree} = this.options
    const {output} = this
    this.isolation = await enterWorktree(setup, run, {fresh: worktree, signal: this.stopper.signal, warn})
    const conversation = await openConversation(setup, this.isolation?.options ?? run, warn)
    this.conversation = conversation
    output.sessionId = conversation.session.id
    if (output.format === 'stream-json') output.line(await announcementOf(conversation, this.stopper.signal))
    return conversation
  }

  private async answer(conversation: Conversation, request: Line, signal: AbortSignal): Promise<RunResult> {
    const {output} = this
    const conditions = {
      ...this.options.conditions,
      reportChanges: output.format !== 'text',
      staysOpen: this.options.stdin === 'messages',
    }
    const result = await answer(conversation, request, conditions, {
      signal,
      approver: undefined,
      emit: (event) => output.event(event),
    })
    output.sessionId = result.session_id
    return result
  }

  private async close(): Promise<RunResult['worktree']> {
    const {conversation, isolation} = this
    this.conversation = this.isolation = undefined
    await conversation?.close()
    return isolation?.finish()
  }

  private report(result: RunResult): number {
    this.output.result(result, {quiet: this.stopper.pipeClosed})
    return result.is_error ? 1 : 0
  }
}

/** Resolves with the exit code. */
export function runHeadless(options: HeadlessOptions): Promise<number> {
  return new HeadlessRun(options).run()
}
