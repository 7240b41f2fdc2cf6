import {UsageError} from '../../core/errors.js'
import type {Conversation} from '../../engine/conversation.js'
import {type Proposals, proposalsIn} from './proposals.js'
import {withGateRisks} from './risk.js'
import {describeStep, inDependencyOrder, type Step} from './steps.js'

const PLAN = 'plan'

export const NO_PLAN = 'There is no plan. Ask for one with: /plan TASK'

export interface Plan {
  /** The entry of the reply that proposed it. */
  from: string
  stage: 'proposed' | 'approved' | 'rejected' | 'done'
  steps: Step[]
}

/** What the model has proposed since the plan was last stored. */
export function newProposals({session}: Conversation): Proposals {
  const {entries} = session.branch
  return proposalsIn(entries, entries.findLastIndex((entry) => entry.type === 'state' && entry.key === PLAN) + 1)
}

/** The newest proposal, even if another plan is approved. */
export async function proposedPlan(conversation: Conversation): Promise<Plan | undefined> {
  const {latest} = newProposals(conversation)
  return latest && {from: latest.from, stage: 'proposed', steps: await withGateRisks(latest.steps, conversation)}
}

/** An approved plan stands until the user replaces it. Any other gives way to a newer proposal. */
export async function currentPlan(conversation: Conversation): Promise<Plan | undefined> {
  const stored = conversation.session.state.get<Plan>(PLAN)
  const proposed = stored?.stage === 'approved' ? undefined : await proposedPlan(conversation)
  if (proposed || !stored || stored.stage === 'rejected') return proposed
  return {...stored, steps: await withGateRisks(stored.steps, conversation)}
}

export async function requirePlan(conversation: Conversation): Promise<Plan> {
  const plan = await currentPlan(conversation)
  if (!plan) throw new UsageError(NO_PLAN)
  return plan
}

export function storePlan({session}: Conversation, plan: Plan): Plan {
  session.state.set(PLAN, plan)
  return plan
}

/** Sets aside the plan and all that was proposed so far, so that none of it is taken for the answer to a new task. */
export function forgetPlan(conversation: Conversation): void {
  if (conversation.session.state.get(PLAN) || newProposals(conversation).latest)
    storePlan(conversation, {from: '', stage: 'rejected', steps: []})
}

export function approvePlan(conversation: Conversation, plan: Plan): Plan {
  inDependencyOrder(plan.steps)
  return plan.stage === 'proposed' ? storePlan(conversation, {...plan, stage: 'approved'}) : plan
}

export function describePlan({stage, steps}: Plan): string {
  return [`Plan (${stage}):`, ...steps.map(describeStep)].join('\n')
}

/** Says so if the conversation holds a later list, which the user may take for the plan. */
export function describeLaterList(conversation: Conversation, {stage}: Plan): string | undefined {
  const {latest, hasPassedOver} = newProposals(conversation)
  if (stage === 'approved' && latest)
    return 'A later reply proposes other steps, which are not approved. "/plan approve" would take them instead.'
  return hasPassedOver
    ? 'A later list is not in the form of a plan, so it does not count. If it should, ask for the whole plan again.'
    : undefined
}
