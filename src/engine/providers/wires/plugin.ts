// A plugin's provider as a wire, so that retries, fallback, cost and recording wrap it as they wrap ours.
import type {IncomingMessage} from 'node:http'
import {Readable} from 'node:stream'
import type {Project} from '../../../config/project.js'
import {CcError, errorCode, messageOf} from '../../../core/errors.js'
import {isJsonObject} from '../../../core/json.js'
import type {AssistantMessage} from '../../../core/messages.js'
import type {ModelRequest, StopReason} from '../../../core/provider.js'
import {oneLine} from '../../../core/text.js'
import {NO_USAGE, type Usage} from '../../../core/usage.js'
import {Headers} from '../../../platform/headers.js'
import {httpRequest} from '../../../platform/http.js'
import {PLUGIN_API_VERSION, type Provider, type ProviderContext, type ProviderEvent} from '../../../plugin-api.js'
import {describeProject} from '../../plugins/settings.js'
import type {Endpoint} from '../endpoint.js'
import type {Exchange, Wire, WireEvent} from '../exchange.js'
import {connectionFailure, Failure, refusalFailure} from '../failures.js'
import {hideKeys} from '../secrets.js'
import {NO_SERVER, type ProviderRow} from '../table.js'
import {replyEvent, toolCall} from './calls.js'

const STOPS: readonly StopReason[] = ['end', 'tool_use', 'max_tokens', 'refusal']
const NETWORK_FAULT = /^E(CONN|NOTFOUND|AI_|TIMEDOUT|PIPE|HOST|NET)|CERT/

/** A count that is not a number would make every limit on spending pass. */
function usageOf(counts: Partial<Usage>): Usage {
  const usage = {...NO_USAGE}
  for (const name of Object.keys(usage) as (keyof Usage)[]) {
    usage[name] = counts[name] ?? 0
    if (!Number.isFinite(usage[name]) || usage[name] < 0) throw new Error(`its usage has no count in "${name}"`)
  }
  return usage
}

/** One attempt's use of the plugin's code. */
class Attempt {
  /** What the plugin wanted the user to know, and has not been shown yet. */
  private readonly notices: string[] = []

  constructor(
    private readonly source: NonNullable<ProviderRow['plugin']>,
    private readonly endpoint: Endpoint,
    private readonly project: Project,
    private readonly request: ModelRequest,
    private readonly exchange: Exchange,
    private readonly state: Map<string, unknown>,
  ) {}

  /** The plugin makes the whole request itself. */
  async *own(): AsyncIterable<WireEvent> {
    const {exchange, request} = this
    const blocks: AssistantMessage['content'] = []
    let stop: StopReason = 'end'
    const events = await this.call((exported) => {
      const provider = (typeof exported === 'function' ? {stream: exported} : exported) as Provider | undefined
      if (!provider?.stream) throw new Error('its default export has no stream()')
      const {signal: _, ...data} = request
      return provider
        .stream({...structuredClone(data), signal: exchange.signal}, this.context())
        [Symbol.asyncIterator]()
    })
    const next = (): Promise<IteratorResult<ProviderEvent>> => this.call(() => events.next())
    for (let step = await next(); !step.done; step = await next()) {
      exchange.lastHeardAt = performance.now()
      yield* this.takeNotices()
      try {
        const event = step.value
        if (event.type === 'usage') exchange.usage = usageOf(event)
        else if (event.type === 'stop' && STOPS.includes(event.reason)) stop = event.reason
        else if (event.type === 'tool_call') blocks.push(toolCall(event.id, String(event.name), event.input))
        else if ((event.type === 'text' || event.type === 'thinking') && typeof event.text === 'string') {
          const last = blocks.at(-1)
          if (last?.type === event.type) last.text += event.text
          else blocks.push({type: event.type, text: event.text})
          yield {type: event.type, text: event.text}
        } else throw new Error(`it gave an event that cc does not know: ${JSON.stringify(event)}`)
      } catch (error) {
        throw this.failureOf(error)
      }
    }
    yield* this.takeNotices()
    yield replyEvent(this.endpoint.row.name, request, blocks, {stop})
  }

