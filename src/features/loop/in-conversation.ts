import {UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {Conversation} from '../../engine/conversation.js'
import {answer, conditionsOf} from '../jobs/index.js'
import {DYNAMIC_INSTRUCTION, type LoopResult, type Round, runLoop} from './loop.js'
import {type LoopRequest, rulesOf} from './request.js'
import {conversationCommandRound, promptRound, watchFiles} from './rounds.js'

/** `/loop`: each round is a turn of the live conversation. */
export async function loopInConversation(
  request: LoopRequest,
  conversation: Conversation,
  channel: Channel,
): Promise<LoopResult> {
  const {prompt: typed = '', command, flags} = request
  if (typed === '' && !command)
    throw new UsageError('Say what to repeat, as in: /loop 5m check the build, or /loop 30s -- npm test')
  const rules = rulesOf(request)
  const {workspace, host} = conversation.project
  const conditions = await conditionsOf(flags, workspace.cwd)
  const reminders = rules.dynamic ? [DYNAMIC_INSTRUCTION] : []
  const runRound = async (): Promise<Round> => {
    if (command) return conversationCommandRound(command, rules.until, conversation, channel)
    const result = await answer(conversation, {typed, reminders}, conditions, channel)
    if (result.is_error || result.num_turns === 0) channel.emit({type: 'notice', text: result.result})
    return promptRound(result, rules.until)
  }
  const hasLimit =
    (rules.maxIterations ?? conversation.options.maxBudgetUsd ?? conversation.options.timeLimit) !== undefined
  const fingerprint = command || hasLimit ? undefined : watchFiles(workspace.roots, host.places.ccHome)
  return runLoop(
    {rules, budget: command ? undefined : conversation.budget, doneBefore: 0, runRound, fingerprint},
    channel,
  )
}
