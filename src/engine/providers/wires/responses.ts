import type * as Api from 'openai/resources/responses/responses'
import {valueAt} from '../../../core/json.js'
import type {AssistantMessage, Content, Message, UserMessage} from '../../../core/messages.js'
import type {ModelRequest, StopReason} from '../../../core/provider.js'
import type {ToolSpec} from '../../../core/tool.js'
import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {dataUrl, encodedOnce, historyEncoder, requestBody, resultText, usageWithin} from './body.js'
import {replyEvent, toolCall, wireId, wireName} from './calls.js'
import {effortAmong, wantsThinking} from './effort.js'
import {postStreamed} from './openai-client.js'
import {objectSchema} from './schemas.js'

function inputPart(block: Content): Api.ResponseInputText | Api.ResponseInputImage {
  if (block.type === 'text') return {type: 'input_text', text: block.text}
  return {type: 'input_image', image_url: dataUrl(block), detail: 'auto'}
}

function userItems({content}: UserMessage): Api.ResponseInputItem[] {
  const items: Api.ResponseInputItem[] = []
  for (const result of content.filter((block) => block.type === 'tool_result')) {
    const images = result.content.filter((block) => block.type === 'image').map(inputPart)
    const text = resultText(result)
    const output = images.length > 0 ? [inputPart({type: 'text', text}), ...images] : text
    items.push({type: 'function_call_output', call_id: wireId(result.callId), output})
  }
  const parts = content.filter((block) => block.type !== 'tool_result').map(inputPart)
  return parts.length > 0 ? [...items, {type: 'message', role: 'user', content: parts}] : items
}

function assistantItems({content, provider}: AssistantMessage): Api.ResponseInputItem[] {
  // An item's id ties it to the reasoning before it, so ids go back only while that does.
  const isLinked = provider === 'openai' && content.some((block) => block.type === 'thinking' && block.native)
  const lastSaid = content.findLastIndex((block) => block.type !== 'thinking')
  return content.slice(0, lastSaid + 1).flatMap((block): Api.ResponseInputItem[] => {
    const native = provider === 'openai' ? block.native : undefined
    const id = (isLinked ? native?.id : undefined) as string
    if (block.type === 'thinking') return native ? [native as unknown as Api.ResponseReasoningItem] : []
    if (block.type === 'tool_call') {
      const {name, input} = block
      return [
        {type: 'function_call', id, call_id: wireId(block.id), name: wireName(name), arguments: JSON.stringify(input)},
      ]
    }
    const phase = native?.phase as Api.ResponseOutputMessage['phase']
    const text: Api.ResponseOutputText = {type: 'output_text', text: block.text, annotations: []}
    return [{type: 'message', id, role: 'assistant', status: 'completed', phase, content: [text]}]
  })
}

function toolParam({name, description, schema}: ToolSpec): Api.FunctionTool {
  return {type: 'function', name, description, parameters: objectSchema(schema), strict: false}
}

function fieldsOf({model, system, thinking}: ModelRequest, endpoint: Endpoint): Api.ResponseCreateParamsStreaming {
  const reasons = !/^(chat)?gpt-[34]/.test(model)
  const effort = reasons && effortAmong(thinking, ['low', 'medium', 'high', 'xhigh', 'max'])
  return {
    model,
    stream: true,
    store: false,
    instructions: system || undefined,
    include: reasons ? ['reasoning.encrypted_content'] : undefined,
    reasoning: effort ? {effort, summary: wantsThinking(thinking) ? 'auto' : undefined} : undefined,
    max_output_tokens: endpoint.maxOutputTokens,
  }
}

function blocksOf(item: Api.ResponseOutputItem): AssistantMessage['content'] {
  if (item.type === 'function_call')
    return [{...toolCall(item.call_id, item.name, item.arguments), native: {id: item.id}}]
  if (item.type === 'message') {
    const text = item.content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('')
    return text ? [{type: 'text', text, native: {id: item.id, phase: item.phase}}] : []
  }
  if (item.type !== 'reasoning') return []
  const text = [...(item.summary ?? []), ...(item.content ?? [])].map((part) => part.text).join('\n\n')
  // With nothing stored on the server, an item that holds only its id could not be looked up.
  const stands = item.encrypted_content || item.content?.length
  return [{type: 'thinking', text, native: stands ? {...item, status: undefined} : undefined}]
}

function stopOf(response: Api.Response, items: Api.ResponseOutputItem[]): StopReason {
  const isRefusal = items.some((item) => item.type === 'message' && item.content.some(({type}) => type === 'refusal'))
  if (isRefusal || response.incomplete_details?.reason === 'content_filter') return 'refusal'
  return response.incomplete_details || response.status === 'incomplete' ? 'max_tokens' : 'end'
}

export function responsesWire(endpoint: Endpoint): Wire {
  const encodeHistory = historyEncoder((message: Message) =>
    message.role === 'user' ? userItems(message) : assistantItems(message),
  )
  const encodeTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(toolParam))
  return {
    async *stream(request, exchange) {
      const lists = {tools: [encodeTools(request.tools)], input: encodeHistory(request.messages)}
      const body = requestBody(fieldsOf(request, endpoint), lists)
      const done: Api.ResponseOutputItem[] = []
      for await (const event of await postStreamed<Api.ResponseStreamEvent>(endpoint, exchange, '/responses', body)) {
        switch (event.type) {
          case 'response.output_text.delta':
            yield {type: 'text', text: event.delta}
            break
          case 'response.reasoning_summary_text.delta':
          case 'response.reasoning_text.delta':
            yield {type: 'thinking', text: event.delta}
            break
          case 'response.output_item.done':
            done.push(event.item)
            break
          case 'error':
            throw exchange.refusal(event)
          case 'response.completed':
          case 'response.incomplete':
          case 'response.failed': {
            const {usage, error, output} = event.response
            const written = Number(valueAt(usage, 'input_tokens_details.cache_write_tokens') ?? 0)
            const cached = usage?.input_tokens_details?.cached_tokens
            if (usage) exchange.usage = usageWithin(usage.input_tokens, usage.output_tokens, cached, written)
            if (event.type === 'response.failed') throw exchange.refusal({error})
            const items = done.length > 0 ? done : (output ?? [])
            const stop = stopOf(
              event.type === 'response.completed' ? event.response : {...event.response, status: 'incomplete'},
              items,
            )
            yield replyEvent('openai', request, items.flatMap(blocksOf), stop)
          }
        }
      }
    },
  }
}
