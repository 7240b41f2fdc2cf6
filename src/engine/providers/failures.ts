import {errorCode, messageOf} from '../../core/errors.js'
import {tryParseJson, valueAt} from '../../core/json.js'
import {type FailureKind, ProviderError} from '../../core/provider.js'
import {oneLine} from '../../core/text.js'
import type {Headers} from '../../platform/headers.js'
import {type Endpoint, serverOf} from './endpoint.js'
import {hideKeys} from './secrets.js'

const OVERFLOW =
  /prompt is too long|(input|request|messages?) (is )?too (long|large)(?! for)|context[ _](length|window|size|limit)|maximum (number of|allowed) (input )?tokens|input token count|range of input length|exceed max message tokens|too large for model/i
const STALE_THINKING =
  /bound to a different conversation|signature.{0,20}thinking|thinking.{0,20}signature|invalid.encrypted.content/i
const UNKNOWN_MODEL =
  /model.not.(found|exist|open)|(invalid|unknown|no such)[ _]model|model \S+ (is )?(not found|does not exist)|supported (api )?model names/i
const BAD_KEY =
  /authentication_error|permission_error|api.key.(is )?(not valid|invalid|expired)|(invalid|valid|incorrect).api.key/i
const NO_CREDIT = /spend_limit|insufficient.(quota|balance)|credit balance|billing_error|arrearage|overdue/i
const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/

/** An error that a server sent, as an HTTP status or inside a stream. */
export interface Refusal {
  status?: number
  /** Parsed JSON, or text. */
  body: unknown
  headers?: Headers
}

function wordsOf(body: unknown): string {
  const root = Array.isArray(body) ? body[0] : body
  const places = [root, ...['error.message', 'error', 'message', 'detail'].map((path) => valueAt(root, path))]
  return places.find((value) => typeof value === 'string') ?? JSON.stringify(body) ?? ''
}

function kindOf({status, body, headers}: Refusal, endpoint: Endpoint): FailureKind {
  const all = JSON.stringify(body) ?? ''
  if (status === 401 || status === 402 || status === 403 || BAD_KEY.test(all)) return 'auth'
  // DashScope gives this name to a rate limit.
  if (NO_CREDIT.test(all) && !(endpoint.row.name === 'dashscope' && status === 429)) return 'auth'
  if (status !== 429 && (status === 413 || OVERFLOW.test(all))) return 'context_overflow'
  if (STALE_THINKING.test(all)) return 'stale_thinking'
  const is404ForModel =
    status === 404 && (endpoint.row.wire === 'anthropic' ? /model|not_found_error/i : /model/i).test(all)
  if (is404ForModel || UNKNOWN_MODEL.test(all)) return 'unknown_model'
  const advised = headers?.get('x-should-retry')
  if (advised) return advised === 'true' ? 'transient' : 'rejected'
  if (status === undefined) return /invalid_(request|prompt)/.test(all) ? 'rejected' : 'transient'
  return [408, 409, 429].includes(status) || (status >= 500 && status !== 501) ? 'transient' : 'rejected'
}

function adviceFor(kind: FailureKind, {status = 0, body}: Refusal, endpoint: Endpoint, model: string): string {
  const {row, key} = endpoint
  if (kind === 'auth') {
    if (status === 402 || NO_CREDIT.test(JSON.stringify(body))) return 'Check the account’s credit and spending limit.'
    const region = row.name === 'dashscope' ? ' A key works in one region only, which --base-url chooses.' : ''
    return key ? `Check the key in ${key.source}.${region}` : `No key was sent: set ${row.keyVariables[0]}.`
  }
  if (kind === 'unknown_model')
    return `${row.name === 'ollama' ? `Run "ollama pull ${model}", or choose` : `In place of ${model}, choose`} another model with --model.`
  if (kind === 'context_overflow') return 'Send less at once, or use a model with a larger context window.'
  if (kind === 'transient') return 'Try again later, raise CC_MAX_RETRIES, or give a --fallback-model.'
  if ([404, 405].includes(status) || (status > 0 && status < 400)) return 'Check the provider and its base URL.'
  return 'Check the model and its options.'
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') || ''
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now()),
  ]
  return waits.find((wait) => wait >= 0)
}

/** A failure in two parts, since a retry's notice shows only what happened. */
export class Failure extends ProviderError {
  constructor(
    kind: FailureKind,
    readonly what: string,
    advice: string,
    details: ProviderError['details'] = {},
  ) {
    super(kind, `${what} ${advice}`, details)
  }
}

const sentence = (text: string): string => (/[.!?。…]$/.test(text) ? text : `${text}.`)

export function refusalFailure(refusal: Refusal, endpoint: Endpoint, model: string): Failure {
  const {status, headers} = refusal
  const body = typeof refusal.body === 'string' ? (tryParseJson(refusal.body) ?? refusal.body) : refusal.body
  const kind = kindOf({...refusal, body}, endpoint)
  const words = oneLine(hideKeys(wordsOf(body), endpoint), 500) || 'no reason given'
  const who = endpoint.isCustom ? `${endpoint.row.label} at ${serverOf(endpoint)}` : endpoint.row.label
  const what = sentence(`${who} ${status ? `answered ${status}` : 'failed in mid-reply'}: ${words}`)
  return new Failure(kind, what, adviceFor(kind, refusal, endpoint, model), {
    status,
    retryAfterMs: retryAfterMs(headers),
  })
}

export function connectionFailure(error: unknown, endpoint: Endpoint): Failure {
  const code = errorCode(error) ?? ''
  const what = `Could not reach ${serverOf(endpoint)} (${code || oneLine(hideKeys(messageOf(error), endpoint))}).`
  if (CERTIFICATE.test(code))
    return new Failure('rejected', what, 'If its certificate comes from your own authority, set NODE_EXTRA_CA_CERTS.')
  const advice =
    endpoint.row.name === 'ollama'
      ? 'Start Ollama with "ollama serve", set ANTHROPIC_API_KEY, or choose another --provider.'
      : 'Check the network, the base URL and any proxy.'
  return new Failure('transient', what, advice)
}

/** A reply that is not whole. Asking again may give one that is. */
export function brokenReply(why = 'ended before it was whole'): Failure {
  return new Failure('transient', `The model’s reply ${why}.`, 'Try again, or raise CC_MAX_RETRIES.')
}
