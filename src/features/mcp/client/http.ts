import {setTimeout as sleep} from 'node:timers/promises'
import {
  type FetchLike,
  INTERNAL_ERROR,
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import type {Host} from '../../../core/host.js'
import {proxiedFetch} from '../../../platform/http.js'

export const BROKE_OFF = 'its connection ended before it answered'

const BUSY_STATUSES = [429, 502, 503, 504]
const RETRY_WAITS_MS = [500, 1000, 2000, 4000]
const LONGEST_RETRY_WAIT_MS = 10_000

/** Common firewalls answer 403 to a request that names no client. */
export const userAgent = ({version}: Host): string => `cc-agent/${version}`

export function namedFetch(host: Host): FetchLike {
  return (url, init) => {
    const headers = new Headers(init?.headers)
    if (!headers.has('user-agent')) headers.set('user-agent', userAgent(host))
    return proxiedFetch(url, {...init, headers})
  }
}

/** Asks a busy server again, but only while it is starting: a tool call may have had its effect. */
export function retryingFetch(send: FetchLike, isStarting: () => boolean): FetchLike {
  return async (url, init) => {
    for (const usual of RETRY_WAITS_MS) {
      const response = await send(url, init)
      const wait = Number(response.headers.get('retry-after')) * 1000 || usual
      if (!BUSY_STATUSES.includes(response.status) || !isStarting() || wait > LONGEST_RETRY_WAIT_MS) return response
      await response.body?.cancel()
      await sleep(wait, undefined, {signal: init?.signal ?? undefined})
    }
    return send(url, init)
  }
}

/** The SDK leaves a request waiting for its timeout when its stream has ended and cannot be resumed. */
export class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options)
    // The client takes the first answer to a request, so this one counts only if there was no other.
    const onRequestStreamEnd = (): void =>
      this.onmessage?.({jsonrpc: '2.0', id: message.id, error: {code: INTERNAL_ERROR, message: BROKE_OFF}})
    return super.send(message, {...options, onRequestStreamEnd})
  }
}
