import {formatElapsed} from '../../../core/duration.js'
import type {AgentEvent} from '../../../core/events.js'
import {toolCallsOf} from '../../../core/messages.js'
import {oneLine, plural} from '../../../core/text.js'
import {fit, widthOf} from '../terminal/width.js'
import {clean} from './clean.js'
import type {Look} from './rows.js'
import {type ToolStart, tailRows, toolRow} from './tool-rows.js'

const LIVE_LINES = 5
/** A command that has run for this long may be worth sending to the background. */
const SLOW_MS = 2000
/** In a narrower window a hint has a row of its own. */
const HINT_BESIDE_FROM = 70

interface SubAgent {
  name: string
  startedAt: number
  calls: number
  doing: string
}

/** The calls and sub-agents that are under way, as rows for the frame. */
export class Running {
  private readonly calls = new Map<string, {event: ToolStart; startedAt: number}>()
  /** By the call that started each. */
  private readonly subAgents = new Map<string, SubAgent>()
  private readonly outputs = new Map<string, string>()

  add(event: AgentEvent): void {
    if (event.subAgent) this.follow(event, event.subAgent)
    else if (event.type === 'tool_start') this.calls.set(event.call.id, {event, startedAt: performance.now()})
    else if (event.type === 'tool_output') this.outputs.set(event.callId, event.tail)
    if (event.type === 'tool_end')
      for (const each of [this.calls, this.subAgents, this.outputs]) each.delete(event.call.id)
  }

  /** What the sub-agent that a call started has done so far. */
  countsOf(callId: string): string | undefined {
    const agent = this.subAgents.get(callId)
    return agent && countsOf(agent)
  }

  clear(): void {
    for (const each of [this.calls, this.subAgents, this.outputs]) each.clear()
  }

  rows(look: Look, cwd: string): string[] {
    const ids = new Set([...this.calls.keys(), ...this.subAgents.keys(), ...this.outputs.keys()])
    return [...ids].flatMap((id) => {
      const [call, subAgent, output] = [this.calls.get(id), this.subAgents.get(id), this.outputs.get(id)]
      if (subAgent) return subAgentRow(subAgent, call?.event.subject, look, cwd)
      const tail = tailRows(output ?? '', LIVE_LINES, look)
      // A `! command` has output, but is no call.
      if (!call) return tail
      const elapsed = performance.now() - call.startedAt
      const hint = output !== undefined && elapsed >= SLOW_MS ? 'ctrl+b to background' : ''
      const isBeside = look.width >= HINT_BESIDE_FROM
      const time =
        elapsed >= 1000 ? look.theme.dim(formatElapsed(elapsed) + (hint && isBeside ? ` · ${hint}` : '')) : ''
      return [
        toolRow(look.theme.dim('○'), call.event, look, cwd, time),
        ...tail,
        ...(hint && !isBeside ? [look.theme.dim(`  ${hint}`)] : []),
      ]
    })
  }

  private follow(event: AgentEvent, {name, callId}: NonNullable<AgentEvent['subAgent']>): void {
    const agent = this.subAgents.get(callId) ?? {name, startedAt: performance.now(), calls: 0, doing: 'starting'}
    this.subAgents.set(callId, agent)
    if (event.type === 'tool_start') {
      agent.calls++
      agent.doing = `${event.call.name} ${event.subject}`
    } else if (event.type === 'text') agent.doing = 'writing'
    else if (event.type === 'reply' && toolCallsOf(event.message).length === 0) agent.doing = 'done'
  }
}

const countsOf = ({calls, startedAt}: SubAgent): string =>
  `${plural(calls, 'call')} · ${formatElapsed(performance.now() - startedAt)}`

/** `task` is the subject of the call that started it, which begins with its name. */
function subAgentRow(agent: SubAgent, task: string | undefined, {theme, width}: Look, cwd: string): string {
  const {name, doing} = agent
  const counts = theme.dim(countsOf(agent))
  const room = width - widthOf(counts) - 2
  const label = fit(`${theme.accent('◐')} ${theme.bold(clean(oneLine(task ?? name, 200)))}`, Math.ceil(room * 0.6))
  return `${fit(`${label} ${theme.dim(`› ${clean(oneLine(doing.replace(` ${cwd}/`, ' '), 200))}`)}`, room)}  ${counts}`
}
