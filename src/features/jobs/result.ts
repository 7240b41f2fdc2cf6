import type {UndoReport} from '../../core/checkpoints.js'
import {type AgentEvent, type Ending, type Outcome, SUBTYPES} from '../../core/events.js'
import type {JsonObject} from '../../core/json.js'
import type {Denial} from '../../core/permissions.js'
import {addUsage, NO_USAGE, roundUsd, type Usage} from '../../core/usage.js'
import {type RequestFields, RequestTally} from './requests.js'

export interface WireUsage {
  input_tokens: number
  output_tokens: number
  cache_read_input_tokens: number
  cache_creation_input_tokens: number
  cache_creation: {ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number}
}

export interface Verification {
  /** Null under `--protect` alone. */
  command: string | null
  passed: boolean
  attempts: number
  /** The files that define the check, and that the run changed. */
  changed_checks: string[]
  protected_changed: string[]
}

/** What scripts read. Fields may be added, but never renamed or removed. */
export interface RunResult extends RequestFields {
  type: 'result'
  subtype: (typeof SUBTYPES)[Ending]
  is_error: boolean
  /** The answer, or on failure what went wrong. */
  result: string
  session_id: string | null
  num_turns: number
  duration_ms: number
  tool_calls: {id: string; name: string; input: JsonObject; is_error: boolean}[]
  usage: WireUsage
  /** Null when a model that was used has no price. */
  total_cost_usd: number | null
  /** A reply broke off, so its share of the usage and the cost is an estimate. */
  usage_estimated?: true
  permission_denials: {
    tool_name: string
    tool_use_id: string
    tool_input: JsonObject
    reason: string
    suggested_rules: string[]
  }[]
  changed_files: string[] | null
  checkpoint: string | null
  structured_output: unknown
  errors?: string[]
  /** The model's last words before a failure. */
  last_reply?: string
  verification?: Verification
  /** Each model's try at the job, under `--retry-with`. */
  attempts?: ({model: string} & Pick<RunResult, 'subtype' | 'total_cost_usd'>)[]
  rollback?: UndoReport & {commits_left: string[]; error?: string}
  goal?: {id: string; progress: number}
  worktree?: {path: string; branch: string}
}

export function wireUsage(usage: Usage): WireUsage {
  return {
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite5m + usage.cacheWrite1h,
    cache_creation: {ephemeral_5m_input_tokens: usage.cacheWrite5m, ephemeral_1h_input_tokens: usage.cacheWrite1h},
  }
}

/** A worktree that was removed took its checkpoints along, and the id would name another one in the project. */
export function withWorktree(result: RunResult, kept: RunResult['worktree']): RunResult {
  if (kept) return {...result, worktree: kept}
  return {...result, checkpoint: null, ...(result.rollback && {rollback: {...result.rollback, checkpoint: null}})}
}

/** Adds up the events of one piece of work, those of its sub-agents included. */
export class Tally {
  readonly denials: Denial[] = []
  private readonly startedAt = Date.now()
  private readonly calls: RunResult['tool_calls'] = []
  private readonly requests = new RequestTally()
  private turns = 0
  private usage: Usage = NO_USAGE
  private isEstimated = false
  private costUsd: number | null = 0

  get callCount(): number {
    return this.calls.length
  }

  get turnCount(): number {
    return this.turns
  }

  add(event: AgentEvent): void {
    this.requests.add(event)
    if (event.type === 'reply') this.turns++
    if (event.type === 'usage') {
      this.usage = addUsage(this.usage, event.record.usage)
      this.isEstimated ||= event.record.estimated === true
      this.costUsd = this.costUsd === null || event.costUsd === undefined ? null : this.costUsd + event.costUsd
    }
    if (event.type !== 'tool_end') return
    const {id, name, input} = event.call
    this.calls.push({id, name, input, is_error: event.output.isError === true})
    if (event.denial) this.denials.push(event.denial)
  }

  result({ending, text, failure}: Outcome, sessionId: string | null): RunResult {
    return {
      type: 'result',
      subtype: SUBTYPES[ending],
      is_error: ending !== 'success',
      result: failure ?? text,
      session_id: sessionId,
      num_turns: this.turns,
      duration_ms: Date.now() - this.startedAt,
      ...this.requests.fields(),
      tool_calls: this.calls,
      usage: wireUsage(this.usage),
      total_cost_usd: this.costUsd === null ? null : roundUsd(this.costUsd),
      ...(this.isEstimated && {usage_estimated: true}),
      permission_denials: this.denials.map(({tool, callId, input, reason, suggestions}) => ({
        tool_name: tool,
        tool_use_id: callId,
        tool_input: input,
        reason,
        suggested_rules: suggestions,
      })),
      changed_files: null,
      checkpoint: null,
      structured_output: null,
      ...(failure === undefined ? {} : {errors: [failure], last_reply: text}),
    }
  }
}
