import {CcError} from '../../core/errors.js'
import {textOf} from '../../core/messages.js'
import type {Reply} from '../agent/model-call.js'
import {saidIn} from '../agent/stalls.js'

const SUMMARY_REQUEST =
  'Stop here and write a hand-off note for yourself: this summary will replace the older part of the conversation. Cover what was ' +
  'asked, what was decided and why, what you learned about the code, what failed, and what is left to do. ' +
  'Give exact paths, names and commands. Keep it under 600 words, and call no tool.'

/** Less than this beside a call that is written as text only leads up to the call. */
const MIN_NOTE_LENGTH = 200

export class NoSummary extends CcError {}

/** Has the model sum up a conversation for itself. */
export async function summarize(ask: (question: string) => Promise<Reply>, focus: string): Promise<string> {
  const {message, stop} = await ask(focus ? `${SUMMARY_REQUEST} Take most care with this: ${focus}` : SUMMARY_REQUEST)
  const summary = saidIn(textOf(message.content))
  const {textCallsIn} = await import('../agent/text-calls.js')
  const written = textCallsIn(summary, () => true)
  const isCall = typeof written === 'object' && written.prose.length < MIN_NOTE_LENGTH
  if (stop !== 'end' || summary === '' || isCall)
    throw new NoSummary('The model gave no whole summary, so nothing was changed. Try again, or use /compact alone.')
  return summary
}
