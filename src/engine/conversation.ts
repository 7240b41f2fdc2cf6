import type {Definition} from '../config/definitions.js'
import type {Project} from '../config/project.js'
import type {Checkpointer} from '../core/checkpoints.js'
import type {CommandTable, SlashOutcome} from '../core/commands.js'
import type {Prefix} from '../core/entries.js'
import {messageOf, UsageError} from '../core/errors.js'
import {type Channel, type Outcome, SUBTYPES} from '../core/events.js'
import type {SessionEndReason, SessionSource} from '../core/hooks.js'
import type {Env} from '../core/host.js'
import type {JsonObject} from '../core/json.js'
import {type Content, textBlock} from '../core/messages.js'
import type {Admission, Gate, GateCall, Mode, TurnDenial, Verdict} from '../core/permissions.js'
import type {PromptInput} from '../core/prompt-input.js'
import type {RunOptions} from '../core/run-options.js'
import {MAX_TIMEOUT_MS, type Sandbox} from '../core/shell.js'
import {parseSlashLine, shortcutOf} from '../core/slash-line.js'
import type {ToolOutput} from '../core/tool.js'
import type {AgentType} from './agent/agent-types.js'
import {type Agents, assembleAgents} from './agent/assembly.js'
import {ownCall, readReferences} from './agent/attachments.js'
import type {Budget} from './agent/budget.js'
import type {Contributions} from './agent/factory.js'
import type {TurnScope} from './agent/main-agent.js'
import type {Reply} from './agent/model-call.js'
import type {CallResult} from './agent/pipeline.js'
import type {SubAgentRecord, SubAgentTask} from './agent/sub-agents.js'
import {type Line, type Routed, route} from './commands/router.js'
import type {CompactRequest} from './context/compactor.js'
import {hooksOfDefinition} from './hooks/frontmatter.js'
import type {Hooks} from './hooks/runner.js'
import {KeyMask} from './key-mask.js'
import type {PluginHost} from './plugins/host.js'
import type {Models} from './providers/selection.js'
import {CurrentSession} from './sessions/current.js'
import {labelsOf} from './sessions/labels.js'
import {RunRecorder} from './sessions/run-recorder.js'
import type {Session} from './sessions/session.js'
import type {SessionStore} from './sessions/store.js'

export type {Contributions, Line, Routed, SubAgentRecord}

/** Makes a feature's state for one conversation, such as its shells. */
export type Service<State> = (conversation: Conversation) => State

export interface ConversationParts {
  options: Readonly<RunOptions>
  project: Project
  models: Models
  budget: Budget
  gate: Gate
  hooks: Hooks
  plugins: PluginHost
  checkpoints: Checkpointer
  sandbox: Sandbox | undefined
  agentType: AgentType | undefined
  session: Session
  source: SessionSource
  join: Service<Contributions>
  openCommands: Service<Promise<CommandTable>>
  warn(text: string): void
}

const subtypeOf = ({ending}: Outcome): string => SUBTYPES[ending]

/** The one door to the engine, for front ends, features and commands. What leaves through it holds no API key. */
export class Conversation {
  readonly options: Readonly<RunOptions>
  readonly project: Project
  readonly models: Models
  readonly budget: Budget
  readonly checkpoints: Checkpointer
  readonly sandbox: Sandbox | undefined
  private readonly gate: Gate
  private readonly mask: KeyMask
  private readonly current: CurrentSession
  private readonly agents: Agents
  private readonly contributions: Contributions
  private readonly services = new Map<Service<unknown>, unknown>()
  private modeBeforePlan: Mode | undefined

