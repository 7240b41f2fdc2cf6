import type {Bundle} from './bundle.js'
import type {CallbackHook} from './hooks.js'
import type {JsonObject} from './json.js'
import type {Thinking} from './provider.js'

export const SETTING_SOURCES = ['user', 'project', 'local'] as const
export type SettingSource = (typeof SETTING_SOURCES)[number]

export interface ProjectOptions {
  cwd: string
  addDirs?: string[]
  /** A file, or JSON text. */
  settings?: string
  trust?: boolean
  safeMode?: boolean
  /** With `safeMode`: macros, skills and sub-agents still load. */
  bare?: boolean
  /** Whose settings, memory and definitions are read; by default everyone's. */
  settingSources?: SettingSource[]
  /** Sub-agents by name, each with a `prompt` and the fields of a definition's frontmatter. */
  agents?: Record<string, JsonObject>
  bundles?: Bundle[]
}

export interface ModelOptions {
  provider?: string
  model?: string
  baseUrl?: string
  fallbackModels?: string[]
  fake?: string
  record?: string
}

export interface PermissionOptions {
  permissionMode?: string
  allowedTools?: string[]
  disallowedTools?: string[]
  /** The built-in tools to offer. Those of MCP servers are offered anyway. */
  tools?: string[]
  /** Allow rules that hide no tool, from the program that drives the run. */
  approvedTools?: string[]
  /** Edits ask in the default mode although the run is not interactive, since a program answers. */
  editsAsk?: boolean
  /** What the program that drives the run answers. */
  programAnswers?: 'approvals' | 'approvals and questions'
  /** True in the REPL and in editors, where edits ask in the default mode. */
  interactive?: boolean
}

export interface SessionOptions {
  resume?: string
  continue?: boolean
  forkSession?: boolean
  /** The id for a new or forked session. */
  sessionId?: string
  /** False keeps the session in memory only. */
  persistSession?: boolean
}

/** An MCP server that lives in the program that drives the run. */
export interface HostedServer {
  name: string
  /** Resolves with the reply to a JSON-RPC request. */
  exchange(message: JsonObject): Promise<unknown>
  /** Set by the client, for what the server says unasked. */
  onMessage?(message: unknown): void
}

/** A switch that is undefined is decided by the settings and the environment. */
export interface McpOptions {
  mcpConfig?: string[]
  hostedServers?: HostedServer[]
  mcp?: boolean
  projectMcp?: boolean
  ide?: boolean
  pdh?: boolean
}

export interface CheckpointOptions {
  checkpoint?: boolean
  /** A snapshot that fails stops the run, instead of warning. */
  checkpointRequired?: boolean
}

export interface TimeLimit {
  ms: number
  /** On the clock of `Date.now`. */
  endsAt: number
}

/** The flags of `cc agent` that shape a run, whichever front end drives it. */
export interface RunOptions
  extends ProjectOptions,
    ModelOptions,
    PermissionOptions,
    SessionOptions,
    McpOptions,
    CheckpointOptions {
  thinking?: Thinking
  hooks?: CallbackHook[]
  /** The sub-agent definition that the main agent runs as. */
  agent?: string
  systemPrompt?: string
  appendSystemPrompt?: string
  outputStyle?: string
  sandbox?: boolean
  /** Prepares a new worktree. */
  setupCommand?: string
  maxTurns?: number
  maxBudgetUsd?: number
  /** Logged with each request, for `cc cost`. */
  tags?: Record<string, string>
  /** For warning the model. The front end's signal is what stops the run. */
  timeLimit?: TimeLimit
  /** A goal's id, or true for the active one. */
  goal?: string | true
}
