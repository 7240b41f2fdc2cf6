import type {Interfaces} from '@oclif/core'
import {afterArguments, splitArguments} from '../config/placeholders.js'
import {isDuration} from '../core/duration.js'
import {UsageError} from '../core/errors.js'
import type {SlashCall} from '../engine/commands/types.js'
import {answer} from '../features/jobs/answer.js'
import {DYNAMIC_INSTRUCTION, type LoopResult, type Round, runLoop} from '../features/loop/loop.js'
import {conversationCommandRound, promptRound} from '../features/loop/rounds.js'
import {isFlag, leadingFlags} from './argv.js'
import {conditionsOf} from './job-flags.js'
import {type LoopRequest, rulesOf} from './loop-flags.js'

/**
 * Parts a `/loop` line into words for the parser and a prompt as it was typed, quotes and line breaks included.
 * The flags after a slash command are that command's. Other prompts may be followed by the loop's own.
 */
export function splitLoopLine(args: string, flags: Interfaces.FlagInput): {words: string[]; prompt?: string} {
  const typed = splitArguments(args)
  // "/loop 5m check the build", as Claude Code has it.
  const every = isDuration(typed[0] ?? '') ? ['--every'] : []
  const words = [...every, ...typed]
  const start = leadingFlags(words, flags)
  const rest = words.slice(start)
  const isProse = !rest.some((word) => word === '--' || isFlag(word))
  if (rest.length < 2 || !(isProse || rest[0]?.startsWith('/'))) return {words}
  return {words: words.slice(0, start), prompt: afterArguments(args, start - every.length)}
}

/** `/loop`: each round is a turn of the live conversation. */
export async function loopInConversation(
  request: LoopRequest,
  {conversation, channel}: Pick<SlashCall, 'conversation' | 'channel'>,
): Promise<LoopResult> {
  const {prompt: typed = '', command, flags} = request
  if (typed === '' && !command)
    throw new UsageError('Say what to repeat, as in: /loop 5m check the build, or /loop 30s -- npm test')
  const rules = rulesOf(request)
  const conditions = await conditionsOf(flags)
  const reminders = rules.dynamic ? [DYNAMIC_INSTRUCTION] : []
  const runRound = async (): Promise<Round> => {
    if (command) return conversationCommandRound(command, rules.until, conversation, channel)
    const result = await answer(conversation, {typed, reminders}, conditions, channel)
    if (result.is_error || result.num_turns === 0) channel.emit({type: 'notice', text: result.result})
    return promptRound(result, rules.until)
  }
  return runLoop({rules, budget: command ? undefined : conversation.budget, doneBefore: 0, runRound}, channel)
}