  constructor(private readonly parts: ConversationParts) {
    const {project, models, gate, hooks} = parts
    this.options = parts.options
    this.project = project
    this.models = models
    this.budget = parts.budget
    this.checkpoints = parts.checkpoints
    this.sandbox = parts.sandbox
    this.gate = gate
    this.mask = new KeyMask(() => models.keys)
    const describe = (): {mode: Mode; model: string} => ({mode: gate.mode, model: models.choice.model})
    const hideKeys = (text: string): string => this.mask.hide(text)
    this.current = new CurrentSession(
      {project, hooks, describe, hideKeys, warn: this.warn},
      parts.session,
      parts.source,
    )
    this.agents = assembleAgents({...parts, current: this.current, contributions: () => this.contributions})
    this.contributions = parts.join(this)
  }

  /** For what goes wrong outside any one prompt. */
  readonly warn = (text: string): void => this.parts.warn(this.mask.hide(text))

  /** A feature's state in this conversation, made at its first use. */
  use<State>(service: Service<State>): State {
    if (!this.services.has(service)) this.services.set(service, service(this))
    return this.services.get(service) as State
  }

  get plugins(): PluginHost {
    return this.parts.plugins
  }

  /** For what a feature prints or saves by itself. */
  hideKeys<Value>(value: Value): Value {
    return this.mask.hide(value)
  }

  /** Has plugins' observers see all of `work` as one run. */
  asRun<Result>(
    outer: Channel,
    work: (channel: Channel) => Promise<Result>,
    statusOf?: (result: Result) => string,
  ): Promise<Result> {
    const {plugins, project, models} = this
    if (outer.observedBy === plugins || plugins.observers.length === 0) return work(outer)
    const {provider, model} = models.choice
    const facts = {sessionId: this.session.id, labels: labelsOf(project, this.options.tags), provider, model}
    return import('./plugins/activities.js').then((module) => module.observeRun(plugins, facts, outer, work, statusOf))
  }

  // Lines and prompts

  /** Handles a line to its end. `show` is given what a command has to show, before any prompt of its is sent. */
  async send(line: Line, channel: Channel, show: (routed: Routed) => unknown): Promise<Outcome | undefined> {
    const recorder = new RunRecorder(this)
    const routed = await this.route(line, channel)
    await show(routed)
    const outcome = routed.prompt ? await this.prompt(routed.prompt, channel) : routed.outcome
    if (outcome) {
      await recorder.endAttempt()
      recorder.finish(outcome)
    }
    return outcome
  }

  /** The first half of `send`, for a caller that adds to the prompt: runs a command or shortcut, and sends nothing. */
  route(line: Line, outer: Channel): Promise<Routed> {
    return this.around(outer, (channel) => {
      const runShell = (command: string): Promise<ToolOutput> => this.runAndTell(command, channel)
      return route(line, {commands: () => this.commands(), runShell, remember: (note) => this.remember(note)}, channel)
    })
  }

  /** Runs one prompt to its end. A failure is an outcome; only wrong usage rejects. */
  prompt(input: PromptInput, outer: Channel): Promise<Outcome> {
    return this.around(outer, (channel) => this.agents.main.prompt(input, channel), subtypeOf)
  }

  /**
   * Gives the running turn a message, which the model reads after its current call; calls not yet started are not run.
   * Resolves with false if no turn took it, or `withdrawal` took it back. The caller may then send it as a prompt.
   */
  steer({typed, shortcuts, piped: _piped, ...attached}: Line, withdrawal?: AbortSignal): Promise<boolean> {
    const isText = typed.trim() !== '' && !parseSlashLine(typed) && !(shortcuts && shortcutOf(typed))
    const input = {references: typed, ...attached, text: typed}
    return isText ? this.agents.main.steering.add(input, withdrawal) : Promise.resolve(false)
  }

  /** Asks the model about the conversation without adding to it. `purpose` names the request in the cost report. */
  askAside(purpose: string, question: string, outer: Channel): Promise<Reply> {
    return this.around(outer, (channel) => this.agents.ask(this.session, purpose, question, channel))
  }

  /** Lets a feature put a question to the person once a turn is over, as a new plan does. */
  afterTurn(outer: Channel): Promise<SlashOutcome | undefined> {
    return this.around(outer, async (channel) => {
      for (const extension of this.contributions.extensions) {
        const next = await extension.afterTurn?.(channel)
        if (next) return next
      }
      return undefined
    })
  }

