import type {JSONRPCMessage} from '@modelcontextprotocol/client'
import {isJsonObject, tryParseJson} from '../../../core/json.js'

/** The largest single message from a server, over stdio or a WebSocket. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024

/** Undefined for text that is no JSON-RPC message. The client checks the rest of its shape. */
export function parseMessage(text: string): JSONRPCMessage | undefined {
  const value = tryParseJson(text)
  return isJsonObject(value) && value.jsonrpc === '2.0' ? (value as JSONRPCMessage) : undefined
}
