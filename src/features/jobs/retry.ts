import {UsageError} from '../../core/errors.js'
import type {Channel, Ending, Outcome} from '../../core/events.js'
import {clip} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {modelNamed} from '../../engine/providers/index.js'
import {shellsOf} from '../shell/index.js'
import {prepareRollback} from './rollback.js'

const MAX_TOLD_LENGTH = 6000
/** Another model would meet the same budget, clock, permissions and server, so the other endings are final. */
const WORTH_RETRYING: readonly Ending[] = ['verification', 'structured_output', 'no_progress', 'blocked', 'max_turns']

/** Refuses, before anything is paid for, a model that could not take over. */
export async function checkRetryModels(
  {models: {choice}, budget}: Conversation,
  names: readonly string[],
): Promise<void> {
  for (const name of names) {
    const model = modelNamed(choice, name)
    if (choice.provider !== 'fake' && model === choice.model && modelNamed({...choice, model: ''}, name) === '')
      throw new UsageError(`--retry-with ${name} is not a model of ${choice.provider}. Name one that it serves.`)
    const objection = await budget.objectionTo(choice.provider, model)
    if (objection) throw new UsageError(objection)
  }
}

function lessonFrom(model: string, {failure = ''}: Outcome, left: readonly string[]): string {
  // A test log says most at its end.
  const told =
    failure.length > MAX_TOLD_LENGTH
      ? `${clip(failure, 1000)}\n${failure.slice(1000 - MAX_TOLD_LENGTH).toWellFormed()}`
      : failure
  const files = left.length > 0 ? `were undone, except in ${clip(left.join(', '), 1000)}` : 'were undone'
  return `An earlier attempt at this task, by ${model}, failed. Its changes to files ${files}, so start afresh. What failed:\n${told}`
}

/**
 * Notes where an attempt starts. The function that it returns goes back there and resolves with what the next model
 * is told, or with undefined if no other attempt should follow.
 */
export async function prepareRetry(
  conversation: Conversation,
): Promise<(model: string, outcome: Outcome, channel: Channel) => Promise<string | undefined>> {
  const {session} = conversation
  const entriesBefore = session.branch.entries.length
  const rollBack = await prepareRollback(conversation)
  return async (model, outcome, channel) => {
    if (!WORTH_RETRYING.includes(outcome.ending) || conversation.budget.isSpent || channel.signal.aborted)
      return undefined
    await conversation.use(shellsOf).killAll()
    const {error, skipped, left} = await rollBack(channel)
    if (error !== undefined) return undefined
    const prompt = session.branch.entries.slice(entriesBefore).find((entry) => entry.type === 'message')
    if (prompt?.type === 'message') {
      session.rewindTo(prompt.id)
      // SessionStart hooks speak once, so what they said goes to the next model too.
      const content = prompt.message.content.flatMap((block) =>
        block.type === 'text' && block.reminder === 'hook' ? block : [],
      )
      if (content.length > 0) session.append({type: 'message', message: {role: 'user', content}})
    }
    session.state.seenFiles.clear()
    return lessonFrom(model, outcome, [...new Set([...skipped, ...left.map(({path}) => path)])])
  }
}
