import {compactHistory} from '../context/compact.js'
import {estimateMessages} from '../context/tokens.js'
import type {Channel} from '../core/events.js'
import {TODOS, type Todo} from '../core/tool.js'
import type {Session} from '../sessions/session.js'
import type {Runtime} from './runtime.js'

/** The share of the window at which a conversation is compacted. */
const COMPACT_AT = 0.8

/** Compacts an agent's history when it nears the model's window, or after the provider refused it. True if it did. */
export async function makeRoom(
  runtime: Runtime,
  agent: {session: Session; model: string},
  overflowed: boolean,
  channel: Channel,
): Promise<boolean> {
  const {session, model} = agent
  const tokensBefore = session.branch.contextTokens
  if (!overflowed) {
    if (runtime.project.settings.boolean('autoCompact') === false) return false
    if (tokensBefore < COMPACT_AT * (await runtime.models.provider.contextWindow(model))) return false
  }
  const {blocked} = await runtime.runHook({name: 'PreCompact', trigger: 'auto', instructions: ''}, channel)
  if (blocked !== undefined) return false
  const size = session.branch.history.estimatedTokens
  const todos = session.state.get<Todo[]>(TODOS) ?? []
  const messages = compactHistory({messages: session.messages, targetTokens: size / 2, todos, changedFiles: []})
  if (estimateMessages(messages) >= size) return false
  session.append({type: 'compaction', messages})
  channel.emit({type: 'compacted', tokensBefore, tokensAfter: session.branch.contextTokens})
  return true
}
