import type {Channel} from '../../core/events.js'
import type {Runtime} from '../conversation.js'
import type {Session} from '../sessions/session.js'
import {AUTO_COMPACT} from './settings.js'

/** The shares of the window at which a conversation is compacted, and that it must fit in afterwards. */
const COMPACT_AT = 0.8
const FIT_IN = 0.6

/** How many tokens of history a window has room for after a compaction. */
export function roomIn(window: number, {branch}: Session): number {
  const {contextTokens, prefixTokens, history} = branch
  const estimateRatio = (prefixTokens + history.estimatedTokens) / Math.max(1, contextTokens)
  return Math.max(window * FIT_IN * estimateRatio - prefixTokens, window / 10)
}

/** Compacts an agent's history when it nears the model's window, or after the provider refused it. True if it did. */
export async function makeRoom(
  runtime: Runtime,
  {session, model}: {session: Session; model: string},
  overflowed: boolean,
  channel: Channel,
): Promise<boolean> {
  if (!overflowed && runtime.project.settings.get(AUTO_COMPACT) === false) return false
  const window = await runtime.models.provider.contextWindow(model)
  const tokensBefore = session.branch.contextTokens
  if (!overflowed && tokensBefore < COMPACT_AT * window) return false

  const {compacted, shrinks, storeCompaction} = await import('./shorten.js')
  const room = roomIn(window, session)
  // A refusal shows that the window is smaller than we took it for.
  const limitTokens = overflowed ? Math.min(room, session.branch.history.estimatedTokens / 2) : room
  const messages = await compacted(runtime.project, session, {limitTokens})
  if (!shrinks(session, messages)) return false
  const {blocked} = await runtime.runHook({name: 'PreCompact', trigger: 'auto', instructions: ''}, channel)
  if (blocked !== undefined) {
    channel.emit({type: 'warning', text: `A PreCompact hook blocked the compaction: ${blocked}`})
    return false
  }
  await storeCompaction(runtime, session, messages, channel)
  channel.emit({type: 'compacted', tokensBefore, tokensAfter: session.branch.contextTokens})
  return true
}
