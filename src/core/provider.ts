import {CcError} from './errors.js'
import type {AssistantMessage, Message} from './messages.js'
import type {ToolSpec} from './tool-data.js'
import type {UsageRecord} from './usage.js'

export const THINK_LEVELS = ['off', 'on', 'hard', 'ultra'] as const
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

/** What the user asked for; a field that is absent is left to the model's default. */
export interface Thinking {
  level?: (typeof THINK_LEVELS)[number]
  effort?: (typeof EFFORTS)[number]
  budgetTokens?: number
}

export interface ModelRequest {
  model: string
  system: string
  tools: readonly ToolSpec[]
  /** A message object that has been sent is never changed, so its wire form may be cached by identity. */
  messages: readonly Message[]
  thinking: Thinking
  /** The same for all the requests of a session, so that a provider can send them to one cache. */
  sessionId?: string
  signal: AbortSignal
}

/** `paused` replies are sent back as they are, for the model to go on. */
export type StopReason = 'end' | 'tool_use' | 'max_tokens' | 'refusal' | 'paused'

export type ProviderEvent =
  | {type: 'text'; text: string}
  | {type: 'thinking'; text: string}
  /** This many more characters of a tool call's input have come. */
  | {type: 'tool_input'; length: number}
  | {type: 'notice'; text: string}
  /**
   * The attempt failed and another follows, on `model` if that is a fallback. Text that was shown is not sent again.
   * The consumer may stop here, before anything more is paid for.
   */
  | {type: 'retry'; attempt: number; maxRetries: number; delayMs: number; status?: number; text: string; model?: string}
  /** Once for each attempt that was billed, failed and aborted ones included. */
  | {type: 'usage'; record: UsageRecord}
  /** Last, and only when the reply is whole. `explanation` is the provider's reason for a refusal. */
  | {type: 'reply'; message: AssistantMessage; stop: StopReason; explanation?: string}

export interface Provider {
  readonly name: string
  stream(request: ModelRequest): AsyncIterable<ProviderEvent>
  /** How many tokens a request to this model may hold. */
  contextWindow(model: string): Promise<number>
  /** Says that a request is coming, so that its code can load while we wait for something else. */
  prepare?(): void
  /** How many replies a script has still to play. */
  repliesLeft?(): number
  /** Whether a script has played its last reply. */
  isScriptOver?(): boolean
}

/** The agent recovers from the last two by compacting, or by dropping thinking blocks for good. */
export type FailureKind = 'transient' | 'unknown_model' | 'auth' | 'rejected' | 'context_overflow' | 'stale_thinking'

export class ProviderError extends CcError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** `isBusy` marks an overload or a rate limit, which is worth waiting minutes for. */
    readonly details: {status?: number; retryAfterMs?: number; isBusy?: boolean} = {},
  ) {
    super(message)
  }
}
