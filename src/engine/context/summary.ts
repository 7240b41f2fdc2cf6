import {CcError} from '../../core/errors.js'
import {textOf} from '../../core/messages.js'
import type {Reply} from '../agent/model-call.js'

const SUMMARY_REQUEST =
  'Stop here and write a hand-off note for yourself: this summary will replace the older part of the conversation. Cover what was ' +
  'asked, what was decided and why, what you learned about the code, what failed, and what is left to do. ' +
  'Give exact paths, names and commands. Keep it under 600 words, and call no tool.'

export class NoSummary extends CcError {}

/** Has the model sum up a conversation for itself. */
export async function summarize(ask: (question: string) => Promise<Reply>, focus: string): Promise<string> {
  const {message, stop} = await ask(focus ? `${SUMMARY_REQUEST} Take most care with this: ${focus}` : SUMMARY_REQUEST)
  const summary = textOf(message.content).trim()
  if (stop !== 'end' || summary === '')
    throw new NoSummary('The model gave no whole summary, so nothing was changed. Try again, or use /compact alone.')
  return summary
}
