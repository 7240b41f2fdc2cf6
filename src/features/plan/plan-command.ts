import {UsageError} from '../../core/errors.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {SlashCall, SlashHandler, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {approvePlan, currentPlan, describePlan, executePlan, requirePlan, storePlan} from './plan.js'
import {describeStep, RISKS} from './steps.js'

const INTERVIEW =
  'Before you plan, use ask_user_question for the decisions that the repository cannot settle, one at a time.'

function study(conversation: Conversation, task: string): PromptInput {
  conversation.enterPlanMode()
  return {text: task, references: task, reminders: ['Study this task, then propose a plan.']}
}

async function execute({conversation, channel}: SlashCall): Promise<SlashOutcome> {
  const plan = requirePlan(conversation)
  if (plan.stage === 'done') return {text: 'Every step of the plan is done. Ask for another with: /plan TASK'}
  if (plan.stage !== 'approved')
    throw new UsageError('The plan is not approved. Read it with /plan show; /do approves it and carries it out.')
  conversation.leavePlanMode()
  const outcome = await executePlan(conversation, plan, channel)
  return {text: outcome.text, outcome}
}

function reject({conversation}: SlashCall): SlashOutcome {
  storePlan(conversation, {...requirePlan(conversation), stage: 'rejected'})
  return {text: 'The plan is rejected. Say what to change, or leave plan mode with /do.'}
}

function risk({conversation}: SlashCall): SlashOutcome {
  const {steps} = requirePlan(conversation)
  const lines = RISKS.flatMap((level) => steps.filter((step) => step.risk === level)).map(describeStep)
  return {text: [...lines, 'The ratings are the model’s own. Every call still passes the permission rules.'].join('\n')}
}

/** The model asks its questions and plans; the user then has it revised until they approve or reject it. */
async function interactive(call: SlashCall, task: string): Promise<SlashOutcome> {
  const {conversation, channel} = call
  const {approver, signal} = channel
  if (!approver) throw new UsageError('/plan interactive asks questions, so it needs a terminal. Use /plan TASK.')
  const [wanted] = task ? [task] : await approver.ask({text: 'What should be planned?'}, signal)
  if (!wanted?.trim()) return {text: 'Nothing was planned.'}
  const choices = ['Approve and carry out', 'Approve', 'Reject'].map((label) => ({label}))
  for (let prompt: PromptInput = {...study(conversation, wanted), reminders: [INTERVIEW]}; ; ) {
    // What was typed into a question has left the screen with it.
    if (prompt.text !== task) channel.emit({type: 'notice', text: `You said: ${prompt.text}`})
    const outcome = await conversation.prompt(prompt, channel)
    if (outcome.ending !== 'success' || currentPlan(conversation)?.stage !== 'proposed') return {outcome}
    const [answer] = await approver.ask({text: 'Go ahead, or type what to change', choices, allowOther: true}, signal)
    const act = [proceed, approve, reject][choices.findIndex(({label}) => label === answer)]
    if (act) return act({...call, args: ''})
    if (!answer) return {text: 'The plan stays proposed. /do carries it out.'}
    prompt = {text: answer}
  }
}

function approve({conversation}: SlashCall): SlashOutcome {
  return {text: `${describePlan(approvePlan(conversation, requirePlan(conversation)))}\n/plan execute carries it out.`}
}

const SUBCOMMANDS = new Map<string, SlashHandler>([
  ['show', ({conversation}) => ({text: describePlan(requirePlan(conversation))})],
  ['approve', approve],
  ['reject', reject],
  ['execute', execute],
  ['risk', risk],
])

export function plan(call: SlashCall): SlashOutcome | Promise<SlashOutcome> {
  const {args, conversation} = call
  const subcommand = SUBCOMMANDS.get(args.toLowerCase())
  if (subcommand) return subcommand(call)
  const task = /^interactive(?:\s+(.*))?$/is.exec(args)
  if (task) return interactive(call, task[1] ?? '')
  if (args !== '') return {text: 'Mode: plan', prompt: study(conversation, args)}
  conversation.enterPlanMode()
  return {text: 'Mode: plan. Nothing is changed until /do.'}
}

/** `/do`. Text after it is sent in place of running the plan step by step. */
export function proceed(call: SlashCall): SlashOutcome | Promise<SlashOutcome> {
  const {args, conversation} = call
  const open = currentPlan(conversation)
  if (args === '' && open && open.stage !== 'done') {
    approvePlan(conversation, open)
    return execute(call)
  }
  conversation.leavePlanMode()
  return {text: `Mode: ${conversation.mode}`, prompt: args === '' ? undefined : {text: args, references: args}}
}
