import type {Project} from '../config/project.js'
import type {Checkpointer} from '../core/checkpoints.js'
import {messageOf, UsageError} from '../core/errors.js'
import {type Channel, Halt, type Outcome} from '../core/events.js'
import type {Extension} from '../core/extension.js'
import type {HookEvent, HookOutcome, Hooks, SessionEndReason, SessionSource} from '../core/hooks.js'
import type {JsonObject} from '../core/json.js'
import {reminderBlock, textBlock} from '../core/messages.js'
import type {Gate, Mode} from '../core/permissions.js'
import type {PromptInput} from '../core/prompt-input.js'
import type {RunOptions} from '../core/run-options.js'
import type {Sandbox} from '../core/shell.js'
import type {ToolOutput, ToolSpec} from '../core/tool.js'
import type {Connections} from '../features/mcp/connections.js'
import {MAX_TIMEOUT_MS} from '../features/shell/tools.js'
import type {Toolbox} from '../features/toolbox.js'
import {type AgentType, narrowedTo} from './agent/agent-types.js'
import {ownCall} from './agent/attachments.js'
import {type Budget, TurnLimit} from './agent/budget.js'
import {equip, pipelineFor, type Role} from './agent/factory.js'
import type {Payer} from './agent/model-call.js'
import type {CallResult} from './agent/pipeline.js'
import {sendPrompt} from './agent/prompting.js'
import {SubAgents} from './agent/sub-agents.js'
import type {Models} from './providers/selection.js'
import {Session} from './sessions/session.js'
import {SessionStore} from './sessions/store.js'

export interface RuntimeParts {
  readonly options: Readonly<RunOptions>
  readonly project: Project
  readonly models: Models
  readonly gate: Gate
  readonly hooks: Hooks
  readonly checkpoints: Checkpointer
  readonly sandbox: Sandbox | undefined
  readonly toolbox: Toolbox
  readonly connections: Connections
  readonly extensions: readonly Extension[]
  readonly budget: Budget
  /** What `--agent` names. */
  readonly agentType: AgentType | undefined
  /** For what goes wrong outside any one prompt. */
  readonly warn: (text: string) => void
}

type Turn = Pick<PromptInput, 'preApproved' | 'ceiling' | 'continuesTurn'>

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor assigns every part
export class Runtime {
  readonly subAgents = new SubAgents(this)
  private turns: TurnLimit
  private modeBeforePlan: Mode | undefined
  /** The source of a SessionStart event that is still to be sent. */
  private unannounced: SessionSource | undefined
  /** What the SessionStart hooks said, until a prompt takes it. */
  private start: HookOutcome | undefined

  constructor(
    parts: RuntimeParts,
    private current: Session,
    source: SessionSource,
  ) {
    Object.assign(this, parts)
    current.maskWith(parts.models.hideKeys)
    this.turns = new TurnLimit(parts.options.maxTurns)
    this.unannounced = source
  }

  get session(): Session {
    return this.current
  }

  get sessions(): SessionStore {
    return new SessionStore(this.project.host.places, this.project.workspace)
  }

  /** Runs one prompt to its end. A failure is an outcome; only wrong usage rejects. */
  prompt(input: PromptInput, channel: Channel): Promise<Outcome> {
    if (!input.continuesTurn) this.startCountingTurns()
    return sendPrompt(this, input, channel)
  }

  /** Gives a piece of work that is not a prompt, such as a team of sub-agents, a limit on turns of its own. */
  startCountingTurns(): void {
    this.turns = new TurnLimit(this.options.maxTurns)
    this.subAgents.startCounting()
  }

  /** Runs a tool through hooks, the gate and checkpoints, for a macro or a plugin. The conversation is unchanged. */
  async runTool(name: string, input: JsonObject, channel: Channel, turn: Turn = {}): Promise<CallResult> {
    const {pipeline} = await equip(this, this.mainRole(turn), channel.signal)
    return pipeline.run(ownCall(name, input), channel)
  }

  /** Runs a command that the user chose, such as --verify's: like `run_shell`, but with no hook and no gate. */
  runOwnCommand(command: string, channel: Channel): Promise<ToolOutput> {
    const call = ownCall('run_shell', {command, timeout: MAX_TIMEOUT_MS})
    return pipelineFor(this, this.mainRole(), this.toolbox.tools).runUngated(call, channel)
  }

  /** Runs a command from the user's input. It passes the gate unless a person typed it at a terminal. */
  async runTypedCommand(command: string, channel: Channel): Promise<CallResult> {
    if (channel.approver) return {output: await this.runOwnCommand(command, channel)}
    const pipeline = pipelineFor(this, this.mainRole(), this.toolbox.tools)
    return pipeline.run(ownCall('run_shell', {command}), {...channel, emit: () => {}})
  }

  /** Runs `! command` and adds it to the conversation. */
  async runUserShell(command: string, channel: Channel): Promise<ToolOutput> {
    const {output, denial} = await this.runTypedCommand(command, channel)
    const content = [textBlock(`I ran this in the shell:\n$ ${command}\n${output.text}`)]
    if (!denial) this.session.append({type: 'message', message: {role: 'user', content}})
    return output
  }

