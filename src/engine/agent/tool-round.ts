import type {Approver} from '../../core/approver.js'
import {type Channel, Halt} from '../../core/events.js'
import {type ToolCall, type ToolResult, textBlock} from '../../core/messages.js'
import type {ToolOutput} from '../../core/tool.js'
import type {Session} from '../sessions/session.js'
import type {CallResult, Pipeline} from './pipeline.js'

const MAX_SAME_REFUSALS = 3
const MAX_CONCURRENT_CALLS = 10
const STEERED = 'the user sent a message first. Read it, and make the call again only if it is still wanted.'

function resultOf(callId: string, {text, images = [], isError = false, quotesUser}: ToolOutput): ToolResult {
  const content = [textBlock(text.trim() ? text : '(no output)'), ...images]
  return {type: 'tool_result', callId, content, isError, ...(quotesUser && {quotesUser})}
}

/** A call that waits for approval has not started, so a message from the user withdraws its question. */
function steerable({id}: ToolCall, channel: Channel): Channel {
  const {approver, inbox} = channel
  if (!approver || !inbox) return channel
  const approve: Approver['approve'] = async (request, signal) => {
    // A sub-agent's calls are part of one that is running.
    if (request.call.id !== id) return approver.approve(request, signal)
    const arrival = inbox.arrival()
    return approver.approve(request, AbortSignal.any([signal, arrival])).catch((error: unknown) => {
      throw arrival.aborted && !signal.aborted ? new Error(`Not run: ${STEERED}`) : error
    })
  }
  return {...channel, approver: {approve, ask: (question, signal) => approver.ask(question, signal)}}
}

/** Runs the calls of each reply and logs every result, so that no call is left unanswered. */
export class ToolRounds {
  private refusals = {call: '', count: 0}

  constructor(
    private readonly pipeline: Pick<Pipeline, 'run' | 'isConcurrent'>,
    private readonly session: Session,
  ) {}

  async run(calls: readonly ToolCall[], channel: Channel): Promise<void> {
    let halt: Halt | undefined
    for (const group of this.groupsOf(calls)) {
      const reason = halt?.message ?? (channel.inbox?.arrival().aborted ? STEERED : undefined)
      const skipped: CallResult | undefined = reason ? {output: {text: `Not run: ${reason}`, isError: true}} : undefined
      const results = await Promise.all(
        group.map((call) => skipped ?? this.pipeline.run(call, steerable(call, channel))),
      )
      for (const [index, call] of group.entries()) {
        const result = results[index] as CallResult
        this.session.append({type: 'message', message: {role: 'user', content: [resultOf(call.id, result.output)]}})
        halt ??= result.halt ?? this.noteRefusal(call, result)
      }
    }
    channel.signal.throwIfAborted()
    if (halt) throw halt
    const content = (await channel.inbox?.take()) ?? []
    if (content.length > 0) this.session.append({type: 'message', message: {role: 'user', content}})
  }

  /** Neighbouring calls that write nothing run together; any other runs alone, in order. */
  private groupsOf(calls: readonly ToolCall[]): ToolCall[][] {
    const groups: ToolCall[][] = []
    let open: ToolCall[] | undefined
    for (const call of calls) {
      const concurrent = calls.length > 1 && this.pipeline.isConcurrent(call)
      if (concurrent && open && open.length < MAX_CONCURRENT_CALLS) open.push(call)
      else groups.push([call])
      open = concurrent ? groups.at(-1) : undefined
    }
    return groups
  }

  private noteRefusal({name, input}: ToolCall, {denial}: CallResult): Halt | undefined {
    // A model often rewords the description of a command that it is merely repeating.
    const call = denial ? JSON.stringify([name, {...input, description: undefined}]) : ''
    this.refusals = {call, count: call === this.refusals.call ? this.refusals.count + 1 : 1}
    if (!denial || this.refusals.count < MAX_SAME_REFUSALS) return undefined
    return new Halt(
      'permission_denied',
      `The same ${name} call was refused ${MAX_SAME_REFUSALS} times running: ${denial.reason}`,
    )
  }
}
