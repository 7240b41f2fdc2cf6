import {UsageError} from '../../core/errors.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {SlashCall, SlashHandler, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {approveForLater, askAboutPlan, laterChoices, rejectPlan} from './dialog.js'
import {executePlan} from './execute.js'
import {
  approvePlan,
  currentPlan,
  describeLaterList,
  describePlan,
  forgetPlan,
  NO_PLAN,
  newProposals,
  type Plan,
  proposedPlan,
  requirePlan,
} from './plan.js'
import {describeStep, RISKS} from './steps.js'

const INTERVIEW =
  'Before you plan, use ask_user_question for the decisions that the repository cannot settle, one at a time.'
const ALL_DONE = 'Every step of the plan is done. Ask for another with: /plan TASK'
const ABOUT_RISKS =
  'The ratings are the model’s own, raised to what the permission gate says of a command that a step names. Every call still passes the permission rules.'

function study(conversation: Conversation, task: string): PromptInput {
  conversation.enterPlanMode()
  forgetPlan(conversation)
  return {text: task, references: task, reminders: ['Study this task, then propose a plan.']}
}

async function carryOut({conversation, channel}: SlashCall, plan: Plan): Promise<SlashOutcome> {
  const caveat = describeLaterList(conversation, plan)
  const approved = approvePlan(conversation, plan)
  conversation.leavePlanMode()
  if (caveat) channel.emit({type: 'warning', text: caveat})
  if (plan.stage === 'proposed') channel.emit({type: 'notice', text: describePlan(approved)})
  const outcome = await executePlan(conversation, approved, channel)
  return {text: outcome.text, outcome}
}

async function execute(call: SlashCall): Promise<SlashOutcome> {
  const plan = await requirePlan(call.conversation)
  if (plan.stage === 'done') return {text: ALL_DONE}
  if (plan.stage !== 'approved')
    throw new UsageError('The plan is not approved. Read it with /plan show; /do approves it and carries it out.')
  return carryOut(call, plan)
}

async function show({conversation}: SlashCall): Promise<SlashOutcome> {
  const plan = await requirePlan(conversation)
  return {text: [describePlan(plan), describeLaterList(conversation, plan)].filter(Boolean).join('\n')}
}

async function approve({conversation}: SlashCall): Promise<SlashOutcome> {
  return approveForLater(conversation, (await proposedPlan(conversation)) ?? (await requirePlan(conversation)))
}

async function risk({conversation}: SlashCall): Promise<SlashOutcome> {
  const {steps} = await requirePlan(conversation)
  const lines = RISKS.flatMap((level) => steps.filter((step) => step.risk === level)).map(describeStep)
  return {text: [...lines, ABOUT_RISKS].join('\n')}
}

/** The model asks its questions before it plans. */
async function interactive({conversation, channel}: SlashCall, task: string): Promise<SlashOutcome> {
  const {approver, signal} = channel
  if (!approver) throw new UsageError('/plan interactive asks questions, so it needs a terminal. Use /plan TASK.')
  const [wanted] = task ? [task] : await approver.ask({text: 'What should be planned?'}, signal)
  if (!wanted?.trim()) return {text: 'Nothing was planned.'}
  if (!task) channel.emit({type: 'notice', text: `You said: ${wanted}`})
  const outcome = await conversation.prompt({...study(conversation, wanted), reminders: [INTERVIEW]}, channel)
  if (outcome.ending !== 'success') return {outcome}
  return (await askAboutPlan(conversation, {...channel, approver}, laterChoices(conversation))) ?? {outcome}
}

const SUBCOMMANDS = new Map<string, SlashHandler>([
  ['show', show],
  ['approve', approve],
  ['reject', async ({conversation}) => rejectPlan(conversation, await requirePlan(conversation))],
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
export async function proceed(call: SlashCall): Promise<SlashOutcome> {
  const {args, conversation, channel} = call
  const open = args === '' ? await currentPlan(conversation) : undefined
  if (open && open.stage !== 'done') return carryOut(call, open)
  const {wasStudied} = newProposals(conversation)
  const onlySwitches = conversation.mode === 'plan' && !wasStudied
  conversation.leavePlanMode()
  const text = `Mode: ${conversation.mode}`
  if (args !== '') return {text, prompt: {text: args, references: args}}
  if (onlySwitches) return {text}
  if (open && !wasStudied) return {text: `${text}\n${ALL_DONE}`}
  // Nobody reads an unattended run's words, so its exit code must say that nothing was done.
  return channel.approver ? {text: `${text}\n${NO_PLAN}`} : {outcome: {ending: 'error', text: '', failure: NO_PLAN}}
}
