import {CcError, UsageError} from '../../core/errors.js'
import type {Message} from '../../core/messages.js'
import {formatCount} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/types.js'
import {microcompact as snipOldResults} from '../../engine/context/compact.js'
import {roomIn} from '../../engine/context/compactor.js'
import {compacted, describeGain, shrinks, storeCompaction, summarize} from '../../engine/context/shorten.js'

const LEAST_TOKENS = 5000
const SUMMARIZE = /(?:^|\s)--summari[sz]e(?=\s|$)/i

async function askHooks({runtime, channel}: SlashCall, instructions: string): Promise<void> {
  const {blocked} = await runtime.runHook({name: 'PreCompact', trigger: 'manual', instructions}, channel)
  if (blocked !== undefined) throw new CcError(`A PreCompact hook blocked the compaction: ${blocked}`)
}

async function store({runtime, channel}: SlashCall, messages: Message[]): Promise<SlashOutcome> {
  const {session} = runtime
  const before = session.branch.contextTokens
  await storeCompaction(runtime, session, messages, channel)
  return {text: `Compacted: ${describeGain(before, session.branch.contextTokens)}. The full history stays on disk.`}
}

export async function compact(call: SlashCall): Promise<SlashOutcome> {
  const {runtime, channel, args} = call
  const {session, project, models} = runtime
  const focus = args.replace(SUMMARIZE, '').trim()
  if (/^--\S+$/.test(focus))
    throw new UsageError(`/compact has no option ${focus}. Use /compact [--summarize] [focus].`)
  const tokens = session.branch.contextTokens
  if (tokens < LEAST_TOKENS)
    return {
      text: `No need to compact: the conversation holds about ${formatCount(tokens)} tokens, under 5,000.`,
    }
  await askHooks(call, focus)
  const summary = SUMMARIZE.test(args) ? await summarize(runtime, focus, channel) : undefined
  const limitTokens = roomIn(await models.contextWindow(), session)
  const messages = await compacted(project, session, {limitTokens, focus, summary})
  if (shrinks(session, messages)) return store(call, messages)
  return {text: 'Nothing to compact: what is left is your own words and the latest reply. /clear starts afresh.'}
}

export async function microcompact(call: SlashCall): Promise<SlashOutcome> {
  const {session} = call.runtime
  const messages = snipOldResults(session.messages)
  if (!shrinks(session, messages)) return {text: 'Nothing to shorten: there are no large old tool results.'}
  await askHooks(call, '')
  return store(call, messages)
}
