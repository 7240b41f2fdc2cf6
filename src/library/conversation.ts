import type {Approver} from '../core/approver.js'
import {messageOf, UsageError} from '../core/errors.js'
import {type AgentEvent, failedOutcome, Halt} from '../core/events.js'
import type {Conversation as Engine} from '../engine/conversation.js'
import {parseMode} from '../engine/permissions/index.js'
import {Tally} from '../features/jobs/index.js'
import {timedOut} from '../frontends/headless/stopper.js'
import {Unattended, type UnattendedOptions} from '../frontends/headless/unattended.js'
import {approverOf} from './callbacks.js'
import {prepare} from './prepare.js'
import {startTurn} from './turn.js'
import type {Conversation, ConversationOptions, RunOptions, RunResult, Turn} from './types.js'

/** Hands events to the program. A listener that fails ends the work, since the program no longer sees it. */
class Listener {
  readonly failed = new AbortController()
  /** Takes the events of the turn that is running. */
  ofTurn: ((event: AgentEvent) => void) | undefined

  constructor(private readonly onEvent: ConversationOptions['onEvent']) {}

  readonly emit = (original: AgentEvent): void => {
    // A copy, so that a program cannot change a call after it has been judged.
    const event = structuredClone(original)
    this.ofTurn?.(event)
    void (async () => this.onEvent?.(event))().catch((error: unknown) =>
      this.failed.abort(new Halt('error', `onEvent failed: ${messageOf(error)}`)),
    )
  }

  readonly warn = (text: string): void => this.emit({type: 'warning', text})
}

interface Parts {
  options: UnattendedOptions
  work: Unattended
  engine: Engine
  listener: Listener
  approver: Approver | undefined
  signal: AbortSignal | undefined
}

class ProgramConversation implements Conversation {
  private readonly closing = new AbortController()
  private turn = new AbortController()
  private idle: Promise<unknown> = Promise.resolve()
  private readonly images: string[]
  private closed: ReturnType<Conversation['close']> | undefined

  constructor(private readonly parts: Parts) {
    this.images = parts.options.images
  }

  get sessionId(): string {
    return this.parts.engine.session.id
  }

  send(message: string, {signal}: {signal?: AbortSignal} = {}): Turn {
    const turn = startTurn(async (emit) => {
      if (typeof message !== 'string' || message.trim() === '')
        throw new UsageError('The prompt is empty. Say what you want done, as text.')
      if (this.closed) throw new UsageError('This conversation is closed. Open another, with "resume" to go on.')
      await this.idle
      return this.answer(message, signal, emit)
    })
    this.idle = Promise.allSettled([this.idle, turn])
    return turn
  }

  steer(message: string): Promise<boolean> {
    return this.parts.engine.steer({typed: message})
  }

  interrupt(): void {
    this.turn.abort(new Halt('interrupted', 'Interrupted.'))
  }

  setModel(model: string): void {
    this.parts.engine.models.select({model})
  }

  setPermissionMode(mode: string): void {
    if (/^dont.?ask$/i.test(mode)) throw new UsageError('dontAsk is chosen at the start. Have "approve" return false.')
    this.parts.engine.setMode(parseMode(mode))
  }

  close(): ReturnType<Conversation['close']> {
    this.closing.abort(new Halt('interrupted', 'The conversation was closed.'))
    this.closed ??= this.idle.then(async () => ({worktree: await this.parts.work.close()}))
    return this.closed
  }

  private async answer(typed: string, own: AbortSignal | undefined, emit: Listener['emit']): Promise<RunResult> {
    const {options, work, listener, approver} = this.parts
    const turn = new AbortController()
    this.turn = turn
    const signals = [own, this.parts.signal, turn.signal, this.closing.signal, listener.failed.signal]
    const signal = AbortSignal.any(signals.flatMap((each) => each ?? []))
    if (signal.aborted) return new Tally().result(failedOutcome(signal.reason, signal), this.sessionId)
    const {timeoutMs} = options
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => turn.abort(timedOut(timeoutMs)), timeoutMs)
    const images = this.images.splice(0)
    listener.ofTurn = emit
    try {
      return await work.answer({typed, images}, {signal, approver, emit: listener.emit})
    } finally {
      listener.ofTurn = undefined
      clearTimeout(timer)
    }
  }
}

async function openParts(given: ConversationOptions, packageRoot: string, isOneRun: boolean): Promise<Parts> {
  const listener = new Listener(given.onEvent)
  const options = await prepare(given, packageRoot, listener.warn)
  const undoing = Object.entries(given).find(([name, value]) => /^(rollbackOnFailure|retryWith)$/.test(name) && value)
  if (undoing && !isOneRun)
    throw new UsageError(`${undoing[0]} undoes one prompt, so it cannot go with a conversation. Use run().`)
  const conditions = {...options.conditions, staysOpen: !isOneRun}
  const work = new Unattended({...options, conditions}, listener.warn)
  try {
    const approver = approverOf(given, listener.warn)
    const engine = await work.open(given.signal, {programAnswers: approver && 'approvals'})
    return {options, work, listener, approver, signal: given.signal, engine}
  } catch (error) {
    await work.abandon(error)
    throw error
  }
}

export async function open(options: ConversationOptions, packageRoot: string): Promise<Conversation> {
  if ('prompt' in options) throw new UsageError('A conversation takes no prompt option. Give it to send().')
  return new ProgramConversation(await openParts(options, packageRoot, false))
}

export async function run(given: RunOptions, packageRoot: string): Promise<RunResult> {
  const {prompt, ...options} = {...given}
  if (typeof prompt !== 'string' || prompt.trim() === '')
    throw new UsageError('There is no prompt. Give one, as in: run({prompt: "fix the failing test"}).')
  let parts: Parts | undefined
  try {
    parts = await openParts(options, packageRoot, true)
    return await parts.work.finish(await new ProgramConversation(parts).send(prompt))
  } catch (error) {
    await parts?.work.abandon(error)
    if (error instanceof UsageError) throw error
    return new Tally().result(failedOutcome(error, new AbortController().signal), null)
  }
}
