// Reads what vendors and gateways put in the body of an error.
import {isJsonObject, tryParseJson, valueAt} from '../../core/json.js'
import type {Headers} from '../../platform/headers.js'

const MAX_NESTING = 4
const MESSAGE_PATHS = ['error.message', 'error', 'message', 'Message', 'msg', 'detail', 'base_resp.status_msg']
/** Where a gateway keeps the words of the vendor behind it. */
const CAUSE_PATHS = ['error.metadata.raw', 'error.metadata.reasons', 'error.innererror.message']
const UNIT_MS: Readonly<Record<string, number>> = {ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000}
const WAIT = /(?:(?:try again|retry) (?:in|after) |"retryDelay":")((?:\d+(?:\.\d+)? ?(?:ms|[smh])[a-z]* ?){1,3})/gi

const rootOf = (body: unknown): unknown => (Array.isArray(body) ? body[0] : body)

/** The server's own words, followed by those that it passes on. */
export function wordsOf(body: unknown, depth = 0): string {
  const root = rootOf(body)
  if (typeof root === 'string') {
    const inner = depth < MAX_NESTING ? tryParseJson(root) : undefined
    return typeof inner === 'object' && inner !== null ? wordsOf(inner, depth + 1) : root
  }
  const message = MESSAGE_PATHS.map((path) => valueAt(root, path)).find((value) => typeof value === 'string' && value)
  if (!message || depth >= MAX_NESTING) return JSON.stringify(body) ?? ''
  const causes = CAUSE_PATHS.flatMap((path) => valueAt(root, path) || [])
  return [message, ...causes].map((part) => wordsOf(part, depth + 1)).join(': ')
}

/** The HTTP status that an error names, where it came under status 200. */
export function statusIn(body: unknown): number | undefined {
  return ['error.code', 'error.status', 'code', 'status']
    .map((path) => Number(valueAt(rootOf(body), path)))
    .find((code) => code >= 400 && code < 600)
}

/** Whether the whole body of a 200 answer is an error: JSON that holds one, or words that are no stream. */
export function isErrorBody(text: string): boolean {
  const root = rootOf(tryParseJson(text))
  if (!isJsonObject(root)) return /^\s*(?!(data|event|id|retry):)\w[^\n]* /.test(text)
  if (['data', 'models', 'choices'].some((name) => root[name]) && !root.error) return false
  return Boolean(root.error) || MESSAGE_PATHS.some((path) => typeof valueAt(root, path) === 'string')
}

/** Whether a server has ignored the request to stream. */
export function isWholeReply(text: string): boolean {
  const root = tryParseJson(text)
  return isJsonObject(root) && !root.error && ['choices', 'stop_reason', 'output'].some((name) => root[name])
}

/** Gemini gives a `retryDelay`, and OpenAI and Azure a sentence. The longest counts, as one may be rounded down. */
function waitInBody(body: unknown): number {
  const waits = [...(JSON.stringify(body) ?? '').replaceAll('\\', '').replace(/": /g, '":').matchAll(WAIT)].map(
    ([, written = '']) =>
      [...written.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|[smh])/g)].reduce(
        (total, [, amount, unit = '']) => total + Number(amount) * (UNIT_MS[unit] ?? 0),
        0,
      ),
  )
  return Math.max(-1, ...waits)
}

/** How long the server asks us to wait, in a header or else in the body. */
export function retryAfterMs(headers: Headers | undefined, body: unknown): number | undefined {
  const after = headers?.get('retry-after') || ''
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now()),
    waitInBody(body),
  ]
  return waits.find((wait) => wait >= 0)
}
