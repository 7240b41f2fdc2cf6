import type {Checkpointer} from '../../core/checkpoints.js'
import {messageOf} from '../../core/errors.js'
import {type Channel, Halt, type Outcome} from '../../core/events.js'
import type {Extension} from '../../core/extension.js'
import type {Workspace} from '../../core/host.js'
import type {ToolCall} from '../../core/messages.js'
import type {CallRules, Denial, Gate, Verdict} from '../../core/permissions.js'
import {clip, oneLine} from '../../core/text.js'
import {type Effect, mayWrite, type Tool, type ToolContext, type ToolOutput, type ToolState} from '../../core/tool.js'
import type {CheckedCall, ClearedCall} from './call-parts.js'
import {Amendment, Refusal, type RunHook, refusalOf, seekApproval, TRY_ANOTHER_WAY} from './permit.js'
import {repaired, unknownArguments} from './repair/call.js'
import {problemWith, withoutNulls} from './validation.js'

export interface PipelineParts {
  tools: readonly Tool[]
  /** Tools that exist but are kept from this agent. */
  withheld: readonly string[]
  workspace(): Workspace
  state: ToolState
  gate: Gate
  scope: CallRules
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

/** A shell line of the low tier provably changes nothing, so it needs no snapshot. */
function isProvablyReadOnly(effects: readonly Effect[], {segments}: Verdict): boolean {
  return effects.every(({kind}) => kind === 'exec') && segments.length > 0 && segments.every(({tier}) => tier === 'low')
}

function withNotes(output: ToolOutput, notes: (string | undefined)[]): ToolOutput {
  return {...output, text: [output.text, ...notes].filter(Boolean).join('\n\n')}
}

/** The one path of every tool call: repair, validate, PreToolUse, permission, checkpoint, run, PostToolUse. */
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
    const result = await this.attempt(call, channel)
      .catch((error: unknown) => {
        if (!(error instanceof Amendment)) throw error
        return this.attempt({...call, input: error.input}, error.approvedOn(channel))
      })
      .catch((error: unknown) => this.failure(error, channel.signal))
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
    channel.signal.throwIfAborted()
    const whole = await this.check(asked)
    const unknown = unknownArguments(whole.call.input, whole.tool)
    if (unknown?.matters && mayWrite(whole.effects)) throw new Error(`${unknown.text} The call was not run.`)
    const parts = whole.tool.parts?.(whole.call.input, this.parts.workspace())
    const cleared: ClearedCall[] = []
    for (const part of parts ?? []) cleared.push(await this.clearPart({...asked, ...part}, whole, channel))
    const single = parts ? undefined : await this.clear(whole, channel)

