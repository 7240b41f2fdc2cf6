import type {SlashCall} from '../slash/types.js'
import {workOf} from '../slash/work.js'
import {runJob} from '../workflows/job.js'
import {DYNAMIC_INSTRUCTION, type LoopResult, type Round, runLoop} from '../workflows/loop/loop.js'
import {conversationCommandRound, promptRound} from '../workflows/loop/rounds.js'
import {conditionsOf} from './job-flags.js'
import {type LoopRequest, rulesOf} from './loop-flags.js'
import {runFlags} from './run-flags.js'
import {refuseInConversation} from './series.js'

const SHELL_ONLY = [...Object.keys(runFlags), 'save', 'resume', 'timeout', 'rollback-on-failure', 'verbose']

/** `/loop`: each round is a turn of the live conversation. */
export async function loopInConversation(
  request: LoopRequest,
  {runtime, channel, table}: Pick<SlashCall, 'runtime' | 'channel' | 'table'>,
): Promise<LoopResult> {
  const {prompt: typed = '', command, flags} = request
  refuseInConversation(flags, SHELL_ONLY)
  const rules = rulesOf(request)
  const conditions = await conditionsOf(flags)
  const reminders = rules.dynamic ? [DYNAMIC_INSTRUCTION] : []
  const runRound = async (): Promise<Round> => {
    if (command) return conversationCommandRound(command, rules.until, runtime, channel)
    const work = (inner: typeof channel): ReturnType<typeof workOf> =>
      workOf({typed, reminders}, {runtime, channel: inner, table: async () => table})
    const result = await runJob(runtime, work, conditions, channel)
    if (result.is_error || result.num_turns === 0) channel.emit({type: 'notice', text: result.result})
    return promptRound(result, rules.until)
  }
  return runLoop({rules, budget: command ? undefined : runtime.budget, doneBefore: 0, runRound}, channel)
}
