import type {Project} from '../../config/project.js'
import type {Checkpointer} from '../../core/checkpoints.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {type Channel, failedOutcome, Halt, type Inbox, type Outcome} from '../../core/events.js'
import type {Extension} from '../../core/extension.js'
import {type Content, type Message, reminderBlock, textBlock} from '../../core/messages.js'
import type {TurnDenial} from '../../core/permissions.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {RunOptions} from '../../core/run-options.js'
import {modelNamed} from '../providers/choice.js'
import type {Models} from '../providers/selection.js'
import type {CurrentSession} from '../sessions/current.js'
import {type AgentType, findAgentType} from './agent-types.js'
import {readImages, readReferences} from './attachments.js'
import {TurnLimit} from './budget.js'
import type {AgentFactory} from './factory.js'
import {narrowedTo} from './narrowing.js'
import type {Pipeline} from './pipeline.js'
import type {Role} from './role.js'
import {Steering} from './steering.js'
import type {SubAgents} from './sub-agents.js'

export type TurnScope = Pick<PromptInput, 'preApproved' | 'ceiling'>

export interface MainAgentParts {
  project: Project
  options: Pick<RunOptions, 'maxTurns' | 'systemPrompt' | 'appendSystemPrompt'>
  /** What `--agent` names. */
  agentType: AgentType | undefined
  models: Models
  checkpoints: Checkpointer
  current: CurrentSession
  factory: AgentFactory
  subAgents: SubAgents
  extensions(): readonly Extension[]
}

/** The agent that the user talks to, and the turns that it takes. */
export class MainAgent {
  readonly steering = new Steering()
  private turns: TurnLimit
  private denied: TurnDenial[] = []

  constructor(private readonly parts: MainAgentParts) {
    this.turns = new TurnLimit(parts.options.maxTurns)
  }

  role({preApproved, ceiling}: TurnScope = {}): Role {
    const {options, models, current, agentType} = this.parts
    const {systemPrompt, appendSystemPrompt} = options
    const role: Role = {
      session: current.session,
      model: models.choice.model,
      thinking: models.thinking,
      turns: this.turns,
      scope: {preApproved, ceiling},
      flags: {systemPrompt, appendSystemPrompt},
      depth: 0,
      mayUse: () => true,
    }
    return agentType ? narrowedTo(agentType, role, models.choice, this.parts.project.catalog.tools) : role
  }

  resetLimits(): void {
    this.turns = new TurnLimit(this.parts.options.maxTurns)
    this.denied = []
    this.parts.subAgents.resetLimit()
  }

  denyForTurn(denials: readonly TurnDenial[]): void {
    this.denied.push(...denials)
  }

  /** The role in the running turn. It shares the list of denials, and so sees those that are added later. */
  private turnRole(scope?: TurnScope): Role {
    const role = this.role(scope)
    return {...role, scope: {...role.scope, denied: this.denied}}
  }

  /** Takes one prompt through its hooks and attachments to the model. Only wrong usage rejects. */
  prompt(input: PromptInput, outer: Channel): Promise<Outcome> {
    const {steering} = this
    const inbox: Inbox = {arrival: () => steering.arrival, take: () => this.takeInbox(input, outer)}
    return steering.during(() => this.run(input, {...outer, inbox}))
  }

  /** Runs a sub-agent that the user asked for. It is a turn of the conversation, so that /undo and /rewind know it. */
  async delegate(task: {type: string; prompt: string}, channel: Channel): Promise<Outcome> {
    const {current, checkpoints, project, subAgents} = this.parts
    const {session} = current
    const type = findAgentType(project, task.type, (text) => channel.emit({type: 'warning', text}))
    const prompt = `/agents run ${task.type} ${task.prompt}`
    const told = (text: string): Message => ({role: 'user', content: [reminderBlock('sub-agent', text)]})
    const message = told(`The user gave the sub-agent "${type.name}" this job, so it is not yours: ${task.prompt}`)
    const entry = session.append({type: 'message', message, prompt})
    checkpoints.startTurn({sessionId: session.id, entryId: entry.id, prompt})
    this.resetLimits()
    const outcome = await subAgents.run({...task, type}, channel, this.turnRole())
    session.append({type: 'message', message: told(`It ended with: ${outcome.failure ?? outcome.text}`)})
    return outcome
  }

