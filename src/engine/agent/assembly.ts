import type {Project} from '../../config/project.js'
import type {Checkpointer} from '../../core/checkpoints.js'
import type {Channel} from '../../core/events.js'
import type {Labels} from '../../core/labels.js'
import type {Gate} from '../../core/permissions.js'
import type {RunOptions} from '../../core/run-options.js'
import {Compactor} from '../context/compactor.js'
import {summarize} from '../context/summary.js'
import type {Hooks} from '../hooks/runner.js'
import type {Models} from '../providers/selection.js'
import type {CurrentSession} from '../sessions/current.js'
import {labelsOf} from '../sessions/labels.js'
import type {Session} from '../sessions/session.js'
import type {AgentType} from './agent-types.js'
import {type AsideSubject, askAside} from './aside.js'
import type {Budget} from './budget.js'
import {AgentFactory, type Contributions} from './factory.js'
import {MainAgent} from './main-agent.js'
import type {ModelAccess, Reply} from './model-call.js'
import {SubAgents} from './sub-agents.js'

export interface AssemblyParts {
  project: Project
  options: RunOptions
  agentType: AgentType | undefined
  models: Models
  budget: Budget
  gate: Gate
  hooks: Hooks
  checkpoints: Checkpointer
  current: CurrentSession
  contributions(): Contributions
}

export interface Agents {
  main: MainAgent
  subAgents: SubAgents
  factory: AgentFactory
  compactor: Compactor
  /** `purpose` names the request in the cost report. */
  ask(session: Session, purpose: string, question: string, channel: Channel): Promise<Reply>
}

/** Connects a conversation's agents to each other, and to the model, the gate and the log. */
export function assembleAgents(parts: AssemblyParts): Agents {
  const {project, options, agentType, models, budget, gate, hooks, checkpoints, current, contributions} = parts
  const labels = (): Labels => labelsOf(project, options.tags)
  const modelAccess = (subAgent?: string): ModelAccess => {
    const {session} = current
    return {
      provider: models.provider,
      budget,
      recordUsage: (record) => void session.append({type: 'usage', ...record, subAgent, labels: labels()}),
    }
  }
  const askAbout = (about: AsideSubject, purpose: string, question: string, channel: Channel): Promise<Reply> => {
    const subject = {...about, model: about.model ?? models.choice.model, thinking: models.thinking}
    return askAside(modelAccess(purpose), subject, question, channel)
  }
  const ask: Agents['ask'] = (session, ...rest) => askAbout({session}, ...rest)
  const compactor = new Compactor({
    project,
    runHook: (event, channel) => current.runHook(event, channel),
    live: {
      contextWindow: (model) => models.provider.contextWindow(model),
      isScripted: () => options.fake !== undefined || options.record !== undefined,
      summarize: (about, focus, channel) => summarize((text) => askAbout(about, 'compaction', text, channel), focus),
      async afterCompaction(session, channel) {
        if (session === current.session) await current.announceCompaction(channel)
      },
    },
  })
  const factory: AgentFactory = new AgentFactory({
    project,
    interactive: options.interactive === true,
    programAnswers: options.programAnswers,
    timeLimit: options.timeLimit,
    gate,
    hooks,
    checkpoints,
    current,
    compactor,
    contributions,
    modelAccess,
    runSubAgent: (task, channel, parent) => subAgents.run(task, channel, parent),
  })
  const subAgents = new SubAgents({project, options, models, current, factory})
  const extensions = (): Contributions['extensions'] => contributions().extensions
  const main = new MainAgent({
    project,
    options,
    agentType,
    models,
    checkpoints,
    current,
    factory,
    subAgents,
    extensions,
  })
  return {main, subAgents, factory, compactor, ask}
}
