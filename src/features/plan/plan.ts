import {lastDirective} from '../../core/directives.js'
import {UsageError} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import {textOf} from '../../core/messages.js'
import {plural} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {describeStep, inDependencyOrder, isRated, type Step, stepsIn} from './steps.js'

const PLAN = 'plan'

export interface Plan {
  /** The entry of the reply that proposed it. */
  from: string
  stage: 'proposed' | 'approved' | 'rejected' | 'done'
  steps: Step[]
}

/**
 * The stored plan, or a newer one in the last reply, so that a plan is refined by talking about it.
 * A list without risks counts only in plan mode, and never replaces a plan that was approved.
 */
export function currentPlan({session, mode}: Conversation): Plan | undefined {
  const stored = session.state.get<Plan>(PLAN)
  for (const entry of session.branch.entries.toReversed()) {
    if (entry.type === 'state' && entry.key === PLAN) break
    if (entry.type !== 'message' || entry.message.role !== 'assistant') continue
    const steps = stepsIn(textOf(entry.message.content))
    const isPlain = steps.length > 0 && mode === 'plan' && stored?.stage !== 'approved'
    if (isRated(steps) || isPlain) return {from: entry.id, stage: 'proposed', steps}
  }
  return stored?.stage === 'rejected' ? undefined : stored
}

export function requirePlan(conversation: Conversation): Plan {
  const plan = currentPlan(conversation)
  if (!plan) throw new UsageError('There is no plan. Ask for one with: /plan TASK')
  return plan
}

export function storePlan({session}: Conversation, plan: Plan): Plan {
  session.state.set(PLAN, plan)
  return plan
}

export function approvePlan(conversation: Conversation, plan: Plan): Plan {
  inDependencyOrder(plan.steps)
  return plan.stage === 'proposed' ? storePlan(conversation, {...plan, stage: 'approved'}) : plan
}

export function describePlan({stage, steps}: Plan): string {
  return [`Plan (${stage}):`, ...steps.map(describeStep)].join('\n')
}

function promptFor(step: Step, {steps}: Plan): Parameters<Conversation['prompt']>[0] {
  const how =
    'Do this step only, and check it. If it cannot be done, end your reply with [[step:failed and the reason]].'
  return {
    text: `Carry out step ${step.number}: ${step.text}`,
    reminders: [`The user approved this plan:\n${steps.map(describeStep).join('\n')}\n${how}`],
  }
}

/** Runs each unfinished step as a turn. A step that fails holds back those that depend on it, and no others. */
export async function executePlan(conversation: Conversation, approved: Plan, channel: Channel): Promise<Outcome> {
  let plan = approved
  const isDone = (number: number): boolean =>
    plan.steps.some((step) => step.number === number && step.status === 'done')
  for (const step of inDependencyOrder(plan.steps)) {
    if (isDone(step.number) || !step.after.every(isDone)) continue
    channel.emit({type: 'notice', text: `Step ${step.number} of ${plan.steps.length}: ${step.text}`})
    const outcome = await conversation.prompt(promptFor(step, plan), channel)
    const stopped = (): Outcome => ({
      ...outcome,
      text: describePlan(plan),
      failure: `${outcome.failure} "/plan execute" goes on with the steps that are not done.`,
    })
    if (outcome.ending === 'interrupted') return stopped()
    const said = lastDirective(outcome.text, 'step')
    const failure = outcome.failure ?? (said?.verb === 'failed' ? said.argument || 'no reason was given' : undefined)
    const ended: Step = {...step, status: failure === undefined ? 'done' : 'failed', failure}
    const steps = plan.steps.map((other) => (other.number === step.number ? ended : other))
    plan = storePlan(conversation, {
      ...plan,
      steps,
      stage: steps.every(({status}) => status === 'done') ? 'done' : plan.stage,
    })
    if (outcome.ending !== 'success') return stopped()
  }
  const left = plan.steps.filter(({status}) => status !== 'done').length
  const text = describePlan(plan)
  if (left === 0) return {ending: 'success', text}
  return {ending: 'error', text, failure: `${plural(left, 'step')} not done. "/plan execute" tries again.`}
}
