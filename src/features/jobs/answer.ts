import {UsageError} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Conversation, Line} from '../../engine/conversation.js'
import type {Conditions} from './conditions.js'
import {runJob} from './job.js'
import type {RunResult} from './result.js'

/** Handles a line as an unattended job, which ends in a result. */
export async function answer(
  conversation: Conversation,
  line: Line,
  conditions: Conditions,
  outer: Channel,
): Promise<RunResult> {
  const start = async (channel: Channel): Promise<PromptInput | Outcome> => {
    const {text = '', prompt, outcome} = await conversation.route(line, channel)
    if (outcome) return {...outcome, text: text || outcome.text}
    if (prompt && text) channel.emit({type: 'notice', text})
    if (prompt) return prompt
    if (conditions.schema || conditions.verify)
      throw new UsageError('--json-schema and --verify check the work of a model, and this command sends it no prompt.')
    return {ending: 'success', text}
  }
  const job = (channel: Channel): Promise<RunResult> => runJob(conversation, start, conditions, channel)
  return conversation.hideKeys(await conversation.asRun(outer, job, ({subtype}) => subtype))
}
