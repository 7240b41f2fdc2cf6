import {errorCode, messageOf} from '../../core/errors.js'
import {tryParseJson} from '../../core/json.js'
import {type FailureKind, ProviderError} from '../../core/provider.js'
import {oneLine} from '../../core/text.js'
import type {Headers} from '../../platform/headers.js'
import {type Endpoint, serverOf} from './endpoint.js'
import {retryAfterMs, statusIn, wordsOf} from './error-body.js'
import {isLocal} from './local.js'
import {hideKeys} from './secrets.js'

const OVERFLOW = new RegExp(
  [
    /(prompt|input|request|messages?|conversation) (is |was )?too (long|large)(?! for \S+ (in organization|on tokens))/,
    /context[ _](length|window|size|limit)|too large for model|request_too_large/,
    /maximum (number of|allowed) (input )?tokens|maximum (prompt|input|model|sequence) length/,
    /(input|prompt) token count|range of input length|exceed max message tokens|reduce the length of the (messages|prompt)/,
    /exceeded model token limit|token limit exceeded|too many (input |prompt )?tokens/,
    /(prompt|input) (length |tokens )?exceeds? (the )?(max|configured limit)|inputs.{0,40}max_new_tokens/,
  ]
    .map(({source}) => source)
    .join('|'),
  'i',
)
/** Some rate limits speak of too many tokens as well. */
const THROTTLED = /rate.?limit|throttl|too many requests|please wait|resource.exhausted/i
const OVERLOADED = /overload|unavailable|busy|capacity|server_error|api_error/i
/** No wait helps once a day's quota is spent, or when one request is larger than a minute's. */
const BEYOND_WAITING = /PerDay|request too large for/i
const DROPPED = /^(ECONNRESET|ETIMEDOUT|EPIPE)$/
const STALE_THINKING =
  /bound to a different conversation|signature.{0,20}thinking|thinking.{0,20}signature|invalid.encrypted.content/i
const UNKNOWN_MODEL =
  /model.not.(found|exist|open)|(invalid|unknown|no such)[ _]model|model \S+ (is )?(not found|does not exist)|supported (api )?model names|not a valid model|model identifier is invalid|no endpoints found for|DeploymentNotFound/i
/** OpenRouter's moderation answers 403, as if the key were wrong. */
const FLAGGED = /was flagged|content.filter|ResponsibleAIPolicy/i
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

function kindOf({status, body, headers}: Refusal, endpoint: Endpoint): FailureKind {
  const all = JSON.stringify(body) ?? ''
  if (status === 403 && FLAGGED.test(all)) return 'rejected'
  if (status === 401 || status === 402 || status === 403 || BAD_KEY.test(all)) return 'auth'
  // DashScope gives this name to a rate limit.
  if (NO_CREDIT.test(all) && !(endpoint.row.name === 'dashscope' && status === 429)) return 'auth'
  const isThrottled = status === 429 || THROTTLED.test(all)
  if (status === 413 || (!isThrottled && OVERFLOW.test(all))) return 'context_overflow'
  // Cerebras refuses a prompt that is too long with no words at all.
  if (status === 400 && body === '' && endpoint.baseUrl.includes('cerebras')) return 'context_overflow'
  if (STALE_THINKING.test(all)) return 'stale_thinking'
  const is404ForModel =
    status === 404 && (endpoint.row.wire === 'anthropic' ? /model|not_found_error/i : /model/i).test(all)
  if (is404ForModel || UNKNOWN_MODEL.test(all)) return 'unknown_model'
  const advised = headers?.get('x-should-retry')
  if (advised) return advised === 'true' ? 'transient' : 'rejected'
  if (status === 200) return isThrottled || OVERLOADED.test(all) ? 'transient' : 'rejected'
  if (status === undefined) return /invalid_(request|prompt)/.test(all) ? 'rejected' : 'transient'
  return [408, 409, 429].includes(status) || (status >= 500 && status !== 501) ? 'transient' : 'rejected'
}

function adviceFor(kind: FailureKind, {status = 0, body}: Refusal, endpoint: Endpoint, model: string): string {
  const {row, key} = endpoint
  if (kind === 'auth') {
    if (status === 402 || NO_CREDIT.test(JSON.stringify(body))) return 'Check the account’s credit and spending limit.'
    const region = row.name === 'dashscope' ? ' A key works in one region only, which --base-url chooses.' : ''
    if (!key && row.plugin) return 'Check how this provider signs in.'
    if (endpoint.helper) return `Check what the ${endpoint.helper.source} prints.`
    return key
      ? `Check the key in ${key.source}.${region}`
      : `No key was sent: set ${row.keyVariables[0] ?? `llm.providers.${row.name}.keyVariable`}.`
  }
  if (kind === 'unknown_model')
    return `${row.name === 'ollama' ? `Run "ollama pull ${model}", or choose` : `In place of ${model}, choose`} another model with --model.`
  if (kind === 'context_overflow') return 'Send less at once, or use a model with a larger context window.'
  if (kind === 'transient') return 'Try again later, raise CC_MAX_RETRIES, or give a --fallback-model.'
  if (FLAGGED.test(JSON.stringify(body))) return 'The provider’s content filter refused it. Reword the prompt.'
  if ([404, 405].includes(status) || (status > 0 && status < 400)) return 'Check the provider and its base URL.'
  return 'Check the model and its options.'
}

function isBusy({status, body}: Refusal, {row}: Endpoint): boolean {
  const all = JSON.stringify(body) ?? ''
  if (BEYOND_WAITING.test(all)) return false
  // Ollama answers 500 for a model that cannot be loaded.
  if (status && status !== 200) return status !== 409 && !(status === 500 && row.wire === 'ollama')
  return THROTTLED.test(all) || OVERLOADED.test(all)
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
  const meant = {headers, body, status: status && status !== 200 ? status : (statusIn(body) ?? status)}
  const kind = kindOf(meant, endpoint)
  const words = oneLine(hideKeys(wordsOf(body), endpoint), 500) || 'no reason given'
  const who = endpoint.isCustom ? `${endpoint.row.label} at ${serverOf(endpoint)}` : endpoint.row.label
  const what = sentence(`${who} ${status ? `answered ${status}` : 'failed in mid-reply'}: ${words}`)
  return new Failure(kind, what, adviceFor(kind, meant, endpoint, model), {
    status,
    retryAfterMs: retryAfterMs(headers, body),
    isBusy: kind === 'transient' && isBusy(meant, endpoint),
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
  return new Failure('transient', what, advice, {isBusy: DROPPED.test(code) && !isLocal(endpoint)})
}

/** A reply that is not whole. Asking again may give one that is. */
export function brokenReply(why = 'ended before it was whole'): Failure {
  return new Failure('transient', `The model’s reply ${why}.`, 'Try again, or raise CC_MAX_RETRIES.')
}
