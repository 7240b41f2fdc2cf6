import {formatDuration} from '../../core/duration.js'
import type {ModelRequest, ProviderEvent} from '../../core/provider.js'
import {NO_USAGE} from '../../core/usage.js'
import {estimateBroken} from './broken-usage.js'
import type {Endpoint} from './endpoint.js'
import {Exchange, type Wire, type WireEvent} from './exchange.js'
import {brokenReply, Failure} from './failures.js'

const NOTICE_AFTER_MS = 20_000

export type Stream = (request: ModelRequest) => AsyncIterable<ProviderEvent>

/** How long a server may be silent before the model's first word, and after it. */
export interface Silences {
  startMs: number
  idleMs: number
}

/** Undefined if the time runs out first. */
async function within<Value>(pending: Promise<Value>, ms: number): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined
  const expired = new Promise<undefined>((resolve) => {
    // The immediate lets bytes that are already waiting be read first, however late the timer fired.
    timer = setTimeout(() => setImmediate(resolve, undefined), ms)
  })
  return Promise.race([pending, expired]).finally(() => clearTimeout(timer))
}

/** Passes events on, with a notice when the server goes quiet and a failure when it stays so. */
async function* watched(
  events: AsyncIterable<WireEvent>,
  exchange: Exchange,
  silences: Silences,
  told: {silenceMs: number},
): AsyncIterable<WireEvent> {
  let idleMs = silences.startMs
  const iterator = events[Symbol.asyncIterator]()
  for (;;) {
    const askedAt = performance.now()
    const silence = (): number => performance.now() - Math.max(askedAt, exchange.lastHeardAt)
    // With a server that is always slow, only a longer silence than the last is news.
    const noticeMs = Math.min(Math.max(Math.min(NOTICE_AFTER_MS, silences.idleMs / 2), told.silenceMs * 2), idleMs)
    const pending = iterator.next()
    let next = await within(pending, noticeMs)
    for (let noticed = false; !next; next = await within(pending, (noticed ? idleMs : noticeMs) - silence())) {
      if (noticed && silence() >= idleMs) {
        const advice = 'For a slow model, raise CC_IDLE_TIMEOUT, as in CC_IDLE_TIMEOUT=20m.'
        throw new Failure('transient', `The model sent nothing for ${formatDuration(idleMs)}.`, advice)
      }
      if (noticed || silence() < noticeMs) continue
      noticed = true
      if (noticeMs >= idleMs) continue
      told.silenceMs = noticeMs
      yield {type: 'notice', text: `No word from the model for ${formatDuration(noticeMs)}; still waiting.`}
    }
    if (next.done) return
    if (next.value.type !== 'notice' && 'text' in next.value && next.value.text) idleMs = silences.idleMs
    yield next.value
  }
}

/** One attempt: what was billed is reported however it ends, and its connection never outlives it. */
export function attempts(wire: Wire, endpoint: Endpoint, silencesOf: (model: string) => Silences): Stream {
  const told = {silenceMs: 0}
  return async function* (request) {
    const {model, signal} = request
    signal.throwIfAborted()
    const connection = new AbortController()
    const hangUp = (): void => connection.abort()
    signal.addEventListener('abort', hangUp)
    const exchange = new Exchange(endpoint, model, connection.signal)
    let outcome: WireEvent | Error = brokenReply()
    let heardBytes = 0
    try {
      for await (const event of watched(wire.stream(request, exchange), exchange, silencesOf(model), told)) {
        if (event.type === 'text' || event.type === 'thinking') heardBytes += Buffer.byteLength(event.text)
        if (event.type === 'tool_input') heardBytes += event.length
        if (event.type === 'reply') outcome = event
        else yield event
      }
    } catch (error) {
      outcome = exchange.explain(error)
    } finally {
      signal.removeEventListener('abort', hangUp)
      hangUp()
    }
    const record = {provider: endpoint.row.name, model, usage: exchange.usage ?? NO_USAGE}
    const estimate = outcome instanceof Error && estimateBroken(request, exchange.usage, heardBytes)
    if (estimate) yield {type: 'usage', record: {...record, usage: estimate, estimated: true}}
    else if (exchange.usage) yield {type: 'usage', record}
    else if (!(outcome instanceof Error)) yield {type: 'usage', record: {...record, unmetered: true}}
    signal.throwIfAborted()
    if (outcome instanceof Error) throw outcome
    yield outcome
  }
}
