import {setTimeout as sleep} from 'node:timers/promises'
import {formatDuration} from '../../core/duration.js'
import type {Stream} from './attempt.js'
import {Failure} from './failures.js'

const FIRST_DELAY_MS = 500
const LONGEST_DELAY_MS = 32_000
export const MAX_RETRY_AFTER_MS = 5 * 60_000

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

export function withRetries(stream: Stream, maxRetries: number): Stream {
  return async function* (request) {
    const shown = {text: new Shown(), thinking: new Shown()}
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
        if (!(error instanceof Failure) || error.kind !== 'transient' || attempt > maxRetries) throw error
        const {status, retryAfterMs = backOff(attempt)} = error.details
        const wait = formatDuration(retryAfterMs)
        if (retryAfterMs > MAX_RETRY_AFTER_MS)
          throw new Failure('transient', error.what, `It asks for a wait of ${wait}. Try again then.`, error.details)
        const text = `${error.what} Retry ${attempt} of ${maxRetries} in ${wait}.`
        yield {type: 'retry', attempt, maxRetries, delayMs: Math.round(retryAfterMs), status, text}
        await sleep(retryAfterMs, undefined, {signal: request.signal}).catch(() => request.signal.throwIfAborted())
        shown.text.restart()
        shown.thinking.restart()
      }
    }
  }
}
