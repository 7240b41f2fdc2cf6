import type {Prefix} from '../../core/entries.js'
import {CcError} from '../../core/errors.js'
import {type AgentEvent, type Channel, failedOutcome, Halt, type Outcome} from '../../core/events.js'
import type {HookOutcome} from '../../core/hooks.js'
import {type Content, reminderBlock, textBlock, textOf, toolCallsOf} from '../../core/messages.js'
import {ProviderError, type Thinking} from '../../core/provider.js'
import type {TimeLimit} from '../../core/run-options.js'
import type {Session} from '../sessions/session.js'
import type {Briefing} from './briefing.js'
import type {TurnLimit} from './budget.js'
import {LowLimits} from './low-limits.js'
import {callModel, type ModelAccess, type Reply} from './model-call.js'
import {Progress, type ProgressParts} from './progress.js'
import {ToolRounds} from './tool-round.js'
import type {Toolkit} from './toolkit.js'

const MAX_STOP_BLOCKS = 8
const MAX_RECOVERIES = 3
const MAX_CONTINUATIONS = 3
const CONTINUE =
  'Your reply was cut off at the token limit. Go on from the very character where it stopped, and repeat nothing.'

export interface AgentParts {
  session: Session
  briefing: Briefing
  toolkit: Toolkit
  access: ModelAccess
  turns: TurnLimit
  timeLimit: TimeLimit | undefined
  progress: ProgressParts
  model: string
  thinking: Thinking
  /** Shortens the history if it nears the window, or in any case after an overflow. True if it did. */
  makeRoom(overflowed: boolean, channel: Channel): Promise<boolean>
  runStopHook(active: boolean, lastMessage: string, channel: Channel): Promise<HookOutcome>
}

export interface AgentPrompt {
  content: Content[]
  /** What the user typed, if this starts a turn. */
  typed?: string
  /** Told the id of the prompt's entry, before any request. */
  onLogged?(entryId: string): void
}

/** The one loop: ask the model, run its tools, and go round until it stops or a limit does. */
export class Agent {
  private lastText = ''

  constructor(private readonly parts: AgentParts) {}

  /** Never rejects, and always leaves a conversation that can go on. */
  async run(prompt: AgentPrompt, channel: Channel): Promise<Outcome> {
    const {session, briefing, access} = this.parts
    try {
      await briefing.prefix()
      access.provider.prepare?.()
      const content = [...(await briefing.news()), ...prompt.content]
      const {id} = session.append({type: 'message', message: {role: 'user', content}, prompt: prompt.typed})
      prompt.onLogged?.(id)
      await this.loop(channel)
      return {ending: 'success', text: this.lastText}
    } catch (error) {
      return failedOutcome(error, channel.signal, this.lastText)
    }
  }

  private async loop(channel: Channel): Promise<void> {
    const {session, briefing, toolkit, turns, access, timeLimit} = this.parts
    const rounds = new ToolRounds(toolkit, session)
    const progress = new Progress(this.parts.progress, channel)
    const limits = new LowLimits(turns, access.budget, timeLimit)
    /** The earlier pieces of a reply that was cut off. */
    let pieces: string[] = []
    for (let stopBlocks = 0, isFirst = true; ; isFirst = false) {
      turns.take()
      if (await toolkit.hasChanged(channel.signal)) await briefing.prefix()
      this.tell(limits.warnings())
      const {message: said, stop, explanation} = await this.nextReply(channel)
      if (stop === 'refusal')
        throw new CcError(
          `The model refused this request${explanation ? ` (${explanation})` : ''}. Reword it, or try another model.`,
        )
      this.lastText = pieces.join('') + textOf(said.content)
      const isFinal = toolCallsOf(said).length === 0 && stop !== 'paused' && stop !== 'max_tokens'
      const message = isFinal ? await progress.recoverCalls(said, this.lastText) : said
      session.append({type: 'message', message})

      const calls = toolCallsOf(message)
      pieces = stop === 'max_tokens' && calls.length === 0 ? [...pieces, textOf(message.content)] : []
      if (calls.length > 0) {
        this.tell(await progress.watchRound((watched) => rounds.run(calls, watched)))
        const answer = progress.releasedAnswer(calls)
        if (answer === undefined || this.lastText.trim() !== '') continue
        this.lastText = answer
        if (await this.mayStop(stopBlocks++, channel)) return
      } else if (stop === 'paused') this.tell([reminderBlock('pause', 'Go on.')])
      else if (stop === 'max_tokens') this.continueCutReply(pieces.length)
      else if (isFirst && this.lastText.trim() === '')
        throw new CcError('The model sent an empty reply. Try again, or try another model.')
      else {
        const nudge = progress.beforeStop(this.lastText, !turns.isSpent && !access.budget.isSpent)
        this.tell(nudge)
        if (nudge.length === 0 && (await this.mayStop(stopBlocks++, channel))) return
      }
    }
  }

  private continueCutReply(cuts: number): void {
    if (cuts > MAX_CONTINUATIONS || this.parts.turns.isSpent || this.parts.progress.isScriptOver())
      throw new CcError(
        'The reply was cut off at the model’s token limit. Ask for less at once, or go on with --continue.',
      )
    this.tell([reminderBlock('cut', CONTINUE)])
  }

  private async mayStop(blocksSoFar: number, channel: Channel): Promise<boolean> {
    const {blocked, halt} = await this.parts.runStopHook(blocksSoFar > 0, this.lastText, channel)
    channel.signal.throwIfAborted()
    if (blocked === undefined || halt !== undefined) return true
    if (blocksSoFar >= MAX_STOP_BLOCKS)
      throw new Halt('verification', `A Stop hook still objects after ${MAX_STOP_BLOCKS} more rounds: ${blocked}`)
    this.tell([reminderBlock('hook', `A Stop hook says that the work is not finished: ${blocked}`)])
    return false
  }

  private async nextReply(channel: Channel): Promise<Reply> {
    const {session, briefing, makeRoom} = this.parts
    await makeRoom(false, channel)
    for (let recoveries = 0; ; recoveries++) {
      let {prefix} = session.branch
      if (!prefix) {
        prefix = await briefing.renewPrefix()
        this.tell(await briefing.news())
      }
      try {
        return await this.request(prefix, channel)
      } catch (error) {
        const kind = error instanceof ProviderError && recoveries < MAX_RECOVERIES ? error.kind : undefined
        if (kind === 'stale_thinking' && recoveries === 0) await briefing.renewPrefix()
        else if (kind !== 'context_overflow' || !(await makeRoom(true, channel))) throw error
      }
    }
  }

  /** What was shown of an interrupted reply stays in the conversation. */
  private async request({system, tools}: Prefix, channel: Channel): Promise<Reply> {
    const {session, access, model, thinking} = this.parts
    let shown = ''
    const emit = (event: AgentEvent): void => {
      if (event.type === 'text') shown += event.text
      channel.emit(event)
    }
    try {
      const request = {model, system, tools, messages: session.messages, thinking, sessionId: session.id}
      return await callModel(access, request, {...channel, emit})
    } catch (error) {
      if (channel.signal.aborted && shown.trim() !== '') {
        const content = [textBlock(`${shown} [interrupted]`)]
        session.append({type: 'message', message: {role: 'assistant', content, provider: access.provider.name, model}})
        this.lastText = shown
      }
      throw error
    }
  }

  private tell(content: Content[]): void {
    if (content.length > 0) this.parts.session.append({type: 'message', message: {role: 'user', content}})
  }
}