  private async run(input: PromptInput, channel: Channel): Promise<Outcome> {
    if (input.text.trim() === '') throw new UsageError('The prompt is empty. Say what you want done.')
    if (!input.continuesTurn) this.resetLimits()
    const {models, checkpoints, factory} = this.parts
    try {
      this.denyForTurn(input.continuesTurn ? [] : (input.denied ?? []))
      const role = this.turnRole(input)
      const content = [...this.news(), ...(await this.contentOf(input, role, channel))]
      const visionModel = content.some(({type}) => type === 'image') ? models.choice.visionModel : undefined
      const model = visionModel ?? (input.model === undefined ? role.model : modelNamed(models.choice, input.model))
      const agent = await factory.agentFor({...role, model}, channel.signal)
      if (input.continuesTurn) return await agent.run({content}, channel)
      const typed = input.typed ?? input.text
      const onLogged = (entryId: string): void =>
        checkpoints.startTurn({sessionId: role.session.id, entryId, prompt: typed})
      return await agent.run({content, typed, onLogged}, channel)
    } catch (error) {
      if (error instanceof UsageError) throw error
      return failedOutcome(error, channel.signal)
    }
  }

  private news(): Content[] {
    const texts = this.parts.extensions().flatMap((extension) => extension.news?.() ?? [])
    return texts.map((text) => reminderBlock('news', text))
  }

  /** A message that a hook blocks, or that cannot be read, is dropped with a warning, and the turn goes on. */
  private async takeInbox(scope: TurnScope, channel: Channel): Promise<Content[]> {
    const content: Content[] = []
    for (const message of this.steering.take())
      try {
        content.push(...(await this.contentOf(message, this.role(scope), channel)))
      } catch (error) {
        channel.emit({type: 'warning', text: `Your message was not sent. ${messageOf(error)}`})
      }
    return [...this.news(), ...content]
  }

  private async contentOf(input: PromptInput, role: Role, channel: Channel): Promise<Content[]> {
    const {project, factory, extensions} = this.parts
    const reader = factory.ownPipeline(role)
    const allowed = (): Pipeline => factory.ownPipeline({...role, scope: {...role.scope, hookAllowed: true}})
    const images = await readImages(input.images ?? [], project, reader, channel)
    const fromHooks = await this.hookContext(input, role, channel)
    const added = input.continuesTurn
      ? []
      : await Promise.all(extensions().map((extension) => extension.promptContext?.(input.text, channel.signal)))
    return [
      ...fromHooks,
      ...added.flatMap((text) => (text ? [reminderBlock('context', text)] : [])),
      ...(await readReferences(input, project, (isDragged) => (isDragged ? allowed() : reader), channel)),
      ...(input.reminders ?? []).map((text) => reminderBlock('task', text)),
      ...images,
      ...(input.imageData ?? []),
      {...textBlock(input.text), ...(input.continuesTurn && {generated: true})},
    ]
  }

  private async hookContext(input: PromptInput, {hooks}: Role, channel: Channel): Promise<Content[]> {
    const {current} = this.parts
    const context = await current.startContext(channel)
    if (!input.continuesTurn) {
      const submitted = await current.runHook({name: 'UserPromptSubmit', prompt: input.text}, channel, {hooks})
      const objection = submitted.blocked ?? submitted.halt
      if (objection !== undefined) throw new Halt('error', `A UserPromptSubmit hook blocked the prompt: ${objection}`)
      context.push(...submitted.context)
    }
    return context.splice(0).map((text) => reminderBlock('hook', text))
  }
}
