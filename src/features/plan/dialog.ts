// How a plan ends when there is a person to ask.
import type {Approver} from '../../core/approver.js'
import type {SlashOutcome} from '../../core/commands.js'
import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {Mode} from '../../core/permissions.js'
import type {Conversation} from '../../engine/conversation.js'
import {objectionTo} from '../../engine/permissions/index.js'
import {executePlan} from './execute.js'
import {approvePlan, describePlan, type Plan, proposedPlan, storePlan} from './plan.js'
import {inDependencyOrder} from './steps.js'

const WHAT_IT_MEANS: Record<Exclude<Mode, 'plan'>, string> = {
  default: 'Asks before each change',
  acceptEdits: 'Edits, builds and tests need no approval',
  workspace: 'Whatever can be undone needs no approval',
  bypassPermissions: 'Nothing asks',
}
const STAYS_PROPOSED = 'Still in plan mode. Say what to change, or carry the plan out with /do.'

interface Choice {
  label: string
  description?: string
  act(plan: Plan): SlashOutcome | Promise<SlashOutcome>
}

/** The mode that the user came from is first, and is the only way that bypassPermissions is offered. */
function choicesFor(conversation: Conversation, channel: Channel): Choice[] {
  const modes = new Set<Mode>([conversation.modeAfterPlan, 'default', 'acceptEdits', 'workspace'])
  const goAhead = (mode: Exclude<Mode, 'plan'>): Choice => ({
    label: `Approve and carry out in ${mode} mode`,
    description: WHAT_IT_MEANS[mode],
    async act(plan) {
      conversation.leavePlanMode()
      conversation.setMode(mode)
      const outcome = await executePlan(conversation, approvePlan(conversation, plan), channel)
      return {text: outcome.text, outcome}
    },
  })
  return [
    ...[...modes].flatMap((mode) =>
      mode === 'plan' || objectionTo(mode, conversation.project.settings) ? [] : goAhead(mode),
    ),
    {label: 'Keep planning', act: () => ({text: STAYS_PROPOSED})},
  ]
}

/** Choices that put off the work. */
export function laterChoices(conversation: Conversation): Choice[] {
  return [
    {label: 'Approve for later', act: (plan) => approveForLater(conversation, plan)},
    {label: 'Reject', act: (plan) => rejectPlan(conversation, plan)},
  ]
}

export function approveForLater(conversation: Conversation, plan: Plan): SlashOutcome {
  return {text: `${describePlan(approvePlan(conversation, plan))}\n/plan execute carries it out.`}
}

export function rejectPlan(conversation: Conversation, plan: Plan): SlashOutcome {
  storePlan(conversation, {...plan, stage: 'rejected'})
  return {text: 'The plan is rejected. Say what to change, or leave plan mode with /do.'}
}

/** The plan that the turn which just ended has proposed, if it has. */
async function freshPlan(conversation: Conversation): Promise<Plan | undefined> {
  const {entries} = conversation.session.branch
  const plan = conversation.mode === 'plan' ? await proposedPlan(conversation) : undefined
  const turnStart = entries.findLastIndex((entry) => entry.type === 'message' && entry.prompt !== undefined)
  return entries.slice(turnStart).some(({id}) => id === plan?.from) ? plan : undefined
}

/** Shows a new plan as it would run, and asks what to do. A typed answer has it revised, and then it is asked again. */
export async function askAboutPlan(
  conversation: Conversation,
  channel: Channel & {approver: Approver},
  more: Choice[] = [],
): Promise<SlashOutcome | undefined> {
  for (let plan = await freshPlan(conversation); plan; plan = await freshPlan(conversation)) {
    try {
      inDependencyOrder(plan.steps)
    } catch (error) {
      return {text: messageOf(error)}
    }
    channel.emit({type: 'notice', text: describePlan(plan)})
    const options = [...choicesFor(conversation, channel), ...more]
    const choices = options.map(({label, description}) => ({label, description}))
    const question = {text: 'Go ahead with this plan?', choices, allowOther: true}
    const [answer] = await channel.approver.ask(question, channel.signal)
    if (!answer?.trim()) return {text: STAYS_PROPOSED}
    const chosen = options.find(({label}) => label === answer)
    if (chosen) return chosen.act(plan)
    // What was typed into a question has left the screen with it.
    channel.emit({type: 'notice', text: `You said: ${answer}`})
    const outcome = await conversation.prompt({text: answer, references: answer}, channel)
    if (outcome.ending !== 'success') return {outcome}
  }
  return undefined
}
