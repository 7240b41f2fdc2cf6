import type {Approver} from '../../core/approver.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {type Channel, Halt} from '../../core/events.js'
import {type JsonObject, valueAt} from '../../core/json.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Conversation, Line} from '../../engine/conversation.js'
import type {Conditions} from '../../features/jobs/conditions.js'
import {announcementOf} from './announcement.js'
import {programApprover} from './control/approver.js'
import {Controls} from './control/controls.js'
import {capabilitiesOf, checkFields, optionsOf, sdkAnnouncementOf} from './control/initialize.js'
import {Peer} from './control/peer.js'
import type {HeadlessOptions} from './options.js'
import type {Output} from './output.js'
import type {Stopper} from './stopper.js'
import {type IncomingMessage, StreamInput} from './stream-input.js'
import {warn} from './trace.js'
import type {Unattended} from './unattended.js'

/** What the program composed itself is text, in which no command or `@path` counts. */
function lineOf({text, images: imageData, line}: IncomingMessage): Line {
  return line.client_composed === true ? {typed: '', piped: text, imageData} : {typed: text, imageData}
}

/** `--input-format stream-json`: a program sends messages and control requests, and each message gets a result. */
export class Dialogue {
  private readonly peer: Peer
  private readonly controls: Controls
  private readonly conditions: Conditions = {reportChanges: true, staysOpen: true}
  private opened: Promise<Conversation> | undefined
  /** Control requests take effect in order, and before the message that follows them. */
  private served: Promise<unknown> = Promise.resolve()
  private initial: Partial<RunOptions> = {}
  private turn = new AbortController()
  private stage: 'opening' | 'announced' | 'talking' = 'opening'
  private exitCode = 0

  constructor(
    private readonly options: HeadlessOptions,
    private readonly work: Unattended,
    private readonly output: Output,
    private readonly stopper: Stopper,
  ) {
    this.controls = new Controls(options.run, options.mayBypass === true)
    this.peer = new Peer(
      (line) => output.line(line),
      (request) => this.serve(request),
    )
  }

  /** Resolves with the exit code. */
  async run(): Promise<number> {
    const {prompt, images} = this.options
    const {signal} = this.stopper
    // The SDK begins with `initialize`. Another program may wait for our first line.
    if (!this.output.claudeTools) await this.announce()
    const input = new StreamInput(this.peer, (message) => this.steer(message), signal)
    if (prompt !== undefined) await this.reply({typed: prompt, images})
    if (!signal.aborted)
      for await (const message of input) {
        this.replay(message)
        if (!(await message.steered)) await this.reply(lineOf(message))
        if (signal.aborted) break
      }
    await this.served
    if (this.stage !== 'talking') signal.throwIfAborted()
    const worktree = await this.work.close()
    if (worktree) this.output.line({type: 'system', subtype: 'worktree', ...worktree})
    return this.exitCode
  }

  private async steer(message: IncomingMessage): Promise<boolean> {
    return this.stage === 'talking' && (await this.conversation()).steer(lineOf(message))
  }

  private replay({line}: IncomingMessage): void {
    const uuid = typeof line.uuid === 'string' ? line.uuid : undefined
    if (this.options.replaysMessages) this.output.line({...line, isReplay: true}, uuid)
  }

  private conversation(): Promise<Conversation> {
    const {neverAsks, rules} = this.controls
    // The gate would hold `dontAsk` for good, and the SDK may leave that mode again.
    const mode = neverAsks && this.output.claudeTools && {permissionMode: 'default'}
    this.opened ??= this.work.open(this.stopper.signal, {...this.initial, ...rules, ...mode}).then((conversation) => {
      this.output.sessionId = conversation.session.id
      return conversation
    })
    return this.opened
  }

  private async announce(): Promise<void> {
    const {output, stopper} = this
    const conversation = await this.conversation()
    const line = await announcementOf(conversation, stopper.signal, output.claudeTools)
    if (output.claudeTools) Object.assign(line, sdkAnnouncementOf(conversation))
    output.line(this.controls.neverAsks && output.claudeTools ? {...line, permissionMode: 'dontAsk'} : line)
    this.stage = 'announced'
  }

  private async reply(line: Line): Promise<void> {
    const {output, stopper} = this
    this.turn = new AbortController()
    const signal = AbortSignal.any([stopper.signal, this.turn.signal])
    await this.served
    stopper.signal.throwIfAborted()
    if (this.stage === 'opening') await this.announce()
    this.stage = 'talking'
    const approver = this.approverFor(await this.conversation())
    const channel: Channel = {signal, approver, emit: (event) => output.event(event)}
    const code = await this.work.answer(line, channel, this.conditions).then(
      (result) => {
        output.sessionId = result.session_id
        return output.result(result, {quiet: stopper.pipeClosed})
      },
      (error: unknown) => output.failure(error),
    )
    // The program that interrupted a turn knows that it did.
    if (stopper.signal.aborted || !signal.aborted) this.exitCode = Math.max(this.exitCode, code)
  }

  private approverFor(conversation: Conversation): Approver | undefined {
    if (!this.options.asksProgram || this.controls.neverAsks) return undefined
    const program = programApprover(this.peer, conversation.project.catalog.tools, {
      interrupt: () => this.interrupt(),
      updatePermissions: (update) => this.guarding(() => this.controls.updatePermissions(update, conversation)),
    })
    return {
      ...program,
      // The mode may change during a turn.
      approve: async (request, signal) =>
        this.controls.neverAsks
          ? {answer: 'no', reason: 'The dontAsk mode refuses whatever would ask.'}
          : program.approve(request, signal),
    }
  }

  private interrupt(): void {
    this.turn.abort(new Halt('interrupted', 'Interrupted by a control request.'))
  }

  /** What may be a guard stops the run if it cannot be honoured. */
  private guarding(apply: () => void): void {
    try {
      apply()
    } catch (error) {
      this.refuse(error)
    }
  }

  private refuse(error: unknown): never {
    this.stopper.stop(new Halt('error', messageOf(error)), error instanceof UsageError ? error.exitCode : 1)
    throw error
  }

  private async serve(request: JsonObject): Promise<JsonObject | undefined> {
    if (request.subtype === 'interrupt') return void this.interrupt()
    const hosted = this.initial.hostedServers?.find(({name}) => name === request.server_name)
    if (request.subtype === 'mcp_message' && hosted) return void hosted.onMessage?.(request.message)
    const serving = this.served.then(async () =>
      request.subtype === 'initialize'
        ? this.initialize(request).catch((error: unknown) => this.refuse(error))
        : this.controls.serve(request, await this.conversation()),
    )
    this.served = serving.catch(() => {})
    return serving
  }

  private async initialize(request: JsonObject): Promise<JsonObject> {
    checkFields(request, warn)
    const initial = optionsOf(request, this.options.run, this.peer)
    if (this.stage === 'talking') {
      if (JSON.stringify(initial) === JSON.stringify(this.initial)) return capabilitiesOf(await this.conversation())
      throw new UsageError('"initialize" came after the first message, too late to be honoured. Send it first.')
    }
    if (valueAt(request, 'jsonSchema')) {
      const {loadOutputSchema} = await import('../../features/jobs/output-schema.js')
      this.conditions.schema = loadOutputSchema(JSON.stringify(request.jsonSchema))
    }
    this.initial = initial
    this.opened = undefined
    this.stage = 'opening'
    return capabilitiesOf(await this.conversation())
  }
}
