import {setTimeout as sleep} from 'node:timers/promises'
import {formatDuration} from '../../core/duration.js'
import type {Stream} from './attempt.js'
import {Failure} from './failures.js'

export const MAX_RETRIES = 15
const PATIENCE_MS = 3 * 60_000
const FIRST_DELAY_MS = 500
const LONGEST_DELAY_MS = 32_000
const MAX_RETRY_AFTER_MS = 5 * 60_000

/** Jitter keeps many agents that failed together from coming back together. */
function backOff(attempt: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), LONGEST_DELAY_MS) * (1 - Math.random() / 4)
}

/** What has been shown of a reply, so that another attempt shows only what it adds. */
class Shown {
  private earlier = ''
  private current = ''

  restart(): void {
    if (this.current.length > this.earlier.length) this.earlier = this.current
    this.current = ''
  }

  add(text: string): string {
    const unmatched = this.earlier.slice(this.current.length)
    this.current += text
    if (unmatched.startsWith(text)) return ''
    if (text.startsWith(unmatched)) return text.slice(unmatched.length)
    // The new reply says something else, and only makes sense from its start.
    this.earlier = ''
    return `\n\n${this.current}`
  }
}

/** The next retry, or undefined to give up. */
type Next = {delayMs: number; maxRetries: number; label: string} | undefined
/** Starts the count for one request, and is then asked after each transient failure. */
export type RetryPlan = () => (failure: Failure, attempt: number) => Next

/** A number of retries. A server that asks for a longer wait than `longestWaitMs` gets none. */
export function counted(maxRetries: number, longestWaitMs = Number.POSITIVE_INFINITY): RetryPlan {
  return () =>
    ({details: {retryAfterMs}}, attempt) => {
      if (attempt > maxRetries || (retryAfterMs ?? 0) > longestWaitMs) return undefined
      return {delayMs: retryAfterMs ?? backOff(attempt), maxRetries, label: `${attempt} of ${maxRetries}`}
    }
}

/** Waits for a busy server until the patience runs out, and gives any other failure `otherRetries`. */
export function patient(otherRetries: number): RetryPlan {
  return () => {
    const other = counted(otherRetries)()
    let others = 0
    let since: number | undefined
    return (failure, attempt) => {
      const {isBusy, retryAfterMs} = failure.details
      if (!isBusy) return other(failure, ++others)
      since ??= performance.now()
      const left = PATIENCE_MS - (performance.now() - since)
      if (left <= 0) return undefined
      // A server that keeps asking for no wait at all is not hammered for minutes.
      const least = attempt > MAX_RETRIES ? backOff(attempt - MAX_RETRIES) : 0
      const delayMs = Math.max(retryAfterMs ?? Math.min(backOff(attempt), left), Math.min(least, left))
      return {delayMs, maxRetries: Math.max(attempt, MAX_RETRIES), label: String(attempt)}
    }
  }
}

export function withRetries(stream: Stream, plan: RetryPlan): Stream {
  return async function* (request) {
    const shown = {text: new Shown(), thinking: new Shown()}
    const nextAfter = plan()
    for (let attempt = 1; ; attempt++) {
      try {
        for await (const event of stream(request)) {
          if (event.type !== 'text' && event.type !== 'thinking') yield event
          else {
            const text = shown[event.type].add(event.text)
            if (text !== '') yield {...event, text}
          }
        }
        return
      } catch (error) {
        if (!(error instanceof Failure) || error.kind !== 'transient') throw error
        const next = nextAfter(error, attempt)
        if (!next) throw error
        const {delayMs, maxRetries, label} = next
        const wait = formatDuration(delayMs)
        if (delayMs > MAX_RETRY_AFTER_MS)
          throw new Failure('transient', error.what, `It asks for a wait of ${wait}. Try again then.`, error.details)
        const text = `${error.what} Retry ${label} in ${wait}.`
        yield {type: 'retry', attempt, maxRetries, delayMs: Math.round(delayMs), status: error.details.status, text}
        await sleep(delayMs, undefined, {signal: request.signal}).catch(() => request.signal.throwIfAborted())
        shown.text.restart()
        shown.thinking.restart()
      }
    }
  }
}
