import type {AgentEvent} from '../../core/events.js'
import type {StopReason} from '../../core/provider.js'
import {roundUsd} from '../../core/usage.js'

/** Our reasons under the names that the Messages API gives them. */
export const STOP_REASONS: Record<StopReason, string> = {
  end: 'end_turn',
  tool_use: 'tool_use',
  max_tokens: 'max_tokens',
  refusal: 'refusal',
  paused: 'pause_turn',
}

export interface ModelUsage {
  provider: string
  inputTokens: number
  outputTokens: number
  cacheReadInputTokens: number
  cacheCreationInputTokens: number
  /** Null when the model has no price. */
  costUSD: number | null
}

/** The part of a result that is about requests to models. */
export interface RequestFields {
  /** Why the main agent's last reply ended; null if there was none. */
  stop_reason: string | null
  /** The time spent waiting for replies, summed over all agents. */
  duration_api_ms: number
  /** By model. */
  modelUsage: Record<string, ModelUsage>
}

export class RequestTally {
  /** When each agent's open request began. The main agent has no call id. */
  private readonly startedAt = new Map<string | undefined, number>()
  private readonly models = new Map<string, ModelUsage>()
  private waitedMs = 0
  private stop: StopReason | undefined

  add(event: AgentEvent): void {
    const agent = event.subAgent?.callId
    if (event.type === 'request' || event.type === 'reply') {
      this.waitedMs += Date.now() - (this.startedAt.get(agent) ?? Date.now())
      this.startedAt.delete(agent)
    }
    if (event.type === 'request') this.startedAt.set(agent, Date.now())
    if (event.type === 'reply' && !event.subAgent) this.stop = event.stop
    if (event.type === 'usage') this.addUsage(event)
  }

  fields(): RequestFields {
    const unansweredMs = [...this.startedAt.values()].reduce((sum, start) => sum + Date.now() - start, 0)
    return {
      stop_reason: this.stop ? STOP_REASONS[this.stop] : null,
      duration_api_ms: this.waitedMs + unansweredMs,
      modelUsage: Object.fromEntries(this.models),
    }
  }

  private addUsage({record: {provider, model, usage}, costUsd}: Extract<AgentEvent, {type: 'usage'}>): void {
    const old = this.models.get(model)
    const isUnpriced = costUsd === undefined || old?.costUSD === null
    this.models.set(model, {
      provider,
      inputTokens: (old?.inputTokens ?? 0) + usage.input,
      outputTokens: (old?.outputTokens ?? 0) + usage.output,
      cacheReadInputTokens: (old?.cacheReadInputTokens ?? 0) + usage.cacheRead,
      cacheCreationInputTokens: (old?.cacheCreationInputTokens ?? 0) + usage.cacheWrite5m + usage.cacheWrite1h,
      costUSD: isUnpriced ? null : roundUsd((old?.costUSD ?? 0) + costUsd),
    })
  }
}
