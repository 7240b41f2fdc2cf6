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

/** `this.cc` while a command runs as `/name`. It is undefined under `cc name`. */
export interface Conversation {
  readonly apiVersion: number
  readonly cwd: string
  /** Aborts when the user cancels, or the run's time is up. */
  readonly signal: AbortSignal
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
}

/** What a command did in a test. */
export interface Transcript {
  /** What it logged or printed. */
  output: string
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

function scripted(script: Script, seen: Transcript): Conversation {
  const answers = [...(script.answers ?? [])]
  const replies = [...(script.replies ?? [])]
  const toolRuns = [...(script.toolRuns ?? [])]
  const next = <Item>(items: Item[], list: string): Item => {
    if (items.length === 0) throw new Error(`The script's "${list}" ran out. Add one more.`)
    return items.shift() as Item
  }
  return {
    apiVersion: PLUGIN_API_VERSION,
    cwd: script.cwd ?? process.cwd(),
    signal: script.signal ?? new AbortController().signal,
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
export async function testCommand(Command: CommandClass, script: Script = {}): Promise<Transcript> {
  const seen: Transcript = {output: '', progress: [], questions: [], prompts: [], toolCalls: []}
  const conversation = scripted(script, seen)
  const {format} = process.getBuiltinModule('node:util')
  class Tested extends Command {
    cc = conversation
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
}
