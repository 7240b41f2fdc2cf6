import {isJsonObject, tryParseJson} from '../../../core/json.js'
import {type AssistantMessage, type Message, type ToolCall, toolCallsOf} from '../../../core/messages.js'
import type {ModelRequest, ProviderEvent} from '../../../core/provider.js'
import {clip} from '../../../core/text.js'
import type {Ending} from './endings.js'

const CUT_OFF = 'The reply reached its token limit inside this call. Send it again in smaller parts.'

export function newCallId(): string {
  return `call_${Math.random().toString(36).slice(2)}${Date.now().toString(36)}`
}

/** Another provider's id in a form that this one takes, the same each time. Nine letters and digits suit them all. */
export function wireId(id: string, allowed = /^[\w-]{1,40}$/): string {
  if (allowed.test(id)) return id
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(id).digest('base64')
  return digest.replace(/[+/]/g, '').slice(0, 9)
}

/** A model may call a name that no API would take back. */
export function wireName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed'
}

/** Arguments are parsed strictly: a lenient parser would turn half a call into a plausible whole one. */
export function toolCall(id: string | undefined, name: string, args: unknown): ToolCall {
  const call = {type: 'tool_call', id: id ?? '', name} as const
  const input = typeof args === 'string' ? tryParseJson(args.trim() || '{}') : (args ?? {})
  if (isJsonObject(input)) return {...call, input}
  const sent = clip(typeof args === 'string' ? args : JSON.stringify(args), 200)
  return {...call, input: {}, invalid: `The arguments are not a valid JSON object: ${sent}`}
}

/** Some servers give no ids, or start again at `call_0` in each reply. */
function makeIdsUnique(calls: ToolCall[], history: readonly Message[]): void {
  const taken = new Set([''])
  for (const message of history) for (const {id} of toolCallsOf(message)) taken.add(id)
  for (const call of calls) {
    if (taken.has(call.id)) call.id = newCallId()
    taken.add(call.id)
  }
}

/** The last event of every wire. Calls that are present mean "run them", whatever reason the server gave. */
export function replyEvent(
  provider: string,
  {model, messages}: ModelRequest,
  blocks: AssistantMessage['content'],
  {stop, explanation}: Ending,
): Extract<ProviderEvent, {type: 'reply'}> {
  const content = blocks.filter((block) => block.type === 'tool_call' || block.text !== '' || block.native)
  const message: AssistantMessage = {role: 'assistant', content, provider, model}
  const calls = toolCallsOf(message)
  const last = content.at(-1)
  if (stop === 'max_tokens' && last?.type === 'tool_call') last.invalid = CUT_OFF
  if (calls.length > 0) makeIdsUnique(calls, messages)
  return {
    type: 'reply',
    message,
    stop: stop === 'end' && calls.length > 0 ? 'tool_use' : stop,
    ...(explanation && {explanation}),
  }
}
