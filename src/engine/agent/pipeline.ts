import type {Checkpointer} from '../../core/checkpoints.js'
import {messageOf} from '../../core/errors.js'
import {type Channel, Halt, type Outcome} from '../../core/events.js'
import type {Extension} from '../../core/extension.js'
import type {Workspace} from '../../core/host.js'
import type {ToolCall} from '../../core/messages.js'
import type {CallScope, Denial, Gate, Verdict} from '../../core/permissions.js'
import {clip, oneLine} from '../../core/text.js'
import {type Effect, mayWrite, type Tool, type ToolContext, type ToolOutput, type ToolState} from '../../core/tool.js'
import {Refusal, type RunHook, refusalOf, seekApproval, TRY_ANOTHER_WAY} from './permit.js'
import {problemWith, withoutNulls} from './validation.js'

export interface PipelineParts {
  tools: readonly Tool[]
  /** Tools that exist but are kept from this agent. */
  withheld: readonly string[]
  workspace(): Workspace
  state: ToolState
  gate: Gate
  scope: CallScope
  runHook: RunHook
  checkpoints: Checkpointer
  extensions: readonly Extension[]
  runSubAgent(task: {type: string; prompt: string}, channel: Channel & {callId: string}): Promise<Outcome>
  recordDenial(denial: Denial): void
}

export interface CallResult {
  output: ToolOutput
  denial?: Denial
  /** Set when the whole prompt must end. */
  halt?: Halt
}

interface CheckedCall {
  call: ToolCall
  tool: Tool
  effects: Effect[]
}

/** A shell line of the low tier provably changes nothing, so it needs no snapshot. */
function isProvablyReadOnly(effects: readonly Effect[], {segments}: Verdict): boolean {
  return effects.every(({kind}) => kind === 'exec') && segments.length > 0 && segments.every(({tier}) => tier === 'low')
}

function withNotes(output: ToolOutput, notes: (string | undefined)[]): ToolOutput {
  return {...output, text: [output.text, ...notes].filter(Boolean).join('\n\n')}
}

/** The one path of every tool call: validate, PreToolUse, permission, checkpoint, run, PostToolUse. */
export class Pipeline {
  constructor(private readonly parts: PipelineParts) {}

  /** Whether a call may run beside others. */
  isConcurrent(asked: ToolCall): boolean {
    try {
      const call = this.forwarded(asked)
      return !mayWrite(this.toolFor(call).effects(call.input, this.parts.workspace()))
    } catch {
      return false
    }
  }

  /** Never rejects: every failure is a result for the model. */
  async run(asked: ToolCall, channel: Channel): Promise<CallResult> {
    const call = this.forwarded(asked)
    const subject = this.subjectOf(call)
    channel.emit({type: 'tool_start', call, subject})
    const result = await this.attempt(call, channel).catch((error: unknown) => this.failure(error, channel.signal))
    const showsOutput = this.parts.tools.find(({name}) => name === call.name)?.display?.showsOutput
    channel.emit({type: 'tool_end', call, subject, output: result.output, denial: result.denial, showsOutput})
    return result
  }

  /** Runs a call that the user made themselves, such as `! cmd`: no hook and no gate, but a checkpoint. */
  async runUngated(call: ToolCall, channel: Channel): Promise<ToolOutput> {
    const checked = await this.check(call)
    const run = (): Promise<ToolOutput> => checked.tool.run(checked.call.input, this.contextFor(call, channel))
    return this.guarded(checked, channel, run, true)
  }

  private async attempt(asked: ToolCall, channel: Channel): Promise<CallResult> {
    const {gate, runHook} = this.parts
    channel.signal.throwIfAborted()
    let checked = await this.check(asked)

    const before = await runHook({name: 'PreToolUse', call: checked.call, effects: checked.effects}, channel)
    if (before.halt !== undefined) throw new Halt('error', `A PreToolUse hook stopped the run: ${before.halt}`)
    if (before.blocked !== undefined)
      throw new Refusal(asked, `a PreToolUse hook blocked it: ${before.blocked}`, TRY_ANOTHER_WAY)
    if (before.updatedInput) checked = await this.check({...asked, input: before.updatedInput})
    const {call, effects} = checked

    const scope = {...this.parts.scope, hookAllowed: before.permission?.decision === 'allow'}
    let verdict = await gate.judge({tool: call.name, input: call.input, effects}, scope)
    if (verdict.decision === 'allow' && before.permission?.decision === 'ask')
      verdict = {
        ...verdict,
        decision: 'ask',
        reason: `a PreToolUse hook asks: ${before.permission.reason}`,
        suggestions: [],
      }
    if (verdict.decision === 'deny' || (verdict.decision === 'ask' && !channel.approver)) throw refusalOf(call, verdict)

    const started = Date.now()
    const output = await this.approveAndRun(checked, verdict, channel)
    if (channel.signal.aborted) return {output}

    const after = await runHook({name: 'PostToolUse', call, effects, output, durationMs: Date.now() - started}, channel)
    if (mayWrite(effects)) await this.parts.checkpoints.afterHooks()
    const notes: (string | undefined)[] = [...before.context, ...after.context]
    if (after.blocked !== undefined) notes.push(`A PostToolUse hook says: ${after.blocked}`)
    if (!output.isError)
      for (const extension of this.parts.extensions) notes.push(await extension.afterCall?.(effects, channel.signal))
    const halt =
      after.halt === undefined ? undefined : new Halt('error', `A PostToolUse hook stopped the run: ${after.halt}`)
    return {output: withNotes(output, notes), halt}
  }

