import type {Approver} from './approver.js'
import type {AgentEvent, Outcome} from './events.js'
import type {Workspace} from './host.js'
import type {JsonObject} from './json.js'
import type {Effect, FileChange, ToolOutput, ToolSpec} from './tool-data.js'
import type {InputOf, Schema} from './tool-schema.js'

export * from './tool-data.js'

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

export interface CallPart {
  name: string
  input: JsonObject
}

/** A tool as the pipeline runs it. `input` has passed the schema. An error that `run` throws goes to the model as the result. */
export interface Tool<Input = JsonObject> extends ToolSpec {
  effects(input: Input, workspace: Workspace): Effect[]
  /** The MCP server that it belongs to. */
  server?: string
  display?: DisplayTraits<Input>
  /** Names the call that this one stands for, which then takes its place for hooks, permissions and all the rest. */
  forward?(input: Input): {name: string; input: JsonObject} | undefined
  /** It is offered in place of another tool, and only to these models. Any model may call it. */
  standsIn?: {for: string; models?: RegExp}
  /** The calls that together would do the same. Hooks, rules and approvals see these, and all must pass. */
  parts?(input: Input, workspace: Workspace): CallPart[]
  /** The change of each part, in their order. */
  previewParts?(input: Input, context: ToolContext): Promise<(FileChange | undefined)[]>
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
