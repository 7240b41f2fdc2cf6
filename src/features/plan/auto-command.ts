import {UsageError} from '../../core/errors.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {addAutoRun, autoRuns, changeAutoRun, describeAutoRun, workAutonomously} from './auto.js'

const NONE = 'No goal has been given in this conversation. Start with: /auto GOAL'

export async function auto({args, conversation, channel}: SlashCall): Promise<SlashOutcome> {
  const verb = args.toLowerCase() || 'status'
  const runs = autoRuns(conversation)
  const last = runs.at(-1)
  if (verb === 'list') return {text: runs.map(describeAutoRun).join('\n') || NONE}
  if (verb === 'status') return {text: last ? describeAutoRun(last) : NONE}
  if (!['pause', 'cancel', 'resume'].includes(verb)) addAutoRun(conversation, args)
  else if (!last) throw new UsageError(NONE)
  else if (last.status === 'done' || last.status === 'cancelled')
    throw new UsageError(`The last goal is ${last.status}. Start another with: /auto GOAL`)
  else if (verb !== 'resume') {
    const run = changeAutoRun(conversation, {status: verb === 'pause' ? 'paused' : 'cancelled'})
    const meanwhile = last.status === 'running' ? '\nThe round under way is finished first; Esc stops it at once.' : ''
    return {text: describeAutoRun(run) + meanwhile}
  }
  return {outcome: await workAutonomously(conversation, channel)}
}
