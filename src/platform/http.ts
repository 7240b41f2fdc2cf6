import type {Agent, IncomingMessage, RequestOptions} from 'node:http'
import {getProxyForUrl} from 'proxy-from-env'
import {CcError} from '../core/errors.js'
import {Headers} from './headers.js'

export const MAX_REDIRECTS = 10

export interface HttpOptions {
  method?: string
  headers?: ConstructorParameters<typeof Headers>[0]
  body?: string | Uint8Array
  signal?: AbortSignal
  /** Replaces DNS, so that a caller can vet the address that is really used. A proxy does its own look-up. */
  lookup?: RequestOptions['lookup']
}

export interface HttpResponse {
  status: number
  ok: boolean
  headers: Headers
  /** Read it to its end or destroy it. It fails if the connection breaks or the signal aborts. */
  body: IncomingMessage
}

export function isLoopback({hostname}: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)
}

/** The proxy that HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY give for a URL. Loopback never has one. */
export function proxyFor(url: URL): string | undefined {
  return (!isLoopback(url) && getProxyForUrl(url.href.replace(/^ws/, 'http'))) || undefined
}

/** The agent that takes an HTTP or WebSocket request through its proxy, if it has one. */
export async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = proxyFor(url)
  if (proxy === undefined) return undefined
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new CcError('The proxy must be an http:// or https:// URL. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY.')
  if (url.protocol === 'http:') return new (await import('http-proxy-agent')).HttpProxyAgent(proxy)
  return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy)
}

/** One request, without Node's fetch. It resolves at the headers, follows no redirect and asks for no compression. */
export async function httpRequest(address: string | URL, options: HttpOptions = {}): Promise<HttpResponse> {
  const url = new URL(address)
  const {method = 'GET', body, signal, lookup} = options
  const {request} = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  const headers = Object.fromEntries(new Headers(options.headers))
  // A pooled connection would skip the caller's look-up.
  const agent = (await proxyAgentFor(url)) ?? (lookup ? false : undefined)
  signal?.throwIfAborted()
  return new Promise((resolve, reject) => {
    let incoming: IncomingMessage | undefined
    const outgoing = request(url, {method, headers, agent, lookup}, (response) => {
      incoming = response.on('error', () => {})
      const status = response.statusCode ?? 0
      resolve({status, ok: status >= 200 && status < 300, headers: new Headers(response.headers), body: response})
    })
    const abort = (): void => {
      reject(signal?.reason)
      if (incoming) incoming.destroy(signal?.reason)
      else outgoing.destroy()
    }
    signal?.addEventListener('abort', abort)
    outgoing.on('close', () => signal?.removeEventListener('abort', abort))
    outgoing.on('error', reject)
    outgoing.end(body)
  })
}

/** The first `maxBytes` of a body; the rest is not fetched. */
export async function readBody(body: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body) {
    chunks.push(chunk)
    size += chunk.length
    if (size >= maxBytes) break
  }
  return Buffer.concat(chunks, Math.min(size, maxBytes))
}

/**
 * A `fetch` that honours proxies, for libraries that need a real `Response`. It loads Node's fetch classes.
 * Redirects are followed only within one origin, so that no header reaches another server.
 */
export async function proxiedFetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const {Readable} = await import('node:stream')
  const asked = new Request(address, init)
  let url = new URL(asked.url)
  let options: HttpOptions = {
    method: asked.method,
    headers: [...asked.headers],
    body: asked.body ? new Uint8Array(await asked.arrayBuffer()) : undefined,
    signal: init.signal ?? undefined,
  }
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const {status, headers, body} = await httpRequest(url, options).catch((cause: unknown) => {
      throw init.signal?.aborted ? cause : new TypeError(`fetch failed: ${(cause as Error).message}`, {cause})
    })
    const location = [301, 302, 303, 307, 308].includes(status) ? headers.get('location') : null
    const next = location !== null && asked.redirect === 'follow' ? new URL(location, url) : undefined
    const isEmpty = [204, 205, 304].includes(status)
    if (isEmpty || next?.origin === url.origin) body.destroy()
    if (next?.origin !== url.origin) {
      const stream = isEmpty ? null : (Readable.toWeb(body) as ReadableStream)
      const response = new Response(stream, {status, statusText: body.statusMessage, headers: [...headers]})
      return Object.defineProperty(response, 'url', {value: url.href})
    }
    url = next
    if (status < 307) options = {...options, method: 'GET', body: undefined}
  }
  throw new CcError(`${url.origin} redirected more than ${MAX_REDIRECTS} times. Check the URL.`)
}
