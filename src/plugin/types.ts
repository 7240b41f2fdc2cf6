import type {ChildProcessWithoutNullStreams} from 'node:child_process'

/** Rises only when a change could break a plugin. Additions keep the number. */
export const PLUGIN_API_VERSION = 1

/** The value of a command's `static slash`. It is read from the manifest, so it holds only JSON. */
export interface SlashOptions {
  /** `local` (the default) shows what the command logs; `prompt` sends what it returns to the model. */
  kind?: 'local' | 'local-ui' | 'prompt'
  /** Without it, the command's id: `topic:name`. */
  name?: string
  aliases?: string[]
  /** Its heading in /help. */
  category?: string
  argumentHint?: string
  /** It changes nothing and sends no prompt, so the REPL may run it during a turn. */
  readOnly?: boolean
  /** The class has a `static complete`, which may be loaded to complete its arguments. */
  complete?: boolean
  /** The API version that the command was written for. An older cc refuses it by name. */
  apiVersion?: number
}

/** The value of a command's `static tool`, which offers it to the model. It holds only JSON. */
export interface ToolOptions {
  /** Without it, the command's id, with `_` for `:`. */
  name?: string
  /** Without it, the command's own. */
  description?: string
  /** It changes no file, so it takes no checkpoint and may be used in plan mode. */
  readOnly?: boolean
  /** In seconds; 120 unless set. */
  timeout?: number
  apiVersion?: number
}

/** What a `prompt` command returns, and what `prompt()` takes. `readOnly` refuses edits for that turn. */
export type Prompt =
  | string
  | {
      text: string
      readOnly?: boolean
      /** For `prompt()`: a sub-agent takes it, so it neither sees nor fills the conversation. */
      separate?: boolean
    }

export interface Choice {
  value: string
  description?: string
}

/** A `static complete`: candidates for the last of `words`, which may be empty. cc filters and ranks them. */
export type Completer = (words: string[], where: {cwd: string}) => Choice[] | Promise<Choice[]>

export interface ConversationMessage {
  role: 'user' | 'assistant'
  text: string
  /** The names of the tools that the message calls. */
  tools: string[]
}

export interface ConversationUsage {
  requests: number
  /** Cached tokens included. */
  inputTokens: number
  outputTokens: number
  /** An estimate of what the next request would hold. */
  contextTokens: number
  /** What this run has spent; undefined once it has used a model with no price. */
  costUsd: number | undefined
}

export interface Conclusion {
  data?: unknown
  failure?: string
}

export interface ToolRun {
  text: string
  isError: boolean
  /** A rule, a hook or the user refused the call. */
  denied: boolean
}

/** What every part of a plugin is told. */
export interface Surroundings {
  readonly apiVersion: number
  readonly cwd: string
  readonly projectRoot: string
  /** The run's variables, those of the settings' `env` included. Prefer it to `process.env`. */
  readonly env: Readonly<Record<string, string | undefined>>
  /** The plugin's own settings, `plugins.NAME.*`, checked against its schema and with its defaults. */
  readonly settings: Readonly<Record<string, unknown>>
  /** Aborts when the user cancels, or the time is up. */
  readonly signal: AbortSignal
  /** Tells the user. The same text is shown once. */
  warn(text: string): void
}

export interface SpawnOptions {
  cwd?: string
  /** Added to the run's variables, from which the providers' keys are taken out. */
  env?: Record<string, string>
}

/** A hook's second argument, and a command's `this.ccContext` however it was started. */
export interface PluginContext extends Surroundings {
  /** Whether the user has trusted this project. Run none of its code otherwise. */
  readonly trusted: boolean
  /** The plugin's state under a name, made once for each conversation and shared by its hooks, tools and commands. */
  use<State>(name: string, create: () => State): State
  /** Runs when the conversation ends, which waits two seconds for it. */
  onClose(cleanUp: () => unknown): void
  /** Starts a program that ends with the conversation, even if cc is killed. */
  spawn(command: string, args?: readonly string[], options?: SpawnOptions): ChildProcessWithoutNullStreams
}

/** The fields of a command hook's stdin. Each event adds its own. */
export interface HookInput {
  hook_event_name: string
  session_id: string
  transcript_path: string
  cwd: string
  permission_mode: string
  model: string
  tool_name?: string
  tool_input?: Record<string, unknown>
  tool_use_id?: string
  [field: string]: unknown
}

/** What a command hook would print. */
export interface HookReply {
  continue?: boolean
  stopReason?: string
  systemMessage?: string
  decision?: 'block' | 'approve'
  reason?: string
  hookSpecificOutput?: {
    hookEventName?: string
    permissionDecision?: 'allow' | 'ask' | 'deny'
    permissionDecisionReason?: string
    updatedInput?: Record<string, unknown>
    /** After a call: what the model gets in place of its result. */
    updatedToolOutput?: unknown
    /** The answer to a `PermissionRequest`. */
    decision?: {
      behavior: 'allow' | 'deny'
      updatedInput?: Record<string, unknown>
      message?: string
      interrupt?: boolean
    }
    additionalContext?: string
  }
}

/** The default export of a file that `oclif.hooks` names under `cc:EVENT`. */
export type Hook = (input: HookInput, cc: PluginContext) => HookReply | undefined | Promise<HookReply | undefined>

/** `this.cc` while a command runs as `/name` or as a tool. It is undefined under `cc name`. */
export interface Conversation extends PluginContext {
  /** Whether a person is at the other end. */
  readonly attended: boolean
  messages(): ConversationMessage[]
  usage(): ConversationUsage
  /** How many tokens a request to the model may hold. */
  contextWindow(): Promise<number>
  /** Sets the command's result: `data` is a run's `structured_output`, and a `failure` fails it as a check would. */
  conclude(conclusion: Conclusion): void
  /** Shows a line at once. What `this.log` takes is shown when the command ends, as its result. */
  print(text: string): void
  /** Shows a passing state, which the next one replaces. */
  progress(text: string): void
  /** Undefined when there is nobody to ask, or they decline. Without choices, the answer is typed. */
  ask(question: string, choices?: string[]): Promise<string | undefined>
  /** Runs a turn of the conversation, and gives the model's last words. Rejects when the turn fails. */
  prompt(prompt: Prompt): Promise<string>
  /** Runs one of the agent's tools through the hooks and the permission gate. */
  runTool(name: string, input: Record<string, unknown>): Promise<ToolRun>
  /** False for a file that the user's rules or the credential guard keep from the model. */
  mayRead(path: string): boolean
}
