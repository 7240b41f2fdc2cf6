import {lastDirective} from '../../core/directives.js'
import type {AgentEvent, Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {oneLine, plural} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {describePlan, type Plan, storePlan} from './plan.js'
import {describeStep, inDependencyOrder, type Step} from './steps.js'

const HOW =
  'Do this step only, and check it. If it cannot be done, end your reply with [[step:failed and the reason]]. ' +
  'If a call is denied and you complete the step in an allowed way, end with [[step:done]].'

function promptFor(step: Step, {steps}: Plan): PromptInput {
  return {
    text: `Carry out step ${step.number}: ${step.text}`,
    reminders: [`The user approved this plan:\n${steps.map(describeStep).join('\n')}\n${HOW}`],
  }
}

/** The calls of one step that were denied, and that were not let through later. */
class Denials {
  private readonly open = new Set<string>()
  private hasSuccess = false

  add(event: AgentEvent): void {
    if (event.type !== 'tool_end') return
    const call = `${event.call.name} ${event.subject}`.trim()
    if (event.denial) this.open.add(call)
    if (event.output.isError) return
    this.open.delete(call)
    this.hasSuccess = true
  }

  /** The model's word that it found another way counts only if some call did work. */
  failure(claimsDone: boolean): string | undefined {
    const [first] = this.open
    return first === undefined || (claimsDone && this.hasSuccess) ? undefined : `${oneLine(first)} was denied`
  }
}

async function runStep(
  step: Step,
  plan: Plan,
  conversation: Conversation,
  channel: Channel,
): Promise<{outcome: Outcome; failure?: string}> {
  const denials = new Denials()
  const emit = (event: AgentEvent): void => {
    denials.add(event)
    channel.emit(event)
  }
  const outcome = await conversation.prompt(promptFor(step, plan), {...channel, emit})
  const said = lastDirective(outcome.text, 'step')
  const admitted = said?.verb === 'failed' ? said.argument || 'no reason was given' : undefined
  return {outcome, failure: outcome.failure ?? admitted ?? denials.failure(said?.verb === 'done')}
}

/** Runs each unfinished step as a turn. A step that fails holds back those that depend on it, and no others. */
export async function executePlan(conversation: Conversation, approved: Plan, channel: Channel): Promise<Outcome> {
  let plan = approved
  const isDone = (number: number): boolean =>
    plan.steps.some((step) => step.number === number && step.status === 'done')
  for (const step of inDependencyOrder(plan.steps)) {
    if (isDone(step.number) || !step.after.every(isDone)) continue
    channel.emit({type: 'notice', text: `Step ${step.number} of ${plan.steps.length}: ${step.text}`})
    const {outcome, failure} = await runStep(step, plan, conversation, channel)
    const stopped = (): Outcome => ({
      ...outcome,
      text: describePlan(plan),
      failure: `${outcome.failure} "/plan execute" goes on with the steps that are not done.`,
    })
    if (outcome.ending === 'interrupted') return stopped()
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
