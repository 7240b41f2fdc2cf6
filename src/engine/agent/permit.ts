import {isDeepStrictEqual} from 'node:util'
import type {Approval, ApprovalRequest, Approver} from '../../core/approver.js'
import type {Channel} from '../../core/events.js'
import type {Extension} from '../../core/extension.js'
import type {HookEvent, HookOutcome} from '../../core/hooks.js'
import type {JsonObject} from '../../core/json.js'
import type {ToolCall} from '../../core/messages.js'
import type {Denial, Segment, Verdict} from '../../core/permissions.js'
import {oneLine} from '../../core/text.js'

export type RunHook = (event: HookEvent, channel: Channel) => Promise<HookOutcome>

/** A call that was not allowed to run. Its message is for the model. */
export class Refusal extends Error {
  readonly denial: Denial
  quotesUser = false

  constructor(call: ToolCall, reason: string, advice: string, suggestions: string[] = []) {
    super(`Permission denied: ${reason.replace(/\.?$/, '.')} ${advice}`)
    this.denial = {tool: call.name, callId: call.id, input: call.input, reason, suggestions}
  }
}

/** The approver changed the call's input. It starts again as that call, so that what is judged is what runs. */
export class Amendment extends Error {
  constructor(readonly input: JsonObject) {
    super('The call was amended.')
  }

  /** The amended call has its approval already. */
  approvedOn(channel: Channel): Channel {
    const approver: Approver = {
      approve: async (request, signal) =>
        (isDeepStrictEqual(request.call.input, this.input)
          ? undefined
          : channel.approver?.approve(request, signal)) ?? {
          answer: 'once',
        },
      ask: async (question, signal) => channel.approver?.ask(question, signal) ?? [],
    }
    return {...channel, approver}
  }
}

export const TRY_ANOTHER_WAY =
  'Do not repeat the call or work around the rule. Use a way that is allowed, or finish and say what you could not do.'

/** The allowed commands as they were typed. One that another runs, as `python -m venv` runs venv, goes with that one. */
function allowedParts({input}: ToolCall, segments: readonly Segment[]): string[] {
  const typed = String(input.command ?? '').replace(/\s+/g, ' ')
  const holds = (outer: string, inner: string): boolean => ` ${outer} `.includes(` ${inner} `)
  const standsAlone = ({text}: Segment): boolean =>
    segments.every(({text: other, decision}) =>
      decision === 'allow' ? other === text || !holds(other, text) : !holds(other, text) && !holds(text, other),
    )
  const allowed = segments.filter(
    ({decision, text}) => decision === 'allow' && typed.includes(text.replace(/\s+/g, ' ')),
  )
  return [...new Set(allowed.filter(standsAlone).map(({text}) => `\`${oneLine(text, 60)}\``))]
}

/** A model that is not told so takes the first commands of a denied line for done. */
function whatRan(call: ToolCall, {segments}: Verdict): string {
  if (!segments.some(({tier}) => tier)) return 'Nothing was done.'
  const allowed = segments.every(({decision}) => decision === 'allow') ? [] : allowedParts(call, segments)
  const rest = allowed.length > 0 ? ` These parts would be allowed: ${allowed.slice(0, 6).join(', ')}.` : ''
  return `Nothing on the line ran.${rest}`
}

export function refusalOf(call: ToolCall, verdict: Verdict): Refusal {
  const reason =
    verdict.decision === 'ask' ? `${verdict.reason.replace(/\.$/, '')}; nobody is here to approve it` : verdict.reason
  const advice = [
    whatRan(call, verdict),
    verdict.modeAllows && `This mode allows: ${verdict.modeAllows}.`,
    TRY_ANOTHER_WAY,
  ]
  return new Refusal(call, reason, advice.filter(Boolean).join(' '), verdict.suggestions)
}

/** Puts a question to the person, in their editor if one takes it, else at the front end. */
export async function seekApproval(
  request: ApprovalRequest,
  parts: {extensions: readonly Extension[]; runHook: RunHook},
  channel: Channel,
): Promise<Exclude<Approval, {answer: 'no' | 'amended'}>> {
  const {approver, signal} = channel
  if (!approver) throw refusalOf(request.call, request.verdict)
  const message = `cc needs your permission to use ${request.call.name}`
  await parts.runHook({name: 'Notification', type: 'permission_prompt', message}, channel)
  let approval: Approval | undefined
  for (const extension of parts.extensions) approval ??= await extension.approve?.(request, channel)
  approval ??= await approver.approve(request, signal)
  signal.throwIfAborted()
  if (approval.answer === 'amended') throw new Amendment(approval.input)
  if (approval.answer !== 'no') return approval
  const advice = approval.reason ? `They said: ${approval.reason}` : 'Ask what they want instead.'
  const refusal = new Refusal(request.call, 'the user said no', `Nothing ran. ${advice}`, request.verdict.suggestions)
  refusal.quotesUser = Boolean(approval.reason)
  throw refusal
}
