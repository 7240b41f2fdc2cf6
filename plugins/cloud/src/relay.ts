// Passes a request in the Messages format through one of Anthropic's cloud clients, which rewrites and signs it.
import {Readable} from 'node:stream'
import {APIConnectionError, type BaseAnthropic, type ClientOptions} from '@anthropic-ai/sdk'
import type {HttpResponse, Provider, ProviderContext} from 'cc-agent/plugin'

export type Outgoing = Parameters<NonNullable<Provider['send']>>[0]
type Transport = Pick<ClientOptions, 'fetch' | 'maxRetries' | 'logLevel' | 'openTelemetry' | 'streamIdleTimeout'>

/** The cloud's client writes these itself. */
const REWRITTEN = /^(x-stainless-.*|user-agent|content-.*|accept|anthropic-version|x-api-key)$/

export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '')
}

/** The first of these variables that is set. Its value becomes part of a host's name, so it must be one word. */
export function hostPart({env}: ProviderContext, ...names: string[]): string | undefined {
  const name = names.find((each) => env[each]?.trim())
  const value = name && env[name]?.trim().toLowerCase()
  if (value && !/^[a-z\d-]+$/.test(value))
    throw new Error(`${name} must be a name made of letters, digits and -. Correct it`)
  return value
}

/** The header for a gateway that signs in to the cloud itself, and may want a token of its own. */
export function gatewayAuth({apiKey, env}: ProviderContext): Record<string, string> {
  const token = apiKey ?? env.ANTHROPIC_AUTH_TOKEN?.trim()
  return token ? {authorization: `Bearer ${token}`} : {}
}

export async function relay(
  request: Outgoing,
  cc: ProviderContext,
  open: (transport: Transport) => Pick<BaseAnthropic, 'post'>,
  {model = request.model, headers: added = {}}: {model?: string; headers?: Record<string, string | null>},
): Promise<HttpResponse> {
  let refusal: HttpResponse | undefined
  const fetch: ClientOptions['fetch'] = async (url, init) => {
    const headers = Object.fromEntries(new Headers(init?.headers))
    const response = await cc.send({url: String(url), headers, body: String(init?.body)})
    if (response.status === 200)
      return new Response(Readable.toWeb(Readable.from(response.body)) as ReadableStream, response)
    // cc reads a refusal in the server's own words, and decides whether to try again.
    refusal = response
    return new Response(null, {status: 400})
  }
  const ownKey = cc.apiKey && `Bearer ${cc.apiKey}`
  const kept = Object.entries(request.headers).filter(([name, value]) => !REWRITTEN.test(name) && value !== ownKey)
  const client = open({fetch, maxRetries: 0, logLevel: 'off', openTelemetry: false, streamIdleTimeout: null})
  try {
    const body = {...JSON.parse(new TextDecoder().decode(request.body)), model}
    const headers = {...added, ...Object.fromEntries(kept)}
    const response = await client.post('/v1/messages', {body, headers, stream: true, signal: cc.signal}).asResponse()
    return {status: 200, headers: Object.fromEntries(response.headers), body: response.body ?? Readable.from([])}
  } catch (error) {
    if (refusal) return refusal
    throw error instanceof APIConnectionError ? (error.cause ?? error) : error
  }
}
