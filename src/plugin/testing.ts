// Helpers for a plugin's own tests. No model is asked, and none of the agent's tools runs.
import type {HttpRequest, HttpResponse, Provider, ProviderEvent, ProviderRequest} from './provider.js'
import {argvOf, type CommandInputs, schemaOf} from './tool-input.js'
import {
  type Conclusion,
  type Conversation,
  type ConversationMessage,
  type ConversationUsage,
  type Hook,
  type HookInput,
  type HookReply,
  PLUGIN_API_VERSION,
  type PluginContext,
  type Prompt,
  type SlashOptions,
  type ToolRun,
} from './types.js'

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
  /** What `run()` returned. */
  result?: unknown
  /** What it gave `conclude`. */
  conclusion?: Conclusion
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
  tool?: unknown
  flags?: object
  baseFlags?: object
  args?: object
  strict?: boolean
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
    attended: script.answers !== undefined,
    contextWindow: async () => 200_000,
    conclude(conclusion) {
      seen.conclusion = conclusion
    },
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
      seen.result = result
      if (result && (Command.slash as SlashOptions | undefined)?.kind === 'prompt')
        seen.prompts.push(typeof result === 'string' ? result : result.text)
      return seen
    } finally {
      process.exitCode = exitCode
    }
  })
}

/** Runs a command as the model would call it, and gives the schema that the model is shown as well. */
export async function testTool(
  Command: CommandClass,
  input: Record<string, unknown>,
  script: Script = {},
): Promise<Transcript & {schema: Record<string, unknown>}> {
  if (!Command.tool) throw new Error('The command is not a tool. Give it "static tool = true".')
  const inputs = {
    flags: {...Command.baseFlags, ...Command.flags},
    args: Command.args,
    strict: Command.strict,
  } as CommandInputs
  const schema = schemaOf(inputs)
  const stray = Object.keys(input).find((name) => !Object.hasOwn(schema.properties, name))
  if (stray) throw new Error(`The tool has no input "${stray}".`)
  return {...(await testCommand(Command, {...script, args: argvOf(inputs, input)})), schema}
}

/** Calls a hook with these fields, and stand-ins for the others. The event is PreToolUse unless they name one. */
export async function testHook(
  hook: Hook,
  fields: Partial<HookInput>,
  script: Script = {},
): Promise<{reply: HookReply | undefined; blocked: boolean; warnings: string[]}> {
  const warnings: string[] = []
  const session = {session_id: 'test', transcript_path: '', permission_mode: 'default', model: 'test'}
  const reply = await inContext(script, warnings, async (context) =>
    hook({hook_event_name: 'PreToolUse', ...session, cwd: context.cwd, ...fields}, context),
  )
  const blocked = reply?.decision === 'block' || reply?.hookSpecificOutput?.permissionDecision === 'deny'
  return {reply, blocked, warnings}
}

export interface ProviderScript extends Script {
  baseUrl?: string
  apiKey?: string
  /** What `cc.send` gives, in order. Nothing reaches the network. */
  responses?: {status?: number; headers?: Record<string, string>; body: string}[]
}

/**
 * Makes one attempt with a provider. `request` is a prompt or a part of a request for one with `stream`, and the
 * HTTP request for one with `send`. `text` is the reply's text, or the body that `send` gave.
 */
export function testProvider(
  provider: Provider,
  request: string | Partial<ProviderRequest & HttpRequest>,
  script: ProviderScript = {},
): Promise<{text: string; events: ProviderEvent[]; sent: HttpRequest[]; warnings: string[]}> {
  const seen = {text: '', events: [] as ProviderEvent[], sent: [] as HttpRequest[], warnings: [] as string[]}
  const responses = [...(script.responses ?? [])]
  const send = async (outgoing: HttpRequest): Promise<HttpResponse> => {
    seen.sent.push(outgoing)
    const {status = 200, headers = {}, body} = responses.shift() ?? {}
    if (body === undefined) throw new Error('The script\'s "responses" ran out. Add one more.')
    return {status, headers, body: process.getBuiltinModule('node:stream').Readable.from([Buffer.from(body)])}
  }
  const given: Partial<ProviderRequest & HttpRequest> =
    typeof request === 'string' ? {messages: [{role: 'user', content: [{type: 'text', text: request}]}]} : request
  return inContext(script, seen.warnings, async (context) => {
    const cc = {...context, baseUrl: script.baseUrl, apiKey: script.apiKey, send}
    if (provider.send) {
      const outgoing = {
        model: 'test',
        url: '',
        method: 'POST',
        headers: {},
        ...given,
        body: Buffer.from(given.body ?? ''),
      }
      const {body} = await provider.send(outgoing, cc)
      return {...seen, text: await process.getBuiltinModule('node:stream/consumers').text(body)}
    }
    if (!provider.stream) throw new Error('The provider has neither stream() nor send().')
    const whole = {model: 'test', system: '', tools: [], messages: [], thinking: {}, signal: cc.signal, ...given}
    for await (const event of provider.stream(whole, cc)) {
      seen.events.push(event)
      if (event.type === 'text') seen.text += event.text
    }
    return seen
  })
}
