import {isLoopback} from '../../platform/http.js'
import type {Endpoint} from './endpoint.js'

const PRIVATE_HOST = /^(10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$|\.local$|^host\.docker\.internal$/

/** Whether the server is on this machine or its own network. */
export function isLocal({row, baseUrl}: Endpoint): boolean {
  const url = new URL(baseUrl)
  return row.wire === 'ollama' || isLoopback(url) || PRIVATE_HOST.test(url.hostname)
}
