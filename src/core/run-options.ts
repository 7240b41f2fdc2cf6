import type {Bundle} from './bundle.js'
import type {Thinking} from './provider.js'

export interface ProjectOptions {
  cwd: string
  addDirs?: string[]
  /** A file, or JSON text. */
  settings?: string
  trust?: boolean
  safeMode?: boolean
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
  /** True in the REPL and in editors, where edits ask in the default mode. */
  interactive?: boolean
}

export interface SessionOptions {
  resume?: string
  continue?: boolean
  forkSession?: boolean
}

/** A switch that is undefined is decided by the settings and the environment. */
export interface McpOptions {
  mcpConfig?: string[]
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
  /** For warning the model. The front end's signal is what stops the run. */
  timeLimit?: TimeLimit
  /** A goal's id, or true for the active one. */
  goal?: string | true
}
