import type {Project} from '../../config/project.js'
import {CcError, messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {HookEvent, HookOutcome} from '../../core/hooks.js'
import type {Message} from '../../core/messages.js'
import type {AsideSubject} from '../agent/aside.js'
import type {Session} from '../sessions/session.js'
import {AUTO_COMPACT} from './settings.js'
import {NoSummary} from './summary.js'

/** The shares of the window at which a conversation is compacted, and that it must fit in afterwards. */
const COMPACT_AT = 0.8
const FIT_IN = 0.6
/** The share of a history that may stay after the provider refused it. */
const AFTER_OVERFLOW = 0.4
/** Above this share, the whole history leaves no room for a hand-off note. */
const TOO_FULL_TO_ASK = 0.9

export interface CompactRequest {
  /** `snip` shortens old tool results and nothing else. `summary` has the model write one first. */
  method?: 'snip' | 'summary'
  /** What to keep more of. */
  focus?: string
  /** The model's window, which the result must fit in. */
  window?: number
  /** The provider refused the history, so the window is smaller than we took it for. */
  overflowed?: boolean
  isAutomatic?: boolean
  /** The model that writes a summary, if it is not the conversation's. */
  model?: string
  dryRun?: boolean
}

export interface CompactorParts {
  project: Project
  runHook(event: HookEvent, channel: Channel): Promise<HookOutcome>
  /** What is missing for a stored session, which has no model and no running hooks. */
  live?: {
    contextWindow(model: string): Promise<number>
    /** A script that is played or recorded must have the same replies whenever it is compacted. */
    isScripted(): boolean
    summarize(about: AsideSubject, focus: string, channel: Channel): Promise<string>
    afterCompaction(session: Session, channel: Channel): Promise<void>
  }
}

class CompactionBlocked extends CcError {}

/** How many tokens of history there is room for after a compaction. */
function limitFor({branch}: Session, {window, overflowed}: CompactRequest): number | undefined {
  if (window === undefined) return undefined
  const {contextTokens, prefixTokens, history} = branch
  const estimateRatio = (prefixTokens + history.estimatedTokens) / Math.max(1, contextTokens)
  const room = Math.max(window * FIT_IN * estimateRatio - prefixTokens, window / 10)
  return overflowed ? Math.min(room, history.estimatedTokens * AFTER_OVERFLOW) : room
}

/** The one sequence of every compaction: shorten, ask the PreCompact hooks, store, and tell the SessionStart hooks. */
export class Compactor {
  constructor(private readonly parts: CompactorParts) {}

  /** Resolves with the shorter history, or undefined when there is too little to gain. */
  async compact(session: Session, request: CompactRequest, channel: Channel): Promise<Message[] | undefined> {
    const {project, live} = this.parts
    const {method, focus = '', dryRun, model} = request
    const {shortener, shrinks, snipped} = await import('./shorten.js')
    const shorten = await shortener(project, session, {limitTokens: limitFor(session, request), focus})
    const offline = method === 'snip' ? {messages: snipped(project, session)} : shorten()
    let {messages} = offline
    if (method !== 'summary' && !shrinks(session, messages)) return undefined
    if (dryRun) return messages
    // A summary costs a request, so the hooks have their say before it.
    await this.askHooks(request, channel)
    if (method === 'summary') {
      messages = shorten(await live?.summarize({session, model}, focus, channel)).messages
      if (!shrinks(session, messages)) return undefined
    } else if (request.isAutomatic && offline.unfolded) {
      const note = await this.handOffNote(session, offline.unfolded, request, channel)
      const withNote = note === undefined ? messages : shorten(note).messages
      if (shrinks(session, withNote)) messages = withNote
    }
    session.append({type: 'compaction', messages})
    await live?.afterCompaction(session, channel)
    return messages
  }

  /** Compacts an agent's history when it nears the model's window, or after the provider refused it. True if it did. */
  async makeRoom(
    {session, model}: {session: Session; model: string},
    overflowed: boolean,
    channel: Channel,
  ): Promise<boolean> {
    const {project, live} = this.parts
    if (!live || (!overflowed && project.settings.get(AUTO_COMPACT) === false)) return false
    const window = await live.contextWindow(model)
    const tokensBefore = session.branch.contextTokens
    if (!overflowed && tokensBefore < COMPACT_AT * window) return false
    try {
      if (!(await this.compact(session, {window, overflowed, model, isAutomatic: true}, channel))) return false
    } catch (error) {
      if (!(error instanceof CompactionBlocked)) throw error
      channel.emit({type: 'warning', text: error.message})
      return false
    }
    channel.emit({type: 'compacted', tokensBefore, tokensAfter: session.branch.contextTokens})
    return true
  }

  /** Undefined when the compaction is to be made without one. */
  private async handOffNote(
    session: Session,
    shorter: Message[],
    {window = 0, overflowed, model}: CompactRequest,
    channel: Channel,
  ): Promise<string | undefined> {
    const {project, live} = this.parts
    if (!live || live.isScripted() || project.settings.get(AUTO_COMPACT) === 'offline') return undefined
    // The whole history is in the prompt cache, and so the cheaper one to ask about.
    const isTooFull = overflowed || session.branch.contextTokens > TOO_FULL_TO_ASK * window
    channel.emit({type: 'progress', text: 'Writing a hand-off note'})
    try {
      return await live.summarize({session, model, messages: isTooFull ? shorter : undefined}, '', channel)
    } catch (error) {
      channel.signal.throwIfAborted()
      const why = error instanceof NoSummary ? 'The model wrote none.' : messageOf(error)
      channel.emit({type: 'warning', text: `The conversation is compacted without a hand-off note. ${why}`})
      return undefined
    }
  }

  private async askHooks({isAutomatic, focus = ''}: CompactRequest, channel: Channel): Promise<void> {
    const trigger = isAutomatic ? 'auto' : 'manual'
    const {blocked} = await this.parts.runHook({name: 'PreCompact', trigger, instructions: focus}, channel)
    if (blocked !== undefined) throw new CompactionBlocked(`A PreCompact hook blocked the compaction: ${blocked}`)
  }
}
