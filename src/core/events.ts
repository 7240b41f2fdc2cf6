import type {Approver} from './approver.js'
import {messageOf} from './errors.js'
import type {Content, ToolCall} from './messages.js'
import type {Denial} from './permissions.js'
import type {ProviderEvent} from './provider.js'
import type {ToolOutput} from './tool-data.js'
import type {UsageRecord} from './usage.js'

type OwnEvent =
  | Exclude<ProviderEvent, {type: 'usage'}>
  | {type: 'request'; model: string}
  | {type: 'usage'; record: UsageRecord; costUsd: number | undefined}
  | {type: 'tool_start'; call: ToolCall; subject: string}
  /** The last lines that a running command has printed. Each replaces the one before. */
  | {type: 'tool_output'; callId: string; tail: string}
  /** Follows every `tool_start`, even when the call was refused or interrupted. */
  | {type: 'tool_end'; call: ToolCall; subject: string; output: ToolOutput; denial?: Denial; showsOutput?: boolean}
  | {type: 'compacted'; tokensBefore: number; tokensAfter: number}
  | {type: 'warning'; text: string}
  /** A passing state of a long command or call. Each replaces the one before, and it is not kept. */
  | {type: 'progress'; text: string; callId?: string}

/** All that a front end draws. `subAgent` is set on the events of a sub-agent. */
export type AgentEvent = OwnEvent & {subAgent?: {name: string; callId: string}}

/** What reaches the main agent between its calls. */
export interface Inbox {
  /** Aborted while a message from the user is waiting. */
  arrival(): AbortSignal
  take(): Promise<Content[]>
}

/** A front end's side of one piece of work. */
export interface Channel {
  signal: AbortSignal
  approver: Approver | undefined
  /** The engine adds it for the main agent. */
  inbox?: Inbox
  /** Who already passes its events on to plugins' observers, so that work inside it is no run of its own. */
  observedBy?: object
  emit(event: AgentEvent): void
}

export type Ending =
  | 'success'
  | 'interrupted'
  | 'max_turns'
  | 'max_budget'
  | 'timeout'
  | 'verification'
  | 'permission_denied'
  | 'structured_output'
  | 'no_progress'
  | 'blocked'
  | 'error'

/** The endings as scripts know them. */
export const SUBTYPES = {
  success: 'success',
  max_turns: 'error_max_turns',
  max_budget: 'error_max_budget_usd',
  timeout: 'error_timeout',
  verification: 'error_verification',
  permission_denied: 'error_permission_denied',
  structured_output: 'error_max_structured_output_retries',
  no_progress: 'error_no_progress',
  blocked: 'error_blocked',
  interrupted: 'error_during_execution',
  error: 'error_during_execution',
} as const satisfies Record<Ending, string>

/** How a prompt ended. */
export interface Outcome {
  ending: Ending
  /** The model's last words. */
  text: string
  /** What went wrong and what to do next, unless the ending is success. */
  failure?: string
  /** A command's answer as data. */
  data?: unknown
}

/** Ends a prompt for a reason of ours. As an abort signal's reason, it says why the work was stopped. */
export class Halt extends Error {
  constructor(
    readonly ending: Exclude<Ending, 'success'>,
    message: string,
  ) {
    super(message)
  }
}

/** How work ended that threw `error`. An abort's reason outranks whatever the abort broke. */
export function failedOutcome(error: unknown, signal: AbortSignal, text = ''): Outcome {
  const cause: unknown = signal.aborted ? signal.reason : error
  if (cause instanceof Halt) return {ending: cause.ending, text, failure: cause.message}
  if (signal.aborted) return {ending: 'interrupted', text, failure: 'Interrupted.'}
  return {ending: 'error', text, failure: messageOf(error)}
}

export function describeCompaction({tokensBefore, tokensAfter}: Extract<AgentEvent, {type: 'compacted'}>): string {
  return `Compacted the conversation: ${tokensBefore} → ${tokensAfter} tokens.`
}
