import type {Client, ElicitRequestParams, ElicitResult, Prompt, RequestOptions} from '@modelcontextprotocol/client'
import type {Project} from '../../config/project.js'
import {CcError, errorCode, messageOf} from '../../core/errors.js'
import type {JsonObject} from '../../core/json.js'
import {oneLine, shellQuote} from '../../core/text.js'
import type {Link, ListedTool} from './client/link.js'
import {type Definition, targetOf} from './config/definition.js'
import type {Ask} from './elicitation/field.js'
import {type Caller, Exchange, LONGEST_TIMER_MS} from './exchange.js'
import {LoginNeeded} from './oauth/store.js'

const START_TIMEOUT_MS = 30_000
const CALL_TIMEOUT_MS = 10 * 60_000

export type Status = 'disabled' | 'pending' | 'connected' | 'needs-auth' | 'failed'

const millisecondsOr = (fallback: number, written: unknown): number =>
  Number(written) > 0 ? Math.min(Number(written), LONGEST_TIMER_MS) : fallback

/** One configured server through a run: it may start, fail and be started again. */
export class Server {
  status: Status = 'disabled'
  /** Why it is not connected. */
  problem: string | undefined
  /** The parameters of the latest notification of each method. */
  readonly notifications = new Map<string, JsonObject>()
  /** Rises whenever its tools may have changed. */
  toolChanges = 0
  private readonly exchanges = new Set<Exchange>()
  private link: Link | undefined
  /** The last link that worked. Its tools stay on offer, so that a crash does not change the request prefix. */
  private known: Link | undefined
  private starting: Promise<void> | undefined
  private closed = false

  constructor(
    readonly definition: Definition,
    /** Its part of `mcp__<server>__<tool>`. */
    readonly label: string,
    private readonly project: Project,
    private readonly warn: (text: string) => void,
  ) {
    this.problem = definition.idle
  }

  get name(): string {
    return this.definition.name
  }

  get tools(): readonly ListedTool[] {
    return this.known?.tools ?? []
  }

  get prompts(): readonly Prompt[] {
    return this.known?.prompts ?? []
  }

  get hasResources(): boolean {
    return this.known?.client.getServerCapabilities()?.resources !== undefined
  }

  get instructions(): string | undefined {
    return this.known?.client.getInstructions()
  }

  /** Connects, or connects again. Never rejects: a failure is a warning and a status. */
  start(): Promise<void> {
    this.starting ??= this.connect().finally(() => {
      this.starting = undefined
    })
    return this.starting
  }

  /** Resolves when it is no longer starting, and its lists are current, or when `signal` aborts. */
  settled(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        signal?.removeEventListener('abort', finish)
        resolve()
      }
      if (signal?.aborted) return resolve()
      signal?.addEventListener('abort', finish)
      void Promise.resolve(this.starting)
        .then(() => this.link?.listed)
        .then(finish)
    })
  }

  /** Makes one request, first starting the server again if it has gone. */
  async request<Result>(
    send: (client: Client, options: RequestOptions) => Promise<Result>,
    signal: AbortSignal,
    caller?: Caller,
    mayRetry = true,
  ): Promise<Result> {
    if (this.status !== 'connected') void this.start()
    if (this.starting) await this.settled(signal)
    signal.throwIfAborted()
    const {link} = this
    if (!link) throw new CcError(`MCP server "${this.name}" is not connected: ${this.problem}.`)
    const timeout = millisecondsOr(CALL_TIMEOUT_MS, this.definition.callTimeoutMs ?? this.project.env.MCP_TOOL_TIMEOUT)
    const exchange = new Exchange(this.name, timeout, signal, caller)
    this.exchanges.add(exchange)
    try {
      return await send(link.client, exchange.options)
    } catch (error) {
      signal.throwIfAborted()
      if (mayRetry && link.hasExpired(error)) {
        if (link === this.link) void this.start()
        return this.request(send, signal, caller, false)
      }
      const timedOut = exchange.hasTimedOut || errorCode(error) === 'REQUEST_TIMEOUT'
      const reason = timedOut ? `it did not answer within ${timeout / 1000} s` : this.reasonFor(error, link)
      throw new CcError(`MCP server "${this.name}" failed: ${reason}.`)
    } finally {
      this.exchanges.delete(exchange)
      exchange.end()
    }
  }

  async close(): Promise<void> {
    this.closed = true
    await this.link?.close()
  }

  private async connect(): Promise<void> {
    if (this.definition.barred) return
    const previous = this.link
    this.link = undefined
    this.status = 'pending'
    this.problem = 'it is still starting'
    const timeout = millisecondsOr(START_TIMEOUT_MS, this.project.env.MCP_TIMEOUT)
    const [{Link}] = await Promise.all([import('./client/link.js'), previous?.close()])
    if (this.closed) return
    const link: Link = new Link(
      this.definition,
      this.project,
      {
        warn: (text) => this.report(text),
        notified: (method, params) => void this.notifications.set(method, params),
        toolsChanged: () => void this.toolChanges++,
        asked: (request, withdrawn) => this.answer(request, withdrawn),
        lost: (reason) => void (this.status === 'connected' && this.fail(link, 'stopped', reason)),
      },
      {timeout},
    )
    this.link = link
    let timer: NodeJS.Timeout | undefined
    const expiry = new Promise((_, reject) => {
      timer = setTimeout(reject, timeout, new Error(`it did not start within ${timeout / 1000} s (MCP_TIMEOUT)`))
    })
    try {
      await Promise.race([expiry, link.open()])
      if (this.known) this.toolChanges++
      this.known = link
      this.status = 'connected'
      this.problem = undefined
    } catch (error) {
      await this.fail(link, 'is not available', this.reasonFor(error, link), error instanceof LoginNeeded)
    } finally {
      clearTimeout(timer)
    }
  }

  /** A question does not say which call it belongs to, so it goes to whoever made the latest. */
  private async answer(request: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    const exchange = [...this.exchanges].findLast(({caller}) => caller)
    const {answerServer} = await import('./elicitation/answer.js')
    const ask: Ask = async (question) => exchange?.ask(question, withdrawn) ?? []
    const result = await answerServer(request, this.definition, ask, this.project.env)
    if (result.action === 'accept') return result
    const ending = result.action === 'decline' ? 'the user declined' : 'nobody answered'
    const text = `asked "${oneLine(request.message, 300)}", and ${ending}.`
    exchange?.caller?.note(`[The server ${text}]`)
    if (!exchange?.caller?.approver) this.report(text)
    return result
  }

  private reasonFor(error: unknown, link: Link): string {
    if (!(error instanceof LoginNeeded)) return link.explain(error)
    return `${messageOf(error)}; run "cc mcp login ${shellQuote(targetOf(this.definition.endpoint))}"`
  }

  private async fail(link: Link, what: string, reason: string, needsLogin = false): Promise<void> {
    if (link !== this.link) return
    this.link = undefined
    this.status = needsLogin ? 'needs-auth' : 'failed'
    this.problem = reason
    this.report(`${what}: ${reason}.${needsLogin ? '' : ` It is set up in ${this.definition.source}.`}`)
    await link.close()
  }

  private report(text: string): void {
    if (!this.closed) this.warn(`MCP server "${this.name}" ${text}`)
  }
}
