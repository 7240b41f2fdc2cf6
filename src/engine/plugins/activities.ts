// Turns the events of one run into the finished pieces of work that observers are told of.
import {randomBytes} from 'node:crypto'
import {type AgentEvent, type Channel, SUBTYPES} from '../../core/events.js'
import type {Activity, RequestActivity, Spending, ToolActivity} from '../../plugin/observer.js'
import type {PluginHost} from './host.js'

type RunFacts = Pick<RequestActivity, 'sessionId' | 'labels' | 'provider' | 'model'>
type Begun = Omit<ToolActivity, 'type' | 'name' | 'callId' | 'input' | 'output'>

const newId = (bytes: number): string => randomBytes(bytes).toString('hex')
const nothingSpent = (): Pick<Spending, 'tokens' | 'costUsd'> => ({
  tokens: {input: 0, output: 0, cacheRead: 0, cacheWrite: 0},
  costUsd: 0,
})

function charge(spending: Spending, {record: {usage}, costUsd}: Extract<AgentEvent, {type: 'usage'}>): void {
  const {tokens} = spending
  tokens.input += usage.input
  tokens.output += usage.output
  tokens.cacheRead += usage.cacheRead
  tokens.cacheWrite += usage.cacheWrite5m + usage.cacheWrite1h
  spending.costUsd = costUsd === undefined || spending.costUsd === undefined ? undefined : spending.costUsd + costUsd
}

class Activities {
  private readonly runId = newId(16)
  private readonly run: Begun & Spending
  /** Each agent's open request, by the call that started the agent. */
  private readonly requests = new Map<string | undefined, RequestActivity & {isBilled?: true}>()
  private readonly calls = new Map<string, Begun>()
  private hasWorked = false

  constructor(
    private readonly facts: RunFacts,
    private readonly report: (activity: Activity) => void,
  ) {
    this.run = {...facts, ...this.begin(), ...nothingSpent(), parentId: undefined}
  }

  add(event: AgentEvent): void {
    const agent = event.subAgent?.callId
    const request = this.requests.get(agent)
    if (event.type === 'request') {
      this.endRequest(agent)
      this.startRequest(event, event.model, 0)
    } else if (event.type === 'tool_start') {
      this.hasWorked = true
      this.calls.set(`${agent} ${event.call.id}`, this.begin(event))
    } else if (event.type === 'tool_end') this.endCall(event)
    // The tasks of a batch pass on their usage and retries, but are runs of their own.
    else if (!request) return
    else if (event.type === 'usage') {
      const {provider, model} = event.record
      Object.assign(request, {provider, model, isBilled: true, endedAt: Date.now()})
      for (const spending of [request, this.run]) charge(spending, event)
    } else if (event.type === 'retry') {
      this.endRequest(agent, {error: String(event.status ?? 'failed')})
      this.startRequest(event, event.model ?? request.model, event.delayMs)
    } else if (event.type === 'reply') this.endRequest(agent, {stop: event.stop})
  }

  /** A line that reached no model and no tool, such as /help, is no run unless it has a status. */
  end(status: string | undefined): void {
    const error = status === 'success' ? undefined : status
    for (const agent of [...this.requests.keys()]) this.endRequest(agent, error ? {error} : undefined)
    if (this.hasWorked || status) this.report({...this.run, type: 'run', endedAt: Date.now(), error})
  }

  private begin({subAgent}: Pick<AgentEvent, 'subAgent'> = {}): Begun {
    const {sessionId, labels} = this.facts
    const caller = subAgent && [...this.calls].findLast(([key]) => key.endsWith(` ${subAgent.callId}`))?.[1]
    const now = Date.now()
    return {
      ...{id: newId(8), parentId: (caller ?? this.run)?.id, runId: this.runId, sessionId, labels},
      ...{startedAt: now, endedAt: now, subAgent: subAgent?.name},
    }
  }

  private startRequest(event: AgentEvent, model: string, delayMs: number): void {
    this.hasWorked = true
    const begun = {...this.begin(event), startedAt: Date.now() + delayMs}
    const {provider} = this.facts
    this.requests.set(event.subAgent?.callId, {type: 'request', ...begun, provider, model, ...nothingSpent()})
  }

  /** A side request, such as a summary's, shows no reply: it ended when it was billed. */
  private endRequest(agent: string | undefined, ending?: {error?: string; stop?: string}): void {
    const open = this.requests.get(agent)
    if (!open) return
    this.requests.delete(agent)
    const {isBilled, ...request} = open
    // A retry that was given up during its wait was never sent.
    if (!isBilled && !ending?.stop && request.startedAt > Date.now()) return
    const endedAt = isBilled ? request.endedAt : Date.now()
    const startedAt = Math.min(request.startedAt, endedAt)
    this.report({...request, startedAt, endedAt, ...(ending ?? (isBilled ? {} : {error: 'failed'}))})
  }

  private endCall(event: Extract<AgentEvent, {type: 'tool_end'}>): void {
    const {call, output, denial} = event
    const error = denial ? 'permission_denied' : output.isError ? 'tool_error' : undefined
    this.endRequest(call.id, error ? {error: 'failed'} : undefined)
    const key = `${event.subAgent?.callId} ${call.id}`
    const begun = this.calls.get(key) ?? this.begin(event)
    this.calls.delete(key)
    const {id: callId, name, input} = call
    this.report({type: 'tool', ...begun, endedAt: Date.now(), name, callId, input, output: output.text, error})
  }
}

export async function observeRun<Result>(
  plugins: PluginHost,
  facts: RunFacts,
  outer: Channel,
  work: (channel: Channel) => Promise<Result>,
  statusOf: ((result: Result) => string) | undefined,
): Promise<Result> {
  const activities = new Activities(facts, (activity) => plugins.report(activity))
  const emit = (event: AgentEvent): void => {
    activities.add(event)
    outer.emit(event)
  }
  let status: string | undefined
  try {
    const result = await work({...outer, emit, observedBy: plugins})
    status = statusOf?.(result)
    return result
  } catch (error) {
    status = statusOf && SUBTYPES.error
    throw error
  } finally {
    activities.end(status)
  }
}
