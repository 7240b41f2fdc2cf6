// The public types of the library. The build ships these, so they import nothing but plain data types.
import type {AgentEvent} from '../core/events.js'
import type {RunResult} from '../features/jobs/result.js'
import type {FlagOptions} from './flag-options.js'

export type {AgentEvent, FlagOptions, RunResult}

/** A tool of the program's own. It needs no allow rule, and passes hooks and deny rules as any tool does. */
export interface Tool {
  name: string
  description: string
  /** A JSON Schema of type "object". `run` gets only input that fits it. */
  schema: object
  /** It changes nothing, so it needs no checkpoint, may run beside other calls, and works in plan mode. */
  readOnly?: boolean
  /** The model gets text as it is, any other value as JSON, and an exception as a failed call. */
  // biome-ignore lint/suspicious/noExplicitAny: the schema says what it is, and the program may annotate it
  run(input: any, context: {signal: AbortSignal; cwd: string}): unknown
}

/** What a command hook reads on stdin. */
export interface HookInput {
  hook_event_name: string
  session_id: string
  cwd: string
  tool_name?: string
  tool_input?: Record<string, unknown>
  [field: string]: unknown
}

/** Returns what a command hook would print as JSON, or nothing. */
export type Hook = (input: HookInput, context: {signal: AbortSignal}) => unknown

export interface HookGroup {
  /** Such as `Edit|Write`. */
  matcher?: string
  hooks: Hook[]
  /** In seconds. */
  timeout?: number
}

export interface ApprovalRequest {
  tool: string
  input: Record<string, unknown>
  /** The command, path or address that the call is about. */
  subject: string
  /** Why it asks. */
  reason: string
  /** The file as it is and as it would be, for an edit. */
  change?: {path: string; before: string | undefined; after: string | undefined}
}

/** The model is told the `reason` for a no. A yes with `input` runs the call with that input. */
export type Approval = boolean | {allow: true; input?: Record<string, unknown>} | {allow: false; reason?: string}

export interface ConversationOptions extends FlagOptions {
  /** The working directory; by default the process's. */
  cwd?: string
  /** The environment, in place of the process's. */
  env?: Readonly<Record<string, string | undefined>>
  signal?: AbortSignal
  onEvent?(event: AgentEvent): unknown
  /** Answers the calls that would ask a person. Without it, they are denied. */
  approve?(request: ApprovalRequest, context: {signal: AbortSignal}): Approval | Promise<Approval>
  /** Your own tools. Names among them choose the built-in tools, as `--tools` does. */
  tools?: string | readonly (Tool | string)[]
  /** By event, such as `PreToolUse`. */
  hooks?: Readonly<Record<string, Hook | readonly (Hook | HookGroup)[]>>
}

export interface RunOptions extends ConversationOptions {
  prompt: string
}

/** The work on one message. Await it for the result, or loop over it for the events. */
export interface Turn extends Promise<RunResult>, AsyncIterable<AgentEvent> {}

export interface Conversation {
  /** For the option `resume`. */
  readonly sessionId: string
  /** Takes a prompt or a slash command. A message that is sent during a turn waits for it to end. */
  send(message: string, options?: {signal?: AbortSignal}): Turn
  /** Gives the running turn a message, which the model reads after its current call. False if no turn took it. */
  steer(message: string): Promise<boolean>
  /** Ends the turn that is running. The conversation takes further messages. */
  interrupt(): void
  setModel(model: string): void
  setPermissionMode(mode: string): void
  /** Ends the conversation and all that it started. Gives the worktree, if one is kept. */
  close(): Promise<{worktree?: {path: string; branch: string}}>
}
