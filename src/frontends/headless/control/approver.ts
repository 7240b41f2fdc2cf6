import {randomUUID} from 'node:crypto'
import {isDeepStrictEqual} from 'node:util'
import type {Approval, ApprovalRequest, Approver, Question} from '../../../core/approver.js'
import {messageOf} from '../../../core/errors.js'
import {isJsonObject, type JsonObject, valueAt} from '../../../core/json.js'
import type {ToolIndex} from '../../../core/tool-index.js'
import {fromHookInput, toHookInput, toSuggestions} from '../../../engine/hooks/index.js'
import {warn} from '../trace.js'
import type {Peer} from './peer.js'

export interface Steering {
  interrupt(): void
  /** Applies one of an answer's `updatedPermissions`, or throws. */
  updatePermissions(update: JsonObject): void
}

/** Puts each approval to the SDK's `canUseTool`, under Claude Code's names and fields. */
export function programApprover(peer: Peer, tools: ToolIndex, steering: Steering): Approver {
  async function approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
    const shown = toHookInput(request, tools)
    const question = {
      subtype: 'can_use_tool',
      tool_name: tools.claudeNameOf(request.call.name),
      input: shown,
      tool_use_id: request.call.id,
      agent_id: request.agentId,
      decision_reason: request.verdict.reason,
      permission_suggestions: toSuggestions(request.verdict.suggestions),
    }
    const {behavior, message, interrupt, updatedInput, updatedPermissions} = await peer.ask(question, signal)
    if (behavior !== 'allow') {
      if (interrupt === true) steering.interrupt()
      return {answer: 'no', reason: typeof message === 'string' ? message : undefined}
    }
    for (const update of [updatedPermissions].flat().filter(isJsonObject)) steering.updatePermissions(update)
    if (!isJsonObject(updatedInput) || isDeepStrictEqual(updatedInput, JSON.parse(JSON.stringify(shown))))
      return {answer: 'once'}
    const own = fromHookInput(updatedInput, request, tools)
    return 'blocked' in own ? {answer: 'no', reason: own.blocked} : {answer: 'amended', input: own.updatedInput}
  }

  /** The SDK has no request for a question: it comes as a call of AskUserQuestion, whose input the answer fills in. */
  async function ask({text, choices = [], multiple = false, secret}: Question, signal: AbortSignal): Promise<string[]> {
    if (secret) return []
    const options = choices.map(({label, description = ''}) => ({label, description}))
    const input = {questions: [{question: text, header: 'Question', options, multiSelect: multiple}]}
    const request = {subtype: 'can_use_tool', tool_name: 'AskUserQuestion', input, tool_use_id: randomUUID()}
    const {behavior, interrupt, updatedInput} = await peer.ask(request, signal)
    if (behavior !== 'allow' && interrupt === true) steering.interrupt()
    const answers = valueAt(updatedInput, 'answers')
    const answer = behavior === 'allow' && isJsonObject(answers) ? answers[text] : undefined
    return [answer].flat().filter((each): each is string => typeof each === 'string' && each !== '')
  }

  return {
    approve: (request, signal) =>
      approve(request, signal).catch((error: unknown) => {
        if (!signal.aborted) warn(`canUseTool failed, so ${request.call.name} was denied: ${messageOf(error)}`)
        return {answer: 'no'}
      }),
    ask: (question, signal) =>
      ask(question, signal).catch((error: unknown) => {
        if (!signal.aborted) warn(`canUseTool failed, so a question went unanswered: ${messageOf(error)}`)
        return []
      }),
  }
}
