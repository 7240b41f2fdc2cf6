import type {Channel} from '../../core/events.js'
import {textBlock} from '../../core/messages.js'
import type {Runtime} from '../conversation.js'
import {History} from '../sessions/history.js'
import {callModel, type Reply} from './model-call.js'

/**
 * Asks the model about the conversation without adding to it, behind its own prefix so that the prompt cache serves it.
 * `purpose` names the request in the cost report.
 */
export function askAside(runtime: Runtime, purpose: string, question: string, channel: Channel): Promise<Reply> {
  const {session, models} = runtime
  const {system = '', tools = []} = session.branch.entries.findLast((entry) => entry.type === 'prefix')?.prefix ?? {}
  const history = new History([...session.messages, {role: 'user', content: [textBlock(question)]}])
  const {messages} = session.branch.prefix ? history : history.withoutThinking()
  const emit: Channel['emit'] = (event) => {
    if (!['text', 'thinking', 'reply'].includes(event.type)) channel.emit(event)
  }
  const request = {model: models.choice.model, system, tools, messages, thinking: models.thinking}
  return callModel(runtime.payer(purpose), request, {...channel, emit})
}
