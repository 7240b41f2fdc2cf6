import {UsageError} from '../../core/errors.js'
import {formatCount} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {describeGain} from './gain.js'

const LEAST_TOKENS = 5000
const SUMMARIZE = /(?:^|\s)--summari[sz]e(?=\s|$)/i

async function compactAndReport(
  {conversation, channel}: SlashCall,
  request: Parameters<Conversation['compact']>[0],
  noGain: string,
): Promise<SlashOutcome> {
  const {session} = conversation
  const before = session.branch.contextTokens
  if (!(await conversation.compact(request, channel))) return {text: noGain}
  return {text: `Compacted: ${describeGain(before, session.branch.contextTokens)}. The full history stays on disk.`}
}

export async function compact(call: SlashCall): Promise<SlashOutcome> {
  const focus = call.args.replace(SUMMARIZE, '').trim()
  if (/^--\S+$/.test(focus))
    throw new UsageError(`/compact has no option ${focus}. Use /compact [--summarize] [focus].`)
  const tokens = call.conversation.session.branch.contextTokens
  if (tokens < LEAST_TOKENS)
    return {text: `No need to compact: the conversation holds about ${formatCount(tokens)} tokens, under 5,000.`}
  return compactAndReport(
    call,
    {focus, method: SUMMARIZE.test(call.args) ? 'summary' : undefined},
    'Nothing to compact: what is left is your own words and the latest reply. /clear starts afresh.',
  )
}

export function microcompact(call: SlashCall): Promise<SlashOutcome> {
  return compactAndReport(call, {method: 'snip'}, 'Nothing to shorten: there are no large old tool results.')
}