  /** One of our formats writes the request and reads the reply, and the plugin carries them. */
  async *carried(format: Wire): AsyncIterable<WireEvent> {
    this.exchange.transport = async (url, {method = 'GET', headers, body = ''} = {}) => {
      const outgoing = {
        model: this.request.model,
        url: String(url),
        method,
        headers: Object.fromEntries(new Headers(headers)),
        body: Buffer.from(body),
      }
      const response = await this.call((exported) => {
        const provider = exported as Provider | undefined
        if (!provider?.send) throw new Error('its default export has no send()')
        return provider.send(outgoing, this.context())
      })
      const chunks = response.body[Symbol.asyncIterator]()
      const fenced = {[Symbol.asyncIterator]: () => ({next: () => this.call(() => chunks.next())})}
      return {
        status: response.status,
        ok: response.status >= 200 && response.status < 300,
        headers: new Headers(response.headers),
        body: Readable.from(fenced, {objectMode: false}) as IncomingMessage,
      }
    }
    for await (const event of format.stream(this.request, this.exchange)) yield* [...this.takeNotices(), event]
  }

  private takeNotices(): WireEvent[] {
    return this.notices.splice(0).map((text) => ({type: 'notice', text}))
  }

  private context(): ProviderContext {
    const {endpoint, exchange, state} = this
    const {signal} = exchange
    return {
      apiVersion: PLUGIN_API_VERSION,
      ...describeProject(this.source.bundle, this.project),
      signal,
      warn: (text) => void this.notices.push(String(text)),
      baseUrl: endpoint.baseUrl === NO_SERVER ? undefined : endpoint.baseUrl,
      apiKey: endpoint.key?.value,
      use<State>(name: string, create: () => State) {
        if (!state.has(name)) state.set(name, create())
        return state.get(name) as State
      },
      async send({url, ...options}) {
        const {status, headers, body} = await httpRequest(url, {method: 'POST', ...options, signal})
        return {status, headers: Object.fromEntries(headers), body}
      },
    }
  }

  private call<Result>(use: (exported: unknown) => Result | Promise<Result>): Promise<Result> {
    const scope = {signal: this.exchange.signal, warn: (text: string) => void this.notices.push(text)}
    return this.source.module.run(use, scope).catch((error: unknown) => {
      throw this.failureOf(error)
    })
  }

  /** Only what the plugin marks as passing is tried again: a fault in its code would fail the same way each time. */
  private failureOf(error: unknown): CcError {
    if (error instanceof CcError) return error
    const {endpoint, request} = this
    const {status, retryAfterMs, retryable, cause} = isJsonObject(error) ? error : ({} as Record<string, unknown>)
    if (typeof status === 'number') {
      const headers = new Headers({'retry-after-ms': retryAfterMs?.toString(), 'x-should-retry': retryable?.toString()})
      return refusalFailure({status, headers, body: messageOf(error)}, endpoint, request.model)
    }
    const network = [error, cause].find((each) => NETWORK_FAULT.test(errorCode(each) ?? ''))
    if (network) return connectionFailure(network, endpoint)
    const words = oneLine(hideKeys(messageOf(error), endpoint), 500).replace(/\.$/, '')
    const what = `The provider ${endpoint.row.name} (plugin ${this.source.bundle.plugin}) failed: ${words}.`
    return retryable === true
      ? new Failure('transient', what, 'Try again later.', {retryAfterMs: Number(retryAfterMs) || undefined})
      : new Failure('rejected', what, 'Check its settings, or choose another --provider.')
  }
}

/** `format` is the wire that the plugin's declaration names, if it names one. */
export function pluginWire(endpoint: Endpoint, project: Project, format: Wire | undefined): Wire {
  const source = endpoint.row.plugin as NonNullable<ProviderRow['plugin']>
  const state = new Map<string, unknown>()
  return {
    ...format,
    stream(request, exchange) {
      const attempt = new Attempt(source, endpoint, project, request, exchange, state)
      return format ? attempt.carried(format) : attempt.own()
    },
  }
}