    const started = Date.now()
    const output = single
      ? await this.approveAndRun(single, single.verdict, channel)
      : await this.approvePartsAndRun(whole, cleared, channel)
    if (channel.signal.aborted) return {output}
    const {shown, notes, halt} = await this.afterRun(single ? [single] : cleared, output, Date.now() - started, channel)
    return {output: withNotes(shown, [unknown && `${unknown.text} The call ran without it.`, ...notes]), halt}
  }

  /** The PreToolUse hooks, then the gate. Throws unless the call is allowed or somebody can be asked. */
  private async clear(given: CheckedCall, channel: Channel): Promise<ClearedCall> {
    const {gate, runHook} = this.parts
    const asked = given.call
    let checked = given
    const before = await runHook({name: 'PreToolUse', call: checked.call, effects: checked.effects}, channel)
    if (before.halt !== undefined) throw new Halt('error', `A PreToolUse hook stopped the run: ${before.halt}`)
    if (before.blocked !== undefined)
      throw new Refusal(asked, `a PreToolUse hook blocked it: ${before.blocked}`, TRY_ANOTHER_WAY)
    if (before.updatedInput) checked = await this.check({...asked, input: before.updatedInput})
    const {call, effects} = checked

    const scope = {...this.parts.scope, ...(before.permission?.decision === 'allow' && {hookAllowed: true})}
    let verdict = await gate.judge({tool: call.name, input: call.input, effects}, scope)
    if (verdict.decision === 'allow' && before.permission?.decision === 'ask')
      verdict = {
        ...verdict,
        decision: 'ask',
        reason: `a PreToolUse hook asks: ${before.permission.reason}`,
        suggestions: [],
      }
    let cleared: ClearedCall = {...checked, verdict, notes: before.context}
    if (verdict.decision === 'ask')
      cleared = await this.askHooks(cleared, before.permission?.decision === 'ask', channel)
    const {decision} = cleared.verdict
    if (decision === 'deny' || (decision === 'ask' && !channel.approver)) throw refusalOf(cleared.call, cleared.verdict)
    return cleared
  }

  /** Puts the question to the PermissionRequest hooks. Their yes counts as an allow rule, and no more. */
  private async askHooks(asking: ClearedCall, needsPerson: boolean, channel: Channel): Promise<ClearedCall> {
    const {gate, runHook, scope} = this.parts
    const {
      call,
      effects,
      verdict: {suggestions},
    } = asking
    const said = await runHook({name: 'PermissionRequest', call, effects, suggestions}, channel)
    if (said.halt !== undefined) throw new Halt('error', `A PermissionRequest hook stopped the run: ${said.halt}`)
    if (said.blocked !== undefined)
      throw new Refusal(call, `a PermissionRequest hook denied it: ${said.blocked}`, TRY_ANOTHER_WAY)
    if (said.permission?.decision !== 'allow') return asking
    const checked = said.updatedInput ? await this.check({...call, input: said.updatedInput}) : asking
    const judged = {tool: call.name, input: checked.call.input, effects: checked.effects}
    let verdict = await gate.judge(judged, {...scope, hookAllowed: true})
    if (needsPerson && verdict.decision === 'allow') verdict = asking.verdict
    if (verdict.decision === 'ask')
      channel.emit({type: 'warning', text: `A PermissionRequest hook cannot approve this call: ${verdict.reason}`})
    return {...asking, ...checked, verdict}
  }

  private async clearPart(part: ToolCall, whole: CheckedCall, channel: Channel): Promise<ClearedCall> {
    const checked = await this.check(part)
    const cleared = await this.clear(checked, channel)
    const same = ({call, effects}: CheckedCall): string => JSON.stringify([{...call.input, file_path: ''}, effects])
    if (same(cleared) === same(checked)) return cleared
    const reason = `a PreToolUse hook rewrote the change to ${this.subjectOf(part)}, which ${whole.call.name} cannot follow`
    throw new Refusal(whole.call, reason, `Make that change with ${part.name}.`)
  }

  private async afterRun(
    cleared: readonly ClearedCall[],
    output: ToolOutput,
    durationMs: number,
    channel: Channel,
  ): Promise<{shown: ToolOutput; notes: (string | undefined)[]; halt?: Halt}> {
    let shown = output
    const notes: (string | undefined)[] = []
    let halt: Halt | undefined
    let hasHookRun = false
    for (const {call, effects, notes: before} of cleared) {
      const after = await this.parts.runHook({name: 'PostToolUse', call, effects, output: shown, durationMs}, channel)
      hasHookRun ||= after.hasRun === true
      if (after.updatedOutput !== undefined)
        shown = {...shown, text: after.updatedOutput, images: undefined, hookResponse: undefined}
      notes.push(...before, ...after.context)
      if (after.blocked !== undefined) notes.push(`A PostToolUse hook says: ${after.blocked}`)
      if (after.halt !== undefined) halt ??= new Halt('error', `A PostToolUse hook stopped the run: ${after.halt}`)
    }
    const effects = cleared.flatMap((each) => each.effects)
    if (mayWrite(effects)) await this.parts.checkpoints.afterHooks(hasHookRun)
    if (!output.isError)
      for (const extension of this.parts.extensions)
        notes.push(await extension.afterCall?.(effects, channel.signal, this.parts.state))
    return {shown, notes, halt}
  }

  /** An editor would write each part as it is accepted, so these are put to the front end alone. */
  private async approvePartsAndRun(whole: CheckedCall, parts: ClearedCall[], channel: Channel): Promise<ToolOutput> {
    const {tool, call} = whole
    const [only] = parts
    if (only && parts.length === 1) return this.approveAndRun(whole, only.verdict, channel)
    const asking = [...parts.entries()].filter(([, {verdict}]) => verdict.decision !== 'allow')
    const changes = asking.length > 0 ? await tool.previewParts?.(call.input, this.contextFor(call, channel)) : []
    for (const [index, {call: part, effects, verdict}] of asking) {
      const request = {call: part, subject: this.subjectOf(part), effects, verdict, change: changes?.[index]}
      const {answer} = await seekApproval(request, {...this.parts, extensions: []}, channel)
      if (answer === 'always') await this.parts.gate.remember(verdict.suggestions)
    }
    return this.guarded(whole, channel, () => this.runTool(whole, channel))
  }

  private async runTool({call, tool}: CheckedCall, channel: Channel): Promise<ToolOutput> {
    channel.signal.throwIfAborted()
    return this.parts.gate
      .watch(() => tool.run(call.input, this.contextFor(call, channel)))
      .catch((error: unknown) => {
        if (error instanceof Halt || channel.signal.aborted) throw error
        return {text: messageOf(error), isError: true}
      })
  }

  private async approveAndRun(checked: CheckedCall, verdict: Verdict, channel: Channel): Promise<ToolOutput> {
    const {call, tool, effects} = checked
    const context = this.contextFor(call, channel)
    const run = (): Promise<ToolOutput> => this.runTool(checked, channel)
    const guardedRun = (): Promise<ToolOutput> =>
      isProvablyReadOnly(effects, verdict) ? run() : this.guarded(checked, channel, run)
    if (verdict.decision === 'allow') return guardedRun()

    const change = (await tool.previewParts?.(call.input, context))?.[0] ?? (await tool.preview?.(call.input, context))
    const approveThen = async (next: () => Promise<ToolOutput>): Promise<ToolOutput> => {
      const approval = await seekApproval(
        {call, subject: this.subjectOf(call), effects, verdict, change},
        this.parts,
        channel,
      )
      if (approval.answer === 'always') await this.parts.gate.remember(approval.rules ?? verdict.suggestions)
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
    return this.parts.checkpoints.guard(
      {label: `${call.name} ${this.subjectOf(call)}`, effects, byUser, warn, signal: channel.signal},
      run,
    )
  }

  /** The call that was meant. What a tool forwards is the model's writing too, so it is repaired as well. */
  private forwarded(asked: ToolCall): ToolCall {
    const {tools, withheld, workspace} = this.parts
    const call = repaired(asked, tools, withheld, workspace().cwd)
    const forward = tools.find(({name}) => name === call.name)?.forward?.(call.input)
    return forward ? repaired({...call, ...forward}, tools, withheld, workspace().cwd) : call
  }

  private toolFor(call: ToolCall): Tool {
    const {tools, withheld} = this.parts
    const tool = tools.find(({name}) => name === call.name)
    if (tool) return tool
    const offered = `The tools are: ${
      clip(
        tools
          .filter(({standsIn}) => !standsIn)
          .map(({name}) => name)
          .join(', '),
        2000,
      ) || 'none'
    }.`
    if (withheld.includes(call.name)) throw new Refusal(call, `${call.name} is not available in this run`, offered)
    throw new Error(`Unknown tool "${call.name}". ${offered}`)
  }

  private async check(call: ToolCall): Promise<CheckedCall> {
    const tool = this.toolFor(call)
    const input = withoutNulls(call.input, tool)
    const problem = call.invalid ?? (await problemWith(input, tool))
    const unknown = problem && unknownArguments(input, tool)
    if (problem)
      throw new Error(
        `Invalid arguments for ${call.name}, so it was not run. ${problem}${unknown ? ` ${unknown.text}` : ''}`,
      )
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
      mayRead: (path) => gate.mayRead(path, scope),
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