  /** The files that a text names with `@path`, read as they would be for a prompt. */
  readReferences(text: string, outer: Channel): Promise<Content[]> {
    const reader = this.agents.factory.ownPipeline(this.agents.main.role())
    return this.around(outer, (channel) => readReferences({references: text}, this.project, () => reader, channel))
  }

  commands(): Promise<CommandTable> {
    return this.use(this.parts.openCommands)
  }

  /** The system prompt and tools that a new prefix would hold. */
  async nextPrefix(signal?: AbortSignal): Promise<Pick<Prefix, 'system' | 'tools'>> {
    const {main, factory} = this.agents
    return {tools: await this.offeredTools(signal), system: await factory.systemPrompt(main.role().flags)}
  }

  /** True if the history is shorter now. */
  async compact(request: Pick<CompactRequest, 'method' | 'focus'>, outer: Channel): Promise<boolean> {
    const window = await this.models.contextWindow()
    const {compactor} = this.agents
    return this.around(outer, async (channel) =>
      Boolean(await compactor.compact(this.session, {...request, window}, channel)),
    )
  }

  // Sub-agents

  get subAgents(): readonly SubAgentRecord[] {
    return this.agents.subAgents.records
  }

  /** Gives a sub-agent a job of the user's, as a turn of the conversation. */
  delegate(task: {type: string; prompt: string}, outer: Channel): Promise<Outcome> {
    return this.around(outer, (channel) => this.agents.main.delegate(task, channel), subtypeOf)
  }

  runSubAgent(task: SubAgentTask, outer: Channel): Promise<Outcome> {
    const {main, subAgents} = this.agents
    return this.around(outer, (channel) => subAgents.run(task, channel, main.role()))
  }

  /** Gives work that is not a prompt, such as a team of sub-agents, its own limits on turns and sub-agents. */
  resetLimits(): void {
    this.agents.main.resetLimits()
  }

  // Tools

  async offeredTools(signal?: AbortSignal): Promise<Prefix['tools']> {
    const {tools} = await this.agents.factory.toolsFor(this.agents.main.role(), signal)
    return tools.map(({name, description, schema}) => ({name, description, schema}))
  }

  /** Runs a tool through hooks, the gate and checkpoints, for a macro or a plugin. The history is unchanged. */
  runTool(name: string, input: JsonObject, outer: Channel, scope: TurnScope = {}): Promise<CallResult> {
    return this.around(outer, async (channel) => {
      const {pipeline} = await this.agents.factory.toolsFor(this.agents.main.role(scope), channel.signal)
      return pipeline.run(ownCall(name, input), channel)
    })
  }

  /** Runs a command that the user chose, such as --verify's, with a checkpoint but no hook and no gate. */
  runOwnCommand(command: string, outer: Channel): Promise<ToolOutput> {
    const call = ownCall(this.project.catalog.tools.providing('shell'), {command, timeout: MAX_TIMEOUT_MS})
    const pipeline = this.agents.factory.ownPipeline(this.agents.main.role())
    return this.around(outer, (channel) => pipeline.runUngated(call, channel))
  }

  /** Runs a command from the user's input. It passes the gate unless a person typed it at a terminal. */
  async runTypedCommand(command: string, channel: Channel): Promise<CallResult> {
    if (channel.approver) return {output: await this.runOwnCommand(command, channel)}
    const pipeline = this.agents.factory.ownPipeline(this.agents.main.role())
    return this.hideKeys(
      await pipeline.run(ownCall(this.project.catalog.tools.providing('shell'), {command}), {
        ...channel,
        emit: () => {},
      }),
    )
  }

  // Permissions

  get mode(): Mode {
    return this.gate.mode
  }

  /** Throws for a mode that the settings forbid. */
  setMode(mode: Mode): void {
    this.gate.mode = mode
  }

  enterPlanMode(): void {
    if (this.mode !== 'plan') this.modeBeforePlan = this.mode
    this.setMode('plan')
  }

