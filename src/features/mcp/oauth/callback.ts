import {once} from 'node:events'
import http from 'node:http'
import type {AddressInfo} from 'node:net'
import {CcError, errorCode} from '../../../core/errors.js'

const LOGIN_TIMEOUT_MS = 5 * 60_000

export interface Callback {
  url: string
  /** The query that the browser brought back. */
  answer(): Promise<URLSearchParams>
  close(): void
}

/** Listens on loopback for the browser. Any page can send a request here, so only one that knows `state` counts. */
export async function listenForCallback(state: string, port: number, warn: (text: string) => void): Promise<Callback> {
  const server = http.createServer((request, response) => {
    const [route, ...query] = (request.url ?? '').split('?')
    const params = new URLSearchParams(query.join('?'))
    const reply = (status: number, text: string, done?: () => void): void =>
      void response.writeHead(status, {'content-type': 'text/plain; charset=utf-8'}).end(text, done)
    if (route !== '/callback') return reply(404, 'Not found')
    if (params.get('state') === state)
      return reply(200, 'You can close this tab. The terminal shows the result.', () => server.emit('answer', params))
    warn('Ignored an answer whose state is not that of this login.')
    reply(400, 'The state of this answer is not that of the login that cc started.')
  })
  const answered = new Promise<URLSearchParams>((resolve) => server.once('answer', resolve))
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw errorCode(error) === 'EADDRINUSE' ? new CcError(`port ${port} is in use. Pick another with --port`) : error
  })
  const expiry = (): Promise<never> =>
    new Promise((_, reject) => {
      const error = new CcError(`the browser did not come back within ${LOGIN_TIMEOUT_MS / 60_000} minutes`)
      setTimeout(reject, LOGIN_TIMEOUT_MS, error).unref()
    })
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    answer: () => Promise.race([answered, expiry()]),
    close: () => server.close().closeAllConnections(),
  }
}
