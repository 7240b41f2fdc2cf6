import type {AgentContext, PermissionOption, ToolCallUpdate} from '@agentclientprotocol/sdk'
import {unlessAborted} from '../../core/abort.js'
import type {Approval, ApprovalRequest, Approver, Question} from '../../core/approver.js'
import {newId} from '../../core/ids.js'
import {type Drawing, diffContent, textContent, viewOf} from './updates.js'

const option = (kind: PermissionOption['kind'], optionId: string, name: string): PermissionOption => ({
  kind,
  optionId,
  name,
})

/** Puts approvals and multiple-choice questions to the person as the editor's permission requests. */
export class EditorApprover implements Approver {
  constructor(
    private readonly client: AgentContext,
    private readonly sessionId: string,
    private readonly drawing: Drawing,
  ) {}

  async approve({call, subject, verdict, change}: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
    const {reason, suggestions} = verdict
    const content = [textContent(reason), ...(change ? [diffContent(change)] : [])]
    const options = [
      option('allow_once', 'once', 'Allow'),
      ...(suggestions.length > 0 ? [option('allow_always', 'always', `Always allow ${suggestions.join(', ')}`)] : []),
      option('reject_once', 'no', 'Reject'),
    ]
    const answer = await this.choose(
      {...viewOf(call, subject, this.drawing), status: 'pending', content},
      options,
      signal,
    )
    return answer === 'once' || answer === 'always' ? {answer} : {answer: 'no'}
  }

  /** A permission request has no text box, so a question without choices goes unanswered. */
  async ask({text, choices}: Question, signal: AbortSignal): Promise<string[]> {
    if (!choices) return []
    const toolCallId = `question_${newId()}`
    const options = choices.map(({label, description}, index) =>
      option('allow_once', String(index), description ? `${label}: ${description}` : label),
    )
    const answer = await this.choose(
      {toolCallId, title: text},
      [...options, option('reject_once', 'no', 'Skip')],
      signal,
    )
    const update = {sessionUpdate: 'tool_call_update', toolCallId, status: 'completed'} as const
    await this.client.notify('session/update', {sessionId: this.sessionId, update})
    return choices.filter((_, index) => String(index) === answer).map(({label}) => label)
  }

  /** The id of the option that was picked. A cancelled turn does not wait for the editor's reply. */
  private async choose(
    toolCall: ToolCallUpdate,
    options: PermissionOption[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const {outcome} = await unlessAborted(signal, () =>
      this.client.request('session/request_permission', {sessionId: this.sessionId, toolCall, options}),
    )
    return outcome.outcome === 'selected'
      ? options.find(({optionId}) => optionId === outcome.optionId)?.optionId
      : undefined
  }
}