  get modeAfterPlan(): Mode {
    return this.modeBeforePlan ?? 'default'
  }

  /** An unattended run that was started in plan mode stays in it, whatever its prompt says. */
  leavePlanMode(): void {
    if (this.mode !== 'plan') return
    if (this.modeBeforePlan === undefined && !this.options.interactive)
      throw new UsageError('This run was started in plan mode, which is a ceiling. Give it another --permission-mode.')
    this.setMode(this.modeAfterPlan)
    this.modeBeforePlan = undefined
  }

  /** Adds deny rules until the running turn ends, for all its agents. */
  denyForTurn(denials: readonly TurnDenial[]): void {
    this.agents.main.denyForTurn(denials)
  }

  /** The verdict that a call would get now. Nothing is run. */
  judge(call: GateCall): Promise<Verdict> {
    return this.gate.judge(call, this.agents.main.role().scope)
  }

  /** False for a file that a deny rule, an ask rule or the credential guard covers. */
  mayRead(path: string): boolean {
    return this.gate.mayRead(path)
  }

  /** Lets the model use something in every mode. */
  admit(admission: Admission): void {
    this.gate.admit(admission)
  }

  // Sessions

  get session(): Session {
    return this.current.session
  }

  get sessions(): SessionStore {
    return this.current.store
  }

  /** Puts a skill's or macro's hooks in force for the rest of the session. */
  adoptHooks(definition: Definition, channel: Pick<Channel, 'emit'>): void {
    const warn = (text: string): void => channel.emit({type: 'warning', text})
    this.current.adoptHooks(definition.file, hooksOfDefinition(definition, this.project, warn))
  }

  /** What SessionStart hooks have set for commands. */
  get hookVariables(): Env {
    return this.parts.hooks.variables
  }

  /** Runs the SessionStart hooks. The first prompt does so if the front end has not. */
  announceSession(outer: Channel): Promise<void> {
    return this.around(outer, (channel) => this.current.announce(channel))
  }

  /** Tells the Notification hooks that the user has not come back. */
  async notifyIdle(outer: Channel): Promise<void> {
    const event = {name: 'Notification', type: 'idle_prompt', message: 'cc is waiting for your input'} as const
    await this.around(outer, (channel) => this.current.runHook(event, channel))
  }

  /** Starts an empty session. The old one stays resumable. */
  newSession(): Promise<void> {
    return this.current.clear()
  }

  forkSession(): Promise<void> {
    return this.current.fork()
  }

  resumeSession(idPrefix: string): Promise<void> {
    return this.current.resume(idPrefix)
  }

  /** Ends the session and everything that the conversation started. Never rejects. */
  async close(reason: SessionEndReason = 'other'): Promise<void> {
    const report = (error: unknown): void => this.warn(messageOf(error))
    await this.current.end(reason).catch(report)
    await Promise.all(this.contributions.extensions.map((extension) => extension.close?.().catch(report)))
    await this.plugins.close()
    await this.sandbox?.close().catch(report)
  }

  private around<Result>(
    outer: Channel,
    work: (channel: Channel) => Promise<Result>,
    statusOf?: (result: Result) => string,
  ): Promise<Result> {
    return this.asRun(outer, (channel) => this.mask.around(channel, work), statusOf)
  }

  /** `! command`: the model is told what it printed. */
  private async runAndTell(command: string, channel: Channel): Promise<ToolOutput> {
    const {output, denial} = await this.runTypedCommand(command, channel)
    const content = [textBlock(`I ran this in the shell:\n$ ${command}\n${output.text}`)]
    if (!denial) this.session.append({type: 'message', message: {role: 'user', content}})
    return output
  }

  private remember(note: string): Promise<string> {
    const keeper = this.contributions.extensions.find((extension) => extension.remember)
    return keeper?.remember?.(note, this.session.state) ?? Promise.reject(new UsageError('Nothing keeps notes here.'))
  }
}
