import {INTERNAL_ERROR, type JSONRPCMessage, type Transport} from '@modelcontextprotocol/client'
import {messageOf} from '../../../core/errors.js'
import type {HostedServer} from '../../../core/run-options.js'

/** Reaches a server inside the program that drives the run. */
export function hostedTransport(server: HostedServer): Transport {
  const receive = (message: unknown): void => transport.onmessage?.(message as JSONRPCMessage)
  const transport: Transport = {
    async start() {
      server.onMessage = receive
    },
    async send(message) {
      const id = 'method' in message && 'id' in message ? message.id : undefined
      void server
        .exchange({...message})
        .catch((error: unknown) => ({jsonrpc: '2.0', id, error: {code: INTERNAL_ERROR, message: messageOf(error)}}))
        .then((reply) => id !== undefined && receive(reply))
    },
    close: async () => transport.onclose?.(),
  }
  return transport
}
