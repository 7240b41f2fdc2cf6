import {type Channel, Halt} from '../../core/events.js'
import {shortId} from '../../core/ids.js'
import {type AssistantMessage, type Content, reminderBlock, type ToolCall, textBlock} from '../../core/messages.js'
import {type Effect, TODOS, type Todo, type ToolState} from '../../core/tool.js'
import type {EndedCall, Repeats} from './repeats.js'
import {MAX_NUDGES, repeatedCall, type Stall, stallIn, UNCLEAR_CALL} from './stalls.js'

/** Spares most replies the loading of the parser. */
const MAY_HOLD_CALL = /<(tool|function|invoke|[|｜])|\[TOOL_|\{\s*"|\w\(\s*\w+\s*=|\*\*\* Begin Patch/

export interface ProgressParts {
  state: ToolState
  /** Nobody will answer, and the last reply is not meant to be a plan. */
  mustFinish(): boolean
  /** A `--fake` script has no reply left. */
  isScriptOver(): boolean
  isTool(name: string): boolean
  effectsOf(call: ToolCall): Effect[]
  fingerprint(): Promise<string>
}

/** Watches one prompt for a model that stalls, nudges it, and ends the prompt when that does not help. */
export class Progress {
  private repeats: Repeats | undefined
  private readonly todosBefore: unknown
  private nudges = 0
  private hasDoubted = false
  private hasUnclearCall = false
  /** A final answer that only open todos stood against. */
  private heldAnswer: string | undefined

  constructor(
    private readonly parts: ProgressParts,
    private readonly channel: Channel,
  ) {
    this.todosBefore = parts.state.get(TODOS)
  }

  /** A reply without calls, with those that its text holds made real. */
  async recoverCalls(message: AssistantMessage, text: string): Promise<AssistantMessage> {
    const {isTool, isScriptOver} = this.parts
    const found = MAY_HOLD_CALL.test(text) ? (await import('./text-calls.js')).textCallsIn(text, isTool) : undefined
    this.hasUnclearCall = found === 'unclear'
    if (found === undefined || found === 'unclear' || isScriptOver()) return message
    this.channel.emit({type: 'notice', text: 'The model wrote a tool call as text. It is taken as a call.'})
    const calls = found.calls.map((call) => ({type: 'tool_call' as const, id: `call_${shortId()}`, ...call}))
    const thinking = message.content.filter(({type}) => type === 'thinking')
    return {...message, content: [...thinking, ...(found.prose ? [textBlock(found.prose)] : []), ...calls]}
  }

  /** Runs a round of calls. Resolves with a nudge if it only repeated earlier ones. */
  async watchRound(run: (channel: Channel) => Promise<unknown>): Promise<Content[]> {
    const round: EndedCall[] = []
    const emit: Channel['emit'] = (event) => {
      if (event.type === 'tool_end' && !event.subAgent)
        round.push({...event, effects: this.parts.effectsOf(event.call)})
      this.channel.emit(event)
    }
    await run({...this.channel, emit})
    this.repeats ??= new (await import('./repeats.js')).Repeats(this.parts.fingerprint)
    const verdict = await this.repeats.judge(round)
    if (verdict === 'new') this.nudges = 0
    return verdict === 'stuck' ? this.nudge(repeatedCall(round[0]?.call.name ?? 'tool')) : []
  }

  /** The answer that was held back, if the calls after it did no more than close the todos. That saves a request. */
  releasedAnswer(calls: readonly ToolCall[]): string | undefined {
    const {heldAnswer} = this
    this.heldAnswer = undefined
    const isClosed = this.parts.state.get<Todo[]>(TODOS)?.every(({status}) => status === 'completed')
    return calls.length === 1 && isClosed ? heldAnswer : undefined
  }

  /** A nudge, if a reply that would end the prompt stops short. `canGoOn` is false at a limit. */
  beforeStop(text: string, canGoOn: boolean): Content[] {
    const {state, mustFinish} = this.parts
    const list = state.get<Todo[]>(TODOS)
    const todos = list === this.todosBefore ? [] : (list ?? [])
    const stall = this.hasUnclearCall ? UNCLEAR_CALL : stallIn({text, todos, mustFinish: mustFinish()})
    this.heldAnswer = stall?.isAboutTodos ? text : undefined
    if (!stall?.isDoubt) return stall ? this.nudge(stall) : []
    if (!this.hasDoubted && canGoOn && this.nudges < MAX_NUDGES) {
      this.hasDoubted = true
      return this.nudge(stall)
    }
    this.channel.emit({type: 'warning', text: `The model ${stall.what}.`})
    return []
  }

  private nudge({what, advice}: Stall): Content[] {
    if (this.nudges++ >= MAX_NUDGES)
      throw new Halt(
        'no_progress',
        `The work is unfinished: the model ${what}, and ${MAX_NUDGES} reminders did not help. Reword the task, or try another model.`,
      )
    if (this.parts.isScriptOver()) return []
    this.channel.emit({type: 'notice', text: `The model ${what}, so it is reminded.`})
    const warning = this.nudges === MAX_NUDGES ? ' This is the last reminder: the run fails if it happens again.' : ''
    return [reminderBlock('progress', advice + warning)]
  }
}
