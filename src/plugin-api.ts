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
export type Prompt = string | {text: string; readOnly?: boolean}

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
    additionalContext?: string
  }
}

/** The default export of a file that `oclif.hooks` names under `cc:EVENT`. */
export type Hook = (input: HookInput, cc: PluginContext) => HookReply | undefined | Promise<HookReply | undefined>

/** An entry of `oclif.cc.providers`. A path alone stands for `{module}`. */
export interface ProviderDeclaration {
  module: string
  label?: string
  /** With one, cc writes the requests and reads the replies in that format, and the plugin's `send` carries them. */
  wire?: 'anthropic' | 'responses' | 'chat'
  baseUrl?: string
  urlVariable?: string
  /** The first that is set gives `apiKey`. */
  keyVariables?: string[]
  needsKey?: boolean
  defaultModel?: string
  models?: string[]
  contextWindow?: number
}

export type ContentBlock = {type: 'text'; text: string} | {type: 'image'; mediaType: string; data: string}

export type MessageBlock =
  | ContentBlock
  | {type: 'thinking'; text: string}
  | {type: 'tool_call'; id: string; name: string; input: Record<string, unknown>}
  | {type: 'tool_result'; callId: string; content: ContentBlock[]; isError: boolean}

export interface ProviderRequest {
  model: string
  system: string
  tools: readonly {name: string; description: string; schema: Record<string, unknown>}[]
  messages: readonly {role: 'user' | 'assistant'; content: MessageBlock[]}[]
  thinking: {level?: string; effort?: string; budgetTokens?: number}
  signal: AbortSignal
}

export type ProviderEvent =
  /** The next piece of the reply. */
  | {type: 'text' | 'thinking'; text: string}
  /** A whole call. `input` is an object, or its JSON text. */
  | {type: 'tool_call'; id?: string; name: string; input: unknown}
  /** The totals so far. `input` leaves out the cached tokens. */
  | {type: 'usage'; input: number; output: number; cacheRead?: number; cacheWrite5m?: number; cacheWrite1h?: number}
  /** Needed only for a reply that did not simply end. */
  | {type: 'stop'; reason: 'end' | 'tool_use' | 'max_tokens' | 'refusal'}

export interface HttpRequest {
  url: string
  method?: string
  headers?: Record<string, string>
  body?: string | Uint8Array
}

export interface HttpResponse {
  status: number
  headers: Record<string, string>
  body: AsyncIterable<Uint8Array | string>
}

export interface ProviderContext extends Surroundings {
  /** From `--base-url`, the settings or the declaration. */
  readonly baseUrl: string | undefined
  readonly apiKey: string | undefined
  /** Makes a request, by default a POST, through the user's proxy. It is given up when `signal` aborts. */
  send(request: HttpRequest): Promise<HttpResponse>
}

/**
 * A provider's default export. Each call is one attempt. An error with an HTTP `status` is treated as that answer
 * from a server, one with `retryable: true` is tried again, and `retryAfterMs` says when.
 */
export interface Provider {
  /** For a provider with no `wire`. */
  stream?(request: ProviderRequest, cc: ProviderContext): AsyncIterable<ProviderEvent>
  /** For one with a `wire`: changes or signs the request, sends it, and gives the reply in that format. */
  send?(request: Required<HttpRequest> & {model: string; body: Uint8Array}, cc: ProviderContext): Promise<HttpResponse>
}

