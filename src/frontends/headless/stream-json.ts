import type {AgentEvent} from '../../core/events.js'
import {newId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import type {AssistantMessage} from '../../core/messages.js'
import type {StopReason} from '../../core/provider.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {NO_USAGE, type Usage} from '../../core/usage.js'
import {STOP_REASONS} from '../../features/jobs/requests.js'
import {wireUsage} from '../../features/jobs/result.js'

const FLAT_LINES = ['tool_use', 'tool_result', 'token_usage']

function underClaudeNames(event: AgentEvent, tools: ToolIndex): AgentEvent {
  const renamed = <Call extends {name: string}>(call: Call): Call => ({...call, name: tools.claudeNameOf(call.name)})
  if (event.type === 'tool_end') return {...event, call: renamed(event.call)}
  if (event.type !== 'reply') return event
  const content = event.message.content.map((block) => (block.type === 'tool_call' ? renamed(block) : block))
  return {...event, message: {...event.message, content}}
}

function wireBlock(block: AssistantMessage['content'][number]): JsonObject {
  if (block.type === 'tool_call') return {type: 'tool_use', id: block.id, name: block.name, input: block.input}
  return block.type === 'text'
    ? {type: 'text', text: block.text}
    : {type: 'thinking', thinking: block.text, signature: ''}
}

/** One reply as the Messages API would have streamed it, whichever provider sent it. */
class ReplyStream {
  readonly id = `msg_${newId()}`
  usage: Usage = NO_USAGE
  private index = -1
  private open: string | undefined

  constructor(private readonly model: string) {}

  message(content: JsonObject[], stop: string | null = null): JsonObject {
    const {id, model} = this
    return {id, type: 'message', role: 'assistant', model, content, stop_reason: stop, usage: wireUsage(this.usage)}
  }

  delta(kind: 'text' | 'thinking', text: string): JsonObject[] {
    const opening = this.open === kind ? [] : this.start({type: kind, [kind]: ''})
    return [...opening, {type: 'content_block_delta', index: this.index, delta: {type: `${kind}_delta`, [kind]: text}}]
  }

  end({content}: AssistantMessage, stop: StopReason): JsonObject[] {
    const calls = content.flatMap((block) => {
      if (block.type !== 'tool_call') return []
      const opening = this.start({...wireBlock(block), input: {}})
      const delta = {type: 'input_json_delta', partial_json: JSON.stringify(block.input)}
      return [...opening, {type: 'content_block_delta', index: this.index, delta}]
    })
    const delta = {type: 'message_delta', delta: {stop_reason: STOP_REASONS[stop]}, usage: wireUsage(this.usage)}
    return [...calls, ...this.close(), delta, {type: 'message_stop'}]
  }

  private start(block: JsonObject): JsonObject[] {
    const closing = this.close()
    this.open = block.type as string
    return [...closing, {type: 'content_block_start', index: ++this.index, content_block: block}]
  }

  private close(): JsonObject[] {
    return this.index < 0
      ? [{type: 'message_start', message: this.message([])}]
      : [{type: 'content_block_stop', index: this.index}]
  }
}

/** Turns events into the lines of `--output-format stream-json`: our flat ones, with Claude Code's beside them. */
export class StreamJson {
  /** By the call that started the sub-agent; null for the main agent. */
  private readonly replies = new Map<string | null, ReplyStream>()

  constructor(
    private readonly partialMessages: boolean,
    private readonly claudeTools?: ToolIndex,
  ) {}

  linesOf(event: AgentEvent): JsonObject[] {
    const parent = event.subAgent?.callId ?? null
    if (event.type === 'request') this.replies.set(parent, new ReplyStream(event.model))
    const reply = this.replies.get(parent) ?? new ReplyStream('')
    if (event.type === 'reply') this.replies.delete(parent)
    const {claudeTools} = this
    const lines = claudeTools
      ? this.translate(underClaudeNames(event, claudeTools), reply).filter(
          ({type}) => !FLAT_LINES.includes(String(type)),
        )
      : this.translate(event, reply)
    return lines.map((line) => ({...line, parent_tool_use_id: parent}))
  }

  private translate(event: AgentEvent, reply: ReplyStream): JsonObject[] {
    const partial = (events: () => JsonObject[]): JsonObject[] =>
      this.partialMessages ? events().map((inner) => ({type: 'stream_event', event: inner})) : []
    switch (event.type) {
      case 'text':
      case 'thinking':
        return partial(() => reply.delta(event.type, event.text))
      case 'usage': {
        const {provider, model, usage} = event.record
        reply.usage = usage
        return [{type: 'token_usage', provider, model, usage: wireUsage(usage), cost_usd: event.costUsd ?? null}]
      }
      case 'reply':
        return [
          ...partial(() => reply.end(event.message, event.stop)),
          ...event.message.content.map((block) => ({
            type: 'assistant',
            message: {...reply.message([wireBlock(block)], STOP_REASONS[event.stop]), model: event.message.model},
          })),
        ]
      case 'tool_start':
        return [{type: 'tool_use', id: event.call.id, name: event.call.name, input: event.call.input}]
      case 'tool_end':
        return toolEndLines(event)
      case 'retry':
        return [
          {
            type: 'system',
            subtype: 'api_retry',
            attempt: event.attempt,
            max_retries: event.maxRetries,
            retry_delay_ms: event.delayMs,
            error_status: event.status ?? null,
            error: event.text,
          },
        ]
      case 'compacted':
        return [
          {
            type: 'system',
            subtype: 'compact_boundary',
            compact_metadata: {pre_tokens: event.tokensBefore, post_tokens: event.tokensAfter},
          },
        ]
      default:
        return []
    }
  }
}

function toolEndLines({call, output, denial}: Extract<AgentEvent, {type: 'tool_end'}>): JsonObject[] {
  const result = {type: 'tool_result', tool_use_id: call.id, content: output.text, is_error: output.isError === true}
  return [
    ...(denial
      ? [
          {
            type: 'system',
            subtype: 'permission_denied',
            tool_name: call.name,
            tool_use_id: call.id,
            message: denial.reason,
          },
        ]
      : []),
    {...result, name: call.name},
    {type: 'user', message: {role: 'user', content: [result]}},
  ]
}
