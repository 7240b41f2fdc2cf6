import type {Approver} from './approver.js'
import type {AgentEvent, Outcome} from './events.js'
import type {Workspace} from './host.js'
import type {JsonObject} from './json.js'
import type {ImageBlock} from './messages.js'
import type {InputOf, Schema} from './tool-schema.js'

/** What a call does. Permissions, checkpoints and concurrency decide from this. Paths are absolute. */
export type Effect =
  /** `filtered`: the tool drops what `mayRead` refuses, so only the folder itself needs a verdict. */
  | {kind: 'read'; path: string; filtered?: boolean}
  | {kind: 'write'; path: string}
  | {kind: 'delete'; path: string}
  | {kind: 'exec'; command: string}
  /** `isPrivate`: the host is, or leads to, an address that is not on the public internet. */
  | {kind: 'fetch'; url: string; isPrivate?: boolean}
  | {kind: 'web_search'; query: string}
  | {kind: 'mcp'; server: string; tool: string}
  | {kind: 'agent'; type: string}
  | {kind: 'skill'; name: string}

export function mayWrite(effects: readonly Effect[]): boolean {
  return effects.some(({kind}) => kind === 'write' || kind === 'delete' || kind === 'exec' || kind === 'mcp')
}

/** What the model is told about a tool. */
export interface ToolSpec {
  name: string
  description: string
  schema: JsonObject
}

export interface FileChange {
  path: string
  /** Undefined for a new file. */
  before: string | undefined
  /** Undefined for a deleted file. */
  after: string | undefined
}

export interface ToolOutput {
  text: string
  /** The text holds an answer that the user gave. */
  quotesUser?: boolean
  isError?: boolean
  images?: ImageBlock[]
  /** For front ends to draw; the model does not get it. */
  change?: FileChange
  /** Extra fields of `tool_response` for PostToolUse hooks, under Claude Code's names. */
  hookResponse?: JsonObject
}

/** What belongs to one agent's conversation, as its tools see it. */
export interface ToolState {
  /** A stamp for each file as this agent last read or wrote it. */
  readonly seenFiles: Map<string, string>
  /** Small values stored with the session, such as the todos. */
  get<Value>(key: string): Value | undefined
  set(key: string, value: unknown): void
}

export interface ToolContext {
  callId: string
  workspace: Workspace
  state: ToolState
  signal: AbortSignal
  approver: Approver | undefined
  emit(event: AgentEvent): void
  /** Runs a child of the agent that made the call. */
  runSubAgent(task: {type: string; prompt: string}): Promise<Outcome>
  /** Whether a file that the call came across, such as a search hit, may be shown. */
  mayRead(path: string): boolean
  /**
   * Whether something that the call came across, such as a redirect, would be allowed without asking.
   * `approved`: the call's own approval reaches that far, so it counts as an allow rule.
   */
  allows(effect: Effect, options?: {approved: boolean}): Promise<boolean>
}

/** What a call looks like in an editor. These are the Agent Client Protocol's words. */
export type ToolKind = 'read' | 'edit' | 'delete' | 'search' | 'fetch' | 'execute' | 'think' | 'other'

export interface DisplayTraits<Input = JsonObject> {
  /** By default it follows from the family. */
  kind?: ToolKind
  /** The output is for the user as much as for the model, so the REPL shows it. */
  showsOutput?: boolean
  /** The task list that a successful call sets, which editors draw as a plan. */
  plan?(input: Input): Todo[]
}

/** A tool as the pipeline runs it. `input` has passed the schema. An error that `run` throws goes to the model as the result. */
export interface Tool<Input = JsonObject> extends ToolSpec {
  effects(input: Input, workspace: Workspace): Effect[]
  /** The MCP server that it belongs to. */
  server?: string
  display?: DisplayTraits<Input>
  /** Names the call that this one stands for, which then takes its place for hooks, permissions and all the rest. */
  forward?(input: Input): {name: string; input: JsonObject} | undefined
  /** The argument that says most about a call, for one-line traces. */
  subject(input: Input): string
  /** The change that `run` would make, for an approval to show. */
  preview?(input: Input, context: ToolContext): Promise<FileChange | undefined>
  run(input: Input, context: ToolContext): Promise<ToolOutput>
}

/** Types a tool's methods by its schema, then forgets that type so that tools can share a list. */
export function defineTool<const Of extends Schema, Input = InputOf<Of>>(
  tool: Tool<NoInfer<Input>> & {schema: Of},
): Tool {
  return tool as Tool
}

export interface Todo {
  content: string
  status: 'pending' | 'in_progress' | 'completed'
  activeForm?: string
}

/** The key of the todo list in `ToolState`. */
export const TODOS = 'todos'
