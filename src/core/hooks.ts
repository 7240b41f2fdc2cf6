import type {Env} from './host.js'
import type {JsonObject} from './json.js'
import type {ToolCall} from './messages.js'
import type {Decision, Mode} from './permissions.js'
import type {Effect, ToolOutput} from './tool.js'

export type SessionSource = 'startup' | 'resume' | 'clear' | 'compact' | 'fork'
export type SessionEndReason = 'clear' | 'resume' | 'prompt_input_exit' | 'other'

export type HookEvent =
  | {name: 'PreToolUse'; call: ToolCall; effects: readonly Effect[]}
  | {name: 'PermissionRequest'; call: ToolCall; effects: readonly Effect[]; suggestions: readonly string[]}
  | {name: 'PostToolUse'; call: ToolCall; effects: readonly Effect[]; output: ToolOutput; durationMs: number}
  | {name: 'UserPromptSubmit'; prompt: string}
  | {name: 'SessionStart'; source: SessionSource}
  | {name: 'SessionEnd'; reason: SessionEndReason}
  | {name: 'Stop'; active: boolean; lastMessage: string}
  | {name: 'SubagentStart'; agentId: string; agentType: string}
  | {name: 'SubagentStop'; active: boolean; lastMessage: string; agentId: string; agentType: string}
  | {name: 'PreCompact'; trigger: 'manual' | 'auto'; instructions: string}
  | {name: 'Notification'; type: 'permission_prompt' | 'idle_prompt'; message: string}

/** Gets what a command hook reads on stdin, and gives its JSON reply or nothing. */
export type HookCallback = (input: JsonObject, signal: AbortSignal) => unknown

/** A hook that is a function of the program that drives the run. */
export interface CallbackHook {
  event: string
  /** What messages call it. No two have the same. */
  name: string
  matcher?: string
  timeoutSeconds?: number
  onFailure?: 'block' | 'continue'
  call: HookCallback
}

/** What every hook is told about the run. */
export interface HookSession {
  sessionId: string
  transcriptPath: string
  mode: Mode
  model: string
  /** Set for what a sub-agent does. */
  agent?: {id: string; type: string}
}

/** The replies of all matching hooks, merged. */
export interface HookOutcome {
  /** Why the event is blocked. After a tool or at a stop, this is feedback for the model. */
  blocked?: string
  /** Why the whole prompt must end (`continue: false`). */
  halt?: string
  /** Text for the model. */
  context: string[]
  /** Text for the user. */
  warnings: string[]
  permission?: {decision: Exclude<Decision, 'deny'>; reason: string}
  /** Replaces the call's input, in our tool's own shape. */
  updatedInput?: JsonObject
  /** Replaces the text of the call's result. */
  updatedOutput?: string
  /** For the session's commands, from CLAUDE_ENV_FILE. */
  variables?: Env
  /** Sentences about what had no effect. The user is told each once. */
  ignored?: string[]
  /** Whether any hook ran, and so may have written files. */
  hasRun?: boolean
}
