import type {Project} from '../../config/project.js'
import type {Approver} from '../../core/approver.js'
import {CcError} from '../../core/errors.js'
import {type Channel, type Ending, Halt, type Outcome} from '../../core/events.js'
import {type Content, reminderBlock, textBlock} from '../../core/messages.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Models} from '../providers/selection.js'
import type {CurrentSession} from '../sessions/current.js'
import {type AgentType, findAgentType} from './agent-types.js'
import type {AgentFactory} from './factory.js'
import {narrowedTo} from './narrowing.js'
import type {Role} from './role.js'
import {SUB_AGENT_PROMPT} from './system-prompt.js'

const MAX_SUB_AGENT_DEPTH = 2
const MAX_SUB_AGENTS_PER_PROMPT = 25
const MAX_REMEMBERED = 100

export interface SubAgentTask {
  /** A type's name, or a type made for the occasion. */
  type: string | AgentType
  prompt: string
  /** What goes before the prompt, such as attached files. */
  context?: Content[]
}

export interface SubAgentRecord {
  id: string
  type: string
  prompt: string
  depth: number
  startedAt: number
  endedAt?: number
  status: 'running' | Ending
}

export interface SubAgentsParts {
  project: Project
  options: Pick<RunOptions, 'appendSystemPrompt'>
  models: Models
  current: CurrentSession
  factory: AgentFactory
}

/** Starts the sub-agents of a conversation, each in a session of its own, and keeps a list of them. */
export class SubAgents {
  readonly records: SubAgentRecord[] = []
  private started = 0
  private lastQuestion: Promise<unknown> = Promise.resolve()

  constructor(private readonly parts: SubAgentsParts) {}

  resetLimit(): void {
    this.started = 0
  }

  /** `callId` ties the child's events to the tool call that started it. */
  async run(task: SubAgentTask, channel: Channel & {callId?: string}, parent: Role): Promise<Outcome> {
    const {project, factory} = this.parts
    const warn = (text: string): void => channel.emit({type: 'warning', text})
    const type = typeof task.type === 'string' ? findAgentType(project, task.type, warn) : task.type
    if (++this.started > MAX_SUB_AGENTS_PER_PROMPT)
      throw new CcError(
        `One prompt may start ${MAX_SUB_AGENTS_PER_PROMPT} sub-agents. Do the rest of the work yourself.`,
      )
    const role = this.childRole(type, parent)
    const record = this.remember({id: role.session.id, type: type.name, prompt: task.prompt, depth: role.depth})
    const subAgent = {name: type.name, callId: channel.callId ?? record.id}
    try {
      const started = {name: 'SubagentStart', agentId: record.id, agentType: type.name} as const
      const {context, halt} = await factory.runHook(started, channel, role)
      if (halt !== undefined) throw new Halt('error', `A SubagentStart hook stopped the run: ${halt}`)
      const fromHooks = context.map((text) => reminderBlock('hook', text))
      const agent = await factory.agentFor(role)
      // A child's own children ask through the queue that it was given.
      const approver = parent.depth === 0 && channel.approver ? this.oneAtATime(channel.approver) : channel.approver
      const outcome = await agent.run(
        {content: [...fromHooks, ...(task.context ?? []), textBlock(task.prompt)], typed: task.prompt},
        {
          signal: channel.signal,
          approver: approver && {
            approve: (request, signal) => approver.approve({agentId: record.id, ...request}, signal),
            ask: (question, signal) => approver.ask(question, signal),
          },
          emit: (event) => channel.emit({subAgent, ...event}),
        },
      )
      record.status = outcome.ending
      return outcome
    } finally {
      if (record.status === 'running') record.status = 'error'
      record.endedAt = Date.now()
      role.session.close()
    }
  }

  private childRole(type: AgentType, parent: Role): Role {
    const {current, project, models, options} = this.parts
    const {tools} = project.catalog
    const narrowed = narrowedTo(type, parent, models.choice, tools)
    const depth = parent.depth + 1
    const withheld = tools.all.filter(
      ({needsUser, family}) => needsUser || (family === 'agent' && depth >= MAX_SUB_AGENT_DEPTH),
    )
    return {
      ...narrowed,
      session: current.session.forSubAgent(project.workspace.cwd),
      depth,
      subAgent: type.name,
      // Its parent's guards hold for it too, but only its own file says when it may stop.
      hooks: [
        ...(parent.hooks ?? []).filter(({event}) => /Tool|Permission/.test(event)),
        ...(type.hooks ?? []).map((hook) => (hook.event === 'Stop' ? {...hook, event: 'SubagentStop' as const} : hook)),
      ],
      flags: {
        systemPrompt: type.instructions,
        appendSystemPrompt: [options.appendSystemPrompt, SUB_AGENT_PROMPT].filter(Boolean).join('\n\n'),
      },
      mayUse: (tool) => narrowed.mayUse(tool) && !withheld.some(({name}) => name === tool),
    }
  }

  private remember(about: Pick<SubAgentRecord, 'id' | 'type' | 'prompt' | 'depth'>): SubAgentRecord {
    const record: SubAgentRecord = {...about, startedAt: Date.now(), status: 'running'}
    this.records.push(record)
    if (this.records.length > MAX_REMEMBERED) this.records.shift()
    return record
  }

  /** Children run side by side, but a person answers one question at a time. */
  private oneAtATime(approver: Approver): Approver {
    const inTurn = <Answer>(signal: AbortSignal, ask: () => Promise<Answer>): Promise<Answer> => {
      const answer = this.lastQuestion.then(() => (signal.aborted ? Promise.reject(signal.reason) : ask()))
      this.lastQuestion = answer.catch(() => {})
      return answer
    }
    return {
      approve: (request, signal) => inTurn(signal, () => approver.approve(request, signal)),
      ask: (question, signal) => inTurn(signal, () => approver.ask(question, signal)),
    }
  }
}
