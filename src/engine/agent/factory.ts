import type {Prefix} from '../../core/entries.js'
import type {Facts} from '../../core/extension.js'
import {type Circumstances, stricterMode} from '../../core/permissions.js'
import type {Thinking} from '../../core/provider.js'
import type {Tool} from '../../core/tool.js'
import {searchSessionsTool} from '../../features/sessions/tools.js'
import {spawnSubAgentTool} from '../../features/sub-agents/tools.js'
import {makeRoom} from '../context/compactor.js'
import type {Runtime} from '../conversation.js'
import type {Session} from '../sessions/session.js'
import {Agent} from './agent.js'
import {Briefing} from './briefing.js'
import type {TurnLimit} from './budget.js'
import {PLANNING_FACT, surroundings} from './facts.js'
import {Pipeline} from './pipeline.js'
import {SYSTEM_PROMPT} from './system-prompt.js'

/** What sets one agent apart from the others of its run. */
export interface Role {
  session: Session
  model: string
  thinking: Thinking
  turns: TurnLimit
  circumstances: Circumstances
  flags: Prefix['flags']
  /** 0 for the agent that the user talks to. */
  depth: number
  subAgent?: string
  /** Narrows the run's tools. */
  mayUse(tool: string): boolean
}

async function everyTool(runtime: Runtime, role: Role, signal?: AbortSignal): Promise<Tool[]> {
  const spawn = spawnSubAgentTool((task, context) => runtime.subAgents.run(task, context, role))
  const added = await Promise.all(runtime.extensions.map((extension) => extension.tools?.(signal) ?? []))
  const search = searchSessionsTool(() => runtime.sessions.list('project').filter(({id}) => id !== runtime.session.id))
  return [...runtime.toolbox.tools, spawn, search, ...added.flat()]
}

export function pipelineFor(runtime: Runtime, role: Role, tools: readonly Tool[], withheld: string[] = []): Pipeline {
  const {gate, checkpoints, extensions, project} = runtime
  return new Pipeline({
    tools,
    withheld,
    gate,
    checkpoints,
    extensions,
    workspace: () => project.workspace,
    state: role.session.state,
    circumstances: role.circumstances,
    runHook: (event, channel) => runtime.runHook(event, channel),
    recordDenial: (denial) => void runtime.session.append({type: 'denial', denial}),
  })
}

/** The tools that an agent is offered, and the pipeline that runs them. */
export async function equip(
  runtime: Runtime,
  role: Role,
  signal?: AbortSignal,
): Promise<{tools: Tool[]; pipeline: Pipeline}> {
  const all = await everyTool(runtime, role, signal)
  const isOffered = ({name}: Tool): boolean => runtime.gate.offers(name) && role.mayUse(name)
  const offered = all.filter(isOffered)
  const hasServers = offered.some(({server}) => server !== undefined)
  const tools = hasServers ? (await import('../../features/mcp/tools/on-demand.js')).foldLargeServers(offered) : offered
  const withheld = all.filter((tool) => !isOffered(tool)).map(({name}) => name)
  return {tools, pipeline: pipelineFor(runtime, role, [...new Set([...tools, ...offered])], withheld)}
}

export async function systemPrompt(runtime: Runtime, flags: Prefix['flags']): Promise<string> {
  const sections = await Promise.all(runtime.extensions.map((extension) => extension.system?.()))
  return [flags.systemPrompt ?? SYSTEM_PROMPT, ...sections, flags.appendSystemPrompt].filter(Boolean).join('\n\n')
}

async function factsFor(runtime: Runtime, role: Role): Promise<Facts> {
  const {project, gate, options, extensions} = runtime
  const mode = stricterMode(gate.mode, role.circumstances.ceiling)
  const added = await Promise.all(extensions.map((extension) => extension.facts?.(role.session.state)))
  const planning = gate.mode === 'plan' && role.depth === 0 ? PLANNING_FACT : undefined
  return Object.assign(surroundings(project.workspace, mode, options.interactive === true), {planning}, ...added)
}

export async function assembleAgent(runtime: Runtime, role: Role, signal?: AbortSignal): Promise<Agent> {
  const {session, model, thinking, turns, flags, subAgent} = role
  const {tools, pipeline} = await equip(runtime, role, signal)
  const briefing = new Briefing({
    session,
    tools,
    flags,
    system: (current) => systemPrompt(runtime, current),
    facts: () => factsFor(runtime, role),
  })
  return new Agent({
    session,
    model,
    thinking,
    turns,
    briefing,
    pipeline,
    payer: runtime.payer(subAgent),
    makeRoom: (overflowed, channel) => makeRoom(runtime, role, overflowed, channel),
    runStopHook: (active, lastMessage, channel) =>
      runtime.runHook(
        subAgent === undefined
          ? {name: 'Stop', active, lastMessage}
          : {name: 'SubagentStop', active, lastMessage, agentId: session.id, agentType: subAgent},
        channel,
      ),
  })
}