  enterPlanMode(): void {
    if (this.gate.mode !== 'plan') this.modeBeforePlan = this.gate.mode
    this.gate.mode = 'plan'
  }

  /** An unattended run that was started in plan mode stays in it, whatever its prompt says. */
  leavePlanMode(): void {
    if (this.gate.mode !== 'plan') return
    if (this.modeBeforePlan === undefined && !this.options.interactive)
      throw new UsageError('This run was started in plan mode, which is a ceiling. Give it another --permission-mode.')
    this.gate.mode = this.modeBeforePlan ?? 'default'
    this.modeBeforePlan = undefined
  }

  /** The tools that the next request would offer. */
  async offeredTools(signal?: AbortSignal): Promise<ToolSpec[]> {
    return (await equip(this, this.mainRole(), signal)).tools
  }

  /** The role of the agent that the user talks to. */
  mainRole({preApproved, ceiling}: Turn = {}): Role {
    const {systemPrompt, appendSystemPrompt} = this.options
    const role: Role = {
      session: this.session,
      model: this.models.choice.model,
      thinking: this.models.thinking,
      turns: this.turns,
      circumstances: {preApproved, ceiling},
      flags: {systemPrompt, appendSystemPrompt},
      depth: 0,
      mayUse: () => true,
    }
    return this.agentType ? narrowedTo(this.agentType, role, this.models.choice) : role
  }

  /** What `callModel` needs. `subAgent` names a request that is not the main conversation's own. */
  payer(subAgent?: string): Payer {
    const {session, budget, models} = this
    return {
      provider: models.provider,
      budget,
      recordUsage: (record) => void session.append({type: 'usage', ...record, subAgent}),
    }
  }

  async runHook(event: HookEvent, channel: Pick<Channel, 'signal' | 'emit'>): Promise<HookOutcome> {
    const {session, gate, models} = this
    const about = {sessionId: session.id, transcriptPath: session.file, mode: gate.mode, model: models.choice.model}
    const outcome = await this.hooks.run(event, about, channel.signal)
    for (const text of outcome.warnings) channel.emit({type: 'warning', text})
    return outcome
  }

  /** Runs the SessionStart hooks, once for each session. The first prompt does so if the front end has not. */
  async announceSession(channel: Pick<Channel, 'signal' | 'emit'>): Promise<void> {
    const source = this.unannounced
    this.unannounced = undefined
    if (source) this.start = await this.runHook({name: 'SessionStart', source}, channel)
  }

  /** The context from the SessionStart hooks. Whoever sends it on empties the list. */
  async startContext(channel: Channel): Promise<string[]> {
    await this.announceSession(channel)
    const {halt, context = []} = this.start ?? {}
    if (halt !== undefined) throw new Halt('error', `A SessionStart hook stopped the session: ${halt}`)
    return context
  }

  /** Lets SessionStart hooks put back what a compaction of this session may have dropped. */
  async announceCompaction(channel: Pick<Channel, 'signal' | 'emit'>): Promise<void> {
    const {context} = await this.runHook({name: 'SessionStart', source: 'compact'}, channel)
    const content = context.map((text) => reminderBlock('hook', text))
    if (content.length > 0) this.session.append({type: 'message', message: {role: 'user', content}})
  }

  /** Starts an empty conversation. The old one stays resumable. */
  async newSession(): Promise<void> {
    const clearedFrom = this.session.entries.length > 1 ? this.session.id : this.session.header?.clearedFrom
    await this.switchTo(Session.create(this.sessions, {cwd: this.project.workspace.cwd, clearedFrom}), 'clear')
  }

  async resumeSession(idPrefix: string): Promise<void> {
    if (!this.session.id.startsWith(idPrefix))
      await this.switchTo(Session.open(this.sessions.find(idPrefix), this.warn), 'resume')
  }

  /** Ends the session and everything that the run started. Never rejects. */
  async close(reason: SessionEndReason = 'other'): Promise<void> {
    const report = (error: unknown): void => this.warn(messageOf(error))
    await this.endSession(reason).catch(report)
    await Promise.all([this.toolbox, ...this.extensions].map((part) => part.close?.().catch(report)))
    await this.sandbox?.close().catch(report)
  }

  private async switchTo(session: Session, source: 'clear' | 'resume'): Promise<void> {
    await this.endSession(source)
    this.current = session
    session.maskWith(this.models.hideKeys)
    this.unannounced = source
    this.start = undefined
  }

  private async endSession(reason: SessionEndReason): Promise<void> {
    const channel: Pick<Channel, 'signal' | 'emit'> = {
      signal: new AbortController().signal,
      emit: (event) => event.type === 'warning' && this.warn(event.text),
    }
    try {
      if (!this.unannounced) await this.runHook({name: 'SessionEnd', reason}, channel)
    } finally {
      this.session.close()
    }
  }
}

/** One run: its parts, and the conversation that it is in now. Front ends and slash commands act through it. */
export interface Runtime extends RuntimeParts {}
