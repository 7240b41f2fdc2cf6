import {withinAbilities} from './abilities.js'
import type {Stream} from './attempt.js'
import {withFallback} from './fallback.js'
import {counted, patient, withRetries} from './retry.js'

const QUICK_RETRIES = 2
const LONGEST_WAIT_BEFORE_FALLBACK_MS = 10_000

/**
 * Wraps single attempts in all that keeps a run going. With no `maxRetries`, a busy server is waited for: each
 * model gets a few quick retries, and the round of them is repeated.
 */
export function withRecovery(attempt: Stream, fallbackModels: readonly string[], maxRetries?: number): Stream {
  const hasRounds = maxRetries === undefined && fallbackModels.length > 0
  const usual = maxRetries === undefined ? patient(QUICK_RETRIES) : counted(maxRetries)
  const plan = hasRounds ? counted(QUICK_RETRIES, LONGEST_WAIT_BEFORE_FALLBACK_MS) : usual
  const round = withFallback(withinAbilities(withRetries(attempt, plan)), fallbackModels)
  return hasRounds ? withRetries(round, patient(0)) : round
}
