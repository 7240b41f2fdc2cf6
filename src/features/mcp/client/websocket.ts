import {once} from 'node:events'
import type {JSONRPCMessage, Transport} from '@modelcontextprotocol/client'
import WebSocket from 'ws'
import {proxyAgentFor} from '../../../platform/http.js'
import type {RemoteEndpoint} from '../config/definition.js'
import {MAX_MESSAGE_BYTES, parseMessage} from './message.js'

/** Claude Code's editor extensions speak MCP over a WebSocket, for which the SDK has no transport. */
export class WebSocketTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  private socket: WebSocket | undefined

  constructor(
    private readonly endpoint: RemoteEndpoint,
    private readonly onRubbish: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const {url, headers} = this.endpoint
    const socket = new WebSocket(url, 'mcp', {
      headers,
      agent: await proxyAgentFor(new URL(url)),
      maxPayload: MAX_MESSAGE_BYTES,
    })
    this.socket = socket
    socket.on('error', (error) => this.onerror?.(error))
    socket.on('close', () => this.onclose?.())
    socket.on('message', (data) => {
      const message = parseMessage(String(data))
      if (message) this.onmessage?.(message)
      else this.onRubbish(String(data))
    })
    await once(socket, 'open')
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.socket?.send(JSON.stringify(message))
  }

  async close(): Promise<void> {
    this.socket?.terminate()
  }
}
