import type {StopReason} from '../../../core/provider.js'
import {oneLine} from '../../../core/text.js'
import {brokenReply, Failure} from '../failures.js'

const FINISHED = /^(stop(_sequence)?|end(_turn)?|eos(_token)?|tool_(calls?|use)|function_call|complete(d)?|finished)$/
const CUT = /^(length|max_(output_|completion_)?tokens)$/
const FILTERED =
  /^content_filter|^(refusal|sensitive|recitation|blocklist|spii|guardrail_intervened)$|safety|prohibited/
const OVERFLOWED = /^model_length$|context_(window|length)/

export interface Ending {
  stop: StopReason
  explanation?: string
}

export function overflowedReply(): Failure {
  return new Failure('context_overflow', 'The reply ran past the model’s context window.', 'Send less at once.')
}

export function refused(explanation: string | undefined): Ending {
  return {stop: 'refusal', explanation: explanation ? oneLine(explanation, 500) : undefined}
}

/** What any vendor's finish reason means. One that is not known to mean a whole reply is a failure. */
export function endingOf(written: string, explanation?: string): Ending {
  const reason = written.toLowerCase()
  if (FINISHED.test(reason)) return {stop: 'end'}
  if (CUT.test(reason)) return {stop: 'max_tokens'}
  if (reason === 'pause_turn') return {stop: 'paused'}
  if (OVERFLOWED.test(reason)) throw overflowedReply()
  // Gemini reports a malformed call as filtered content.
  if (FILTERED.test(reason) && !reason.includes('malformed'))
    return refused(explanation || (reason === 'refusal' ? undefined : written))
  throw brokenReply(`ended with "${oneLine(explanation ? `${written}: ${explanation}` : written, 500)}"`)
}
