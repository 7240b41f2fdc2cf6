import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {pathToFileURL} from 'node:url'
import {
  Client,
  type ElicitRequestParams,
  type ElicitResult,
  fromJsonSchema,
  type Prompt,
  ProtocolError,
  type RequestOptions,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import {CfWorkerJsonSchemaValidator} from '@modelcontextprotocol/client/validators/cf-worker'
import type {FromSchema} from 'json-schema-to-ts'
import type {Project} from '../../../config/project.js'
import {messageOf} from '../../../core/errors.js'
import type {JsonObject} from '../../../core/json.js'
import {oneLine} from '../../../core/text.js'
import {type Definition, expandEndpoint} from '../config/definition.js'
import {scopeProblem} from '../oauth/bearer.js'
import {LoginNeeded} from '../oauth/store.js'
import {describeFailure, keysIn, statusOf} from './failure.js'
import {StdioTransport} from './stdio.js'
import {createTransport} from './transport.js'

const MAX_LIST_PAGES = 1000
const FAREWELL_MS = 500

/** Looser than the SDK's own, which refuses a whole list for one tool's odd schema. */
const TOOL_PAGE = {
  type: 'object',
  required: ['tools'],
  properties: {
    tools: {
      type: 'array',
      items: {
        type: 'object',
        required: ['name'],
        properties: {name: {type: 'string'}, description: {type: ['string', 'null']}, inputSchema: {}},
      },
    },
    nextCursor: {type: ['string', 'null']},
  },
} as const

type ToolPage = FromSchema<typeof TOOL_PAGE>
export type ListedTool = ToolPage['tools'][number]

export interface LinkListener {
  warn(text: string): void
  notified(method: string, params: JsonObject): void
  /** Called when the server announces other tools, and again when their list has come. */
  toolsChanged(): void
  /** `withdrawn` aborts when the server no longer wants the answer. */
  asked(request: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult>
  /** The other side went away. */
  lost(reason: string): void
}

/** One connection to a server, from its handshake to its end. */
export class Link {
  client!: Client
  tools: ListedTool[] = []
  prompts: Prompt[] = []
  /** Settles once the lists hold every change that the server has announced. */
  listed: Promise<unknown> = Promise.resolve()
  private transport: Transport | undefined
  private isOpen = false
  private closing: Promise<void> | undefined
  private readonly stale = new Set<'tools' | 'prompts'>()

  constructor(
    private readonly definition: Definition,
    private readonly project: Project,
    private readonly listener: LinkListener,
    private readonly listOptions: RequestOptions,
  ) {}

  async open(): Promise<void> {
    // Asking first which protocol a server speaks upsets some old ones, so that waits until one refuses the handshake.
    await this.handshake('legacy').catch(async (error: unknown) => {
      if (error instanceof SseError) throw LoginNeeded.behind(error) ?? error
      if (!(error instanceof ProtocolError) && statusOf(error) !== 400) throw error
      await this.transport?.close()
      await this.handshake('auto')
    })
    const {client, listener} = this
    client.onclose = () => listener.lost(this.explain('it closed the connection'))
    client.onerror = (error) => {
      // An SSE session ends with its stream; the reconnection that follows would be one that was never initialised.
      if (error instanceof SseError) listener.lost('its event stream broke')
    }
    await Promise.all([this.refresh('tools'), this.refresh('prompts')])
    this.isOpen = true
  }

  /** A failure in words for the user. */
  explain(error: unknown): string {
    if (this.transport instanceof StdioTransport && this.transport.ending) return this.transport.ending
    const endpoint = expandEndpoint(this.definition.endpoint, this.project.env, () => {})
    return scopeProblem(error, this.definition, this.project) ?? describeFailure(error, keysIn(endpoint))
  }

  /** Whether a request was turned away unread because the server has forgotten this session. */
  hasExpired(error: unknown): boolean {
    const status = this.transport?.sessionId === undefined ? undefined : statusOf(error)
    return status === 404 || (status === 400 && /session/i.test(messageOf(error)))
  }

  close(): Promise<void> {
    this.closing ??= this.hangUp().catch(() => {})
    return this.closing
  }

  private async hangUp(): Promise<void> {
    const {transport} = this
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(FAREWELL_MS, undefined, {ref: false})])
    await transport?.close()
  }

  private async handshake(mode: 'legacy' | 'auto'): Promise<void> {
    const {definition, project, listener} = this
    const endpoint = expandEndpoint(definition.endpoint, project.env, (variable) =>
      listener.warn(`uses \${${variable}}, which is not set. Set it, or write \${${variable}:-default}.`),
    )
    let sawRubbish = false
    const transport = await createTransport(definition, endpoint, project, {
      isStarting: () => !this.isOpen,
      onRubbish(text) {
        if (!sawRubbish) listener.warn(`printed something that is not MCP, which is ignored: ${oneLine(text)}`)
        sawRubbish = true
      },
    })
    if (this.closing) throw new Error('it was stopped')
    this.transport = transport
    this.client = new Client(
      {name: 'cc', version: project.host.version},
      {
        capabilities: {roots: {}, elicitation: {form: {}, url: {}}},
        versionNegotiation: {mode},
        listMaxPages: MAX_LIST_PAGES,
        logger: {},
      },
    )
    this.client.setRequestHandler('roots/list', () => ({
      roots: project.workspace.roots.map((root) => ({uri: pathToFileURL(root).href, name: path.basename(root)})),
    }))
    this.client.setRequestHandler('elicitation/create', ({params}, {mcpReq}) => listener.asked(params, mcpReq.signal))
    this.client.fallbackNotificationHandler = async ({method, params = {}}) => {
      const list = (['tools', 'prompts'] as const).find((name) => method === `notifications/${name}/list_changed`)
      if (!list) return listener.notified(method, params)
      if (list === 'tools') listener.toolsChanged()
      await this.refresh(list).catch(() => {})
      if (list === 'tools') listener.toolsChanged()
    }
    await this.client.connect(transport, this.listOptions)
  }

  /** Fetches are queued, so the newest list wins, and a burst of changes costs one. */
  private refresh(list: 'tools' | 'prompts'): Promise<void> {
    this.stale.add(list)
    const done = this.listed.then(async () => {
      if (!this.stale.delete(list) || !this.client.getServerCapabilities()?.[list]) return
      if (list === 'tools') this.tools = await this.listTools()
      else this.prompts = await this.listPrompts()
    })
    this.listed = done.catch(() => {})
    return done
  }

  private async listTools(): Promise<ListedTool[]> {
    const tools = new Map<string, ListedTool>()
    const shape = fromJsonSchema<ToolPage>(structuredClone<JsonObject>(TOOL_PAGE), new CfWorkerJsonSchemaValidator())
    let params: {cursor: string} | undefined
    for (let pages = 0; pages < MAX_LIST_PAGES; pages++) {
      const page = await this.client.request({method: 'tools/list', params}, shape, this.listOptions)
      for (const tool of page.tools) tools.set(tool.name, tool)
      if (!page.nextCursor) return [...tools.values()]
      params = {cursor: page.nextCursor}
    }
    throw new Error(`its list of tools is over the limit of ${MAX_LIST_PAGES} pages`)
  }

  private async listPrompts(): Promise<Prompt[]> {
    try {
      return (await this.client.listPrompts(undefined, this.listOptions)).prompts
    } catch (error) {
      if (!this.closing) this.listener.warn(`did not list its prompts: ${this.explain(error)}.`)
      return []
    }
  }
}
