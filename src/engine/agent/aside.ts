import type {Channel} from '../../core/events.js'
import {type Message, textBlock} from '../../core/messages.js'
import type {Thinking} from '../../core/provider.js'
import {History} from '../sessions/history.js'
import type {Session} from '../sessions/session.js'
import {callModel, type ModelAccess, type Reply} from './model-call.js'

/** What a question is about. `model` and `messages` stand in for the conversation's own. */
export interface AsideSubject {
  session: Session
  model?: string
  messages?: readonly Message[]
}

/** Asks the model about a session without adding to it, behind the session's prefix so that the prompt cache serves it. */
export function askAside(
  access: ModelAccess,
  {session, model, thinking, messages: given = session.messages}: AsideSubject & {model: string; thinking: Thinking},
  question: string,
  channel: Channel,
): Promise<Reply> {
  const {system = '', tools = []} = session.branch.entries.findLast((entry) => entry.type === 'prefix')?.prefix ?? {}
  const history = new History([...given, {role: 'user', content: [textBlock(question)]}])
  const {messages} = session.branch.prefix ? history : history.withoutThinking()
  const emit: Channel['emit'] = (event) => {
    if (!['text', 'thinking', 'reply'].includes(event.type)) channel.emit(event)
  }
  return callModel(access, {model, system, tools, messages, thinking, sessionId: session.id}, {...channel, emit})
}