  private async approveAndRun(checked: CheckedCall, verdict: Verdict, channel: Channel): Promise<ToolOutput> {
    const {call, tool, effects} = checked
    const context = this.contextFor(call, channel)
    const run = async (): Promise<ToolOutput> => {
      channel.signal.throwIfAborted()
      return this.parts.gate
        .watch(() => tool.run(call.input, context))
        .catch((error: unknown) => {
          if (error instanceof Halt || channel.signal.aborted) throw error
          return {text: messageOf(error), isError: true}
        })
    }
    const guardedRun = (): Promise<ToolOutput> =>
      isProvablyReadOnly(effects, verdict) ? run() : this.guarded(checked, channel, run)
    if (verdict.decision === 'allow') return guardedRun()

    const change = await tool.preview?.(call.input, context)
    const approveThen = async (next: () => Promise<ToolOutput>): Promise<ToolOutput> => {
      const approval = await seekApproval(
        {call, subject: this.subjectOf(call), effects, verdict, change},
        this.parts,
        channel,
      )
      if (approval.answer === 'always') await this.parts.gate.remember(verdict.suggestions)
      if (approval.answer !== 'applied') return next()
      if (change) context.state.seenFiles.delete(change.path)
      return {text: approval.note, change}
    }
    const editorWrites =
      change !== undefined && this.parts.extensions.some((extension) => extension.writesOnApproval?.())
    return editorWrites ? this.guarded(checked, channel, () => approveThen(run)) : approveThen(guardedRun)
  }

  private guarded(
    {call, effects}: CheckedCall,
    channel: Channel,
    run: () => Promise<ToolOutput>,
    byUser = false,
  ): Promise<ToolOutput> {
    if (!mayWrite(effects)) return run()
    const warn = (text: string): void => channel.emit({type: 'warning', text})
    return this.parts.checkpoints.guard({label: `${call.name} ${this.subjectOf(call)}`, effects, byUser, warn}, run)
  }

  private forwarded(call: ToolCall): ToolCall {
    return {...call, ...this.parts.tools.find(({name}) => name === call.name)?.forward?.(call.input)}
  }

  private toolFor(call: ToolCall): Tool {
    const {tools, withheld} = this.parts
    const tool = tools.find(({name}) => name === call.name)
    if (tool) return tool
    const offered = `The tools are: ${clip(tools.map(({name}) => name).join(', '), 2000) || 'none'}.`
    if (withheld.includes(call.name)) throw new Refusal(call, `${call.name} is not available in this run`, offered)
    throw new Error(`Unknown tool "${call.name}". ${offered}`)
  }

  private async check(call: ToolCall): Promise<CheckedCall> {
    const tool = this.toolFor(call)
    const input = withoutNulls(call.input, tool)
    const problem = call.invalid ?? (await problemWith(input, tool))
    if (problem) throw new Error(`Invalid arguments for ${call.name}, so it was not run. ${problem}`)
    return {call: {...call, input}, tool, effects: tool.effects(input, this.parts.workspace())}
  }

  private subjectOf(call: ToolCall): string {
    try {
      return oneLine(this.toolFor(call).subject(call.input), 200)
    } catch {
      return ''
    }
  }

  private contextFor(call: ToolCall, channel: Channel): ToolContext {
    const {gate, state, scope} = this.parts
    return {
      ...channel,
      callId: call.id,
      workspace: this.parts.workspace(),
      state,
      runSubAgent: (task) => this.parts.runSubAgent(task, {...channel, callId: call.id}),
      mayRead: (path) => gate.mayRead(path),
      async allows(effect, {approved} = {approved: false}) {
        const asked = {tool: call.name, input: {}, effects: [effect]}
        return (await gate.judge(asked, {...scope, hookAllowed: approved})).decision === 'allow'
      },
    }
  }

  private failure(error: unknown, signal: AbortSignal): CallResult {
    if (signal.aborted) return {output: {text: 'Interrupted before this call finished.', isError: true}}
    const output = {text: messageOf(error), isError: true, quotesUser: error instanceof Refusal && error.quotesUser}
    if (error instanceof Refusal) this.parts.recordDenial(error.denial)
    return {
      output,
      denial: error instanceof Refusal ? error.denial : undefined,
      halt: error instanceof Halt ? error : undefined,
    }
  }
}
