// Puts a server's failure into words, its own among them.
import {ProtocolError, SdkHttpError, SseError} from '@modelcontextprotocol/client'
import {errorCode, messageOf} from '../../../core/errors.js'
import {isJsonObject, tryParseJson} from '../../../core/json.js'
import {oneLine} from '../../../core/text.js'
import type {Endpoint} from '../config/definition.js'
import {BROKE_OFF} from './http.js'

const MAX_REASON_LENGTH = 2000
const SHORTEST_KEY = 8

export function statusOf(error: unknown): number | undefined {
  return error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined
}

/** What we send a remote server that may be a key, since its errors may quote one. */
export function keysIn(endpoint: Endpoint): string[] {
  if (endpoint.transport === 'stdio' || !URL.canParse(endpoint.url)) return []
  const inHeaders = Object.values(endpoint.headers).map((value) => value.trim().replace(/^\w+ +/, ''))
  return [...inHeaders, ...new URL(endpoint.url).searchParams.values()].filter(({length}) => length >= SHORTEST_KEY)
}

function withData(message: string, data: unknown): string {
  if (data === undefined || data === null || data === '') return message
  return `${message} (${typeof data === 'string' ? data : JSON.stringify(data)})`
}

/** Of a web page, such as a firewall's, only the title says anything. */
function bodyText(body: unknown): string {
  if (typeof body !== 'string') return ''
  if (/^\s*</.test(body)) return /<title>([^<]*)/i.exec(body)?.[1] ?? ''
  const parsed = tryParseJson(body)
  const error = isJsonObject(parsed) ? parsed.error : undefined
  return isJsonObject(error) && typeof error.message === 'string' ? withData(error.message, error.data) : body
}

function wordsOf(error: unknown): string {
  const status = statusOf(error)
  if (status) {
    const said = error instanceof SdkHttpError ? bodyText(error.data.text).trim() : ''
    const refusal = status === 401 || status === 403 ? ', refusing its credentials' : ''
    return `it answered HTTP ${status}${refusal}${said && `: ${said}`}`
  }
  if (error instanceof ProtocolError) return withData(error.message, error.data)
  return [error, (error as Error | undefined)?.cause].map(errorCode).includes('ECONNRESET')
    ? BROKE_OFF
    : messageOf(error)
}

export function describeFailure(error: unknown, keys: readonly string[]): string {
  const masked = keys.reduce((text, key) => text.replaceAll(key, '****'), wordsOf(error))
  return oneLine(masked, MAX_REASON_LENGTH).replace(/\.$/, '')
}
