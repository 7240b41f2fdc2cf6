import type * as Api from 'openai/resources/chat/completions/completions'
import {
  type AssistantMessage,
  type Content,
  type Message,
  toolCallsOf,
  type UserMessage,
} from '../../../core/messages.js'
import type {ModelRequest} from '../../../core/provider.js'
import type {ToolSpec} from '../../../core/tool.js'
import type {Endpoint} from '../endpoint.js'
import {dataUrl, encodedOnce, historyEncoder, itemBytes, NO_CONTENT, requestBody, resultText} from './body.js'
import {wireId, wireName} from './calls.js'
import {type Vendor, vendorOf} from './chat-vendors.js'
import {effortAmong} from './effort.js'

/** Plain text where that will do, as some servers take no list of parts. */
function userContent(blocks: Content[]): Api.ChatCompletionUserMessageParam['content'] {
  if (blocks.every((block) => block.type === 'text')) return blocks.map(({text}) => text).join('\n\n')
  return blocks.map((block) =>
    block.type === 'text' ? {type: 'text', text: block.text} : {type: 'image_url', image_url: {url: dataUrl(block)}},
  )
}

function userParams({content}: UserMessage, vendor: Vendor): Api.ChatCompletionMessageParam[] {
  const params: Api.ChatCompletionMessageParam[] = content
    .filter((block) => block.type === 'tool_result')
    .map((result) => ({role: 'tool', tool_call_id: wireId(result.callId, vendor.callId), content: resultText(result)}))
  // A tool message holds only text, so its images follow as the user's.
  const rest = content.flatMap((block): Content[] =>
    block.type === 'tool_result' ? block.content.filter(({type}) => type === 'image') : [block],
  )
  if (rest.length === 0) return params
  if (params.length > 0 && vendor.refusesUserAfterTool) params.push({role: 'assistant', content: 'Noted.'})
  return [...params, {role: 'user', content: userContent(rest)}]
}

function assistantParam(message: AssistantMessage, vendor: Vendor, isOwn: boolean): Api.ChatCompletionMessageParam {
  const said = (type: 'text' | 'thinking'): string =>
    message.content.flatMap((block) => (block.type === type ? [block.text] : [])).join('\n')
  const calls = toolCallsOf(message).map(({id, name, input, native}, at) => ({
    id: wireId(id, vendor.callId),
    type: 'function' as const,
    function: {name: wireName(name), arguments: JSON.stringify(input)},
    // Of several calls, only the first is signed.
    extra_content: (isOwn ? native?.extra_content : undefined) ?? (isOwn && at > 0 ? undefined : vendor.unsignedCall),
  }))
  const thought = isOwn ? message.content.find((block) => block.type === 'thinking') : undefined
  const details = thought?.native?.reasoning_details
  const reasoning = isOwn && vendor.reasoningBack && !details ? said('thinking') : ''
  return {
    role: 'assistant',
    content: said('text') || (calls.length > 0 ? null : NO_CONTENT),
    ...(calls.length > 0 && {tool_calls: calls}),
    ...((reasoning || vendor.reasoningBack === 'always') && {reasoning_content: reasoning}),
    ...(details ? {reasoning_details: details} : {}),
  }
}

export function chatEncoder({row, maxOutputTokens}: Endpoint): (request: ModelRequest, withExtra: boolean) => Buffer {
  const vendor = vendorOf(row.name)
  const encodeHistory = historyEncoder((message: Message) =>
    message.role === 'user'
      ? userParams(message, vendor)
      : [assistantParam(message, vendor, message.provider === row.name)],
  )
  const toolParam = ({name, description, schema}: ToolSpec): Api.ChatCompletionTool => ({
    type: 'function',
    function: {name, description, parameters: vendor.schema(schema)},
  })
  const encodeTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(toolParam))
  return (request, withExtra) => {
    const {model, system, tools, messages, thinking} = request
    const fields: Omit<Api.ChatCompletionCreateParamsStreaming, 'messages'> = {
      model,
      stream: true,
      stream_options: vendor.refusesStreamOptions ? undefined : {include_usage: true},
      ...(withExtra && vendor.extra && {[vendor.extra.name]: vendor.extra.value(request)}),
      ...(maxOutputTokens && {max_tokens: maxOutputTokens}),
      ...vendor.thinkingFields(thinking, effortAmong(thinking, vendor.efforts)),
    }
    const opening = itemBytes(system ? [{role: 'system', content: system}] : [])
    return requestBody(fields, {
      tools: [encodeTools(tools)],
      messages: [opening, ...encodeHistory(messages)],
    })
  }
}
