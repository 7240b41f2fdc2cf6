import type {Project} from '../../config/project.js'
import type {Checkpointer} from '../../core/checkpoints.js'
import type {Prefix} from '../../core/entries.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {Extension, Facts} from '../../core/extension.js'
import type {HookEvent, HookOutcome} from '../../core/hooks.js'
import type {Gate} from '../../core/permissions.js'
import type {TimeLimit} from '../../core/run-options.js'
import type {Tool} from '../../core/tool.js'
import type {Compactor} from '../context/compactor.js'
import type {Hooks} from '../hooks/runner.js'
import type {CurrentSession} from '../sessions/current.js'
import {Agent} from './agent.js'
import {Briefing} from './briefing.js'
import {type Attendance, PLANNING_FACT, surroundings} from './facts.js'
import type {ModelAccess} from './model-call.js'
import {Pipeline} from './pipeline.js'
import type {ProgressParts} from './progress.js'
import {repaired, toolMeant} from './repair/call.js'
import type {Role} from './role.js'
import {SYSTEM_PROMPT} from './system-prompt.js'
import {Toolkit} from './toolkit.js'

/** What the features add to one conversation. */
export interface Contributions {
  tools: readonly Tool[]
  extensions: readonly Extension[]
}

export interface AgentFactoryParts {
  project: Project
  interactive: boolean
  programAnswers: Attendance['programAnswers']
  timeLimit: TimeLimit | undefined
  gate: Gate
  hooks: Hooks
  checkpoints: Checkpointer
  current: CurrentSession
  compactor: Compactor
  contributions(): Contributions
  /** `subAgent` names a request that is not the main agent's own. */
  modelAccess(subAgent?: string): ModelAccess
  runSubAgent(task: {type: string; prompt: string}, channel: Channel & {callId: string}, parent: Role): Promise<Outcome>
}

/** Builds the agent, or only the tool pipeline, for a role. */
export class AgentFactory {
  constructor(private readonly parts: AgentFactoryParts) {}

  async agentFor(role: Role, signal?: AbortSignal): Promise<Agent> {
    const {compactor, modelAccess} = this.parts
    const {session, model, thinking, turns, flags, subAgent} = role
    const {extensions} = this.parts.contributions()
    const toolkit = await Toolkit.open(extensions, (until) => this.toolsFor(role, until), signal)
    const briefing = new Briefing({
      session,
      tools: () => toolkit.tools,
      flags,
      system: (stored) => this.systemPrompt(stored),
      facts: () => this.factsFor(role),
    })
    const access = modelAccess(subAgent)
    return new Agent({
      session,
      model,
      thinking,
      turns,
      briefing,
      toolkit,
      access,
      timeLimit: this.parts.timeLimit,
      progress: this.progressParts(role, toolkit.tools, access),
      makeRoom: (overflowed, channel) => compactor.makeRoom(role, overflowed, channel),
      runStopHook: (active, lastMessage, channel) =>
        this.runHook(
          subAgent === undefined
            ? {name: 'Stop', active, lastMessage}
            : {name: 'SubagentStop', active, lastMessage, agentId: session.id, agentType: subAgent},
          channel,
          role,
        ),
    })
  }

  /** The tools that an agent is offered, and the pipeline that runs them. */
  async toolsFor(role: Role, signal?: AbortSignal): Promise<{tools: Tool[]; pipeline: Pipeline}> {
    const {tools: registered, extensions} = this.parts.contributions()
    const added = await Promise.all(extensions.map((extension) => extension.tools?.(signal) ?? []))
    const all = [...registered, ...added.flat()]
    const isOffered = ({name}: Tool): boolean => this.parts.gate.offers(name) && role.mayUse(name)
    const offered = all.filter(isOffered)
    // The pipeline keeps a tool that would always be denied, so that a call to it is told which rule would allow it.
    const hooksMayAllow = this.parts.hooks.mayAllow(role.hooks)
    let tools = offered.filter((tool) => this.parts.gate.mayAllow(tool, role.scope, hooksMayAllow))
    for (const extension of extensions) tools = (await extension.arrangeTools?.(tools)) ?? tools
    const withheld = all.filter((tool) => !isOffered(tool)).map(({name}) => name)
    return {tools, pipeline: this.pipeline(role, [...new Set([...tools, ...offered])], withheld)}
  }

  runHook(event: HookEvent, channel: Channel, {hooks, subAgent, session}: Role): Promise<HookOutcome> {
    const agent = subAgent === undefined ? undefined : {id: session.id, type: subAgent}
    return this.parts.current.runHook(event, channel, {hooks, agent})
  }

  /** For calls made on the user's behalf. It has every registered tool, and waits for no server. */
  ownPipeline(role: Role): Pipeline {
    return this.pipeline(role, this.parts.contributions().tools, [])
  }

  async systemPrompt(flags: Prefix['flags']): Promise<string> {
    const sections = await Promise.all(this.parts.contributions().extensions.map((extension) => extension.system?.()))
    return [flags.systemPrompt ?? SYSTEM_PROMPT, ...sections, flags.appendSystemPrompt].filter(Boolean).join('\n\n')
  }

  private progressParts(role: Role, tools: readonly Tool[], {provider}: ModelAccess): ProgressParts {
    const {project, gate, interactive} = this.parts
    const since = Date.now()
    // A model may call a tool that it was not offered, such as apply_patch.
    const runnable = [...tools, ...this.parts.contributions().tools]
    return {
      state: role.session.state,
      mustFinish: () => (!interactive || role.depth > 0) && ![gate.mode, role.scope.ceiling].includes('plan'),
      isScriptOver: () => provider.isScriptOver?.() === true,
      isTool: (name) =>
        toolMeant(
          name,
          tools.map((tool) => tool.name),
        ) !== undefined || project.catalog.tools.called(name).length > 0,
      effectsOf(asked) {
        try {
          const call = repaired(asked, runnable, [], project.workspace.cwd)
          return runnable.find(({name}) => name === call.name)?.effects(call.input, project.workspace) ?? []
        } catch {
          // The arguments were invalid, so the call did not run.
          return []
        }
      },
      fingerprint: async () =>
        (await import('../../platform/walk.js')).fingerprintOf(
          project.workspace.roots,
          since,
          project.host.places.ccHome,
        ),
    }
  }

  private pipeline(role: Role, tools: readonly Tool[], withheld: string[]): Pipeline {
    const {gate, checkpoints, project, current, contributions, runSubAgent} = this.parts
    return new Pipeline({
      tools,
      withheld,
      gate,
      checkpoints,
      extensions: contributions().extensions,
      workspace: () => project.workspace,
      state: role.session.state,
      scope: role.scope,
      runHook: (event, channel) => this.runHook(event, channel, role),
      runSubAgent: (task, channel) => runSubAgent(task, channel, role),
      recordDenial: (denial) => void current.session.append({type: 'denial', denial}),
    })
  }

  private async factsFor(role: Role): Promise<Facts> {
    const {project, gate, contributions} = this.parts
    const added = await Promise.all(contributions().extensions.map((each) => each.facts?.(role.session.state)))
    const planning = gate.mode === 'plan' && role.depth === 0 ? PLANNING_FACT : undefined
    return Object.assign(surroundings(project.workspace, gate.describe(role.scope), this.parts), {planning}, ...added)
  }
}