/** `this.cc` while a command runs as `/name` or as a tool. It is undefined under `cc name`. */
export interface Conversation extends PluginContext {
  messages(): ConversationMessage[]
  usage(): ConversationUsage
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

/** What a test says happens around a command. Each list is used up in order. */
export interface Script {
  args?: string[]
  cwd?: string
  messages?: ConversationMessage[]
  usage?: Partial<ConversationUsage>
  answers?: string[]
  replies?: string[]
  toolRuns?: Partial<ToolRun>[]
  mayRead?(path: string): boolean
  signal?: AbortSignal
  settings?: Record<string, unknown>
  env?: Record<string, string>
  trusted?: boolean
}

/** What a command did in a test. */
export interface Transcript {
  /** What it logged or printed. */
  output: string
  warnings: string[]
  progress: string[]
  questions: string[]
  /** The texts for the model, the one that a `prompt` command returned included. */
  prompts: string[]
  toolCalls: {name: string; input: Record<string, unknown>}[]
}

interface CommandClass {
  // biome-ignore lint/suspicious/noExplicitAny: the plugin's own copy of oclif has the types
  new (...parameters: any[]): {run(): Promise<unknown>; jsonEnabled(): boolean}
  run(argv: string[], root: string): Promise<unknown>
  slash?: unknown
}

/** Runs `work` in a stand-in for a conversation's lifetime, and then cleans up as its end would. */
async function inContext<Result>(
  script: Script,
  warnings: string[],
  work: (context: PluginContext) => Promise<Result>,
): Promise<Result> {
  const {cwd = process.cwd(), env = {}, settings = {}, trusted = true, signal = new AbortController().signal} = script
  const state = new Map<string, unknown>()
  const cleanUps: (() => unknown)[] = []
  try {
    return await work({
      ...{apiVersion: PLUGIN_API_VERSION, cwd, projectRoot: cwd, env, settings, trusted, signal},
      warn: (text) => void warnings.push(text),
      use<State>(name: string, create: () => State) {
        if (!state.has(name)) state.set(name, create())
        return state.get(name) as State
      },
      onClose: (cleanUp) => void cleanUps.push(cleanUp),
      spawn(command, args = [], options = {}) {
        const {spawn} = process.getBuiltinModule('node:child_process')
        const child = spawn(command, args, {cwd, ...options, env: {PATH: process.env.PATH, ...env, ...options.env}})
        cleanUps.push(() => child.kill())
        return child
      },
    })
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}

function scripted(script: Script, seen: Transcript, context: PluginContext): Conversation {
  const answers = [...(script.answers ?? [])]
  const replies = [...(script.replies ?? [])]
  const toolRuns = [...(script.toolRuns ?? [])]
  const next = <Item>(items: Item[], list: string): Item => {
    if (items.length === 0) throw new Error(`The script's "${list}" ran out. Add one more.`)
    return items.shift() as Item
  }
  return {
    ...context,
    messages: () => script.messages ?? [],
    usage: () => ({requests: 0, inputTokens: 0, outputTokens: 0, contextTokens: 0, costUsd: 0, ...script.usage}),
    print(text) {
      seen.output += `${text}\n`
    },
    progress: (text) => void seen.progress.push(text),
    async ask(question) {
      seen.questions.push(question)
      return answers.shift()
    },
    async prompt(prompt) {
      seen.prompts.push(typeof prompt === 'string' ? prompt : prompt.text)
      return next(replies, 'replies')
    },
    async runTool(name, input) {
      seen.toolCalls.push({name, input})
      return {text: '', isError: false, denied: false, ...next(toolRuns, 'toolRuns')}
    },
    mayRead: script.mayRead ?? (() => true),
  }
}

/** For a plugin's tests, from its own folder: runs a command against a scripted conversation. No tool really runs. */
export function testCommand(Command: CommandClass, script: Script = {}): Promise<Transcript> {
  const seen: Transcript = {output: '', warnings: [], progress: [], questions: [], prompts: [], toolCalls: []}
  return inContext(script, seen.warnings, async (context) => {
    const conversation = scripted(script, seen, context)
    const {format} = process.getBuiltinModule('node:util')
    class Tested extends Command {
      cc = conversation
      ccContext = conversation
      log = (...parts: unknown[]) => this.jsonEnabled() || conversation.print(format(...parts))
      logJson = (json: unknown) => conversation.print(JSON.stringify(json, null, 2))
    }
    // oclif marks the whole process as failed when a command throws, which a test may expect.
    const {exitCode} = process
    try {
      const result = (await Tested.run(script.args ?? [], process.cwd())) as Prompt | undefined
      if (result && (Command.slash as SlashOptions | undefined)?.kind === 'prompt')
        seen.prompts.push(typeof result === 'string' ? result : result.text)
      return seen
    } finally {
      process.exitCode = exitCode
    }
  })
}
