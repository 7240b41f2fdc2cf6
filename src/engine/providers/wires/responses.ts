import type * as Api from 'openai/resources/responses/responses'
import {valueAt} from '../../../core/json.js'
import type {AssistantMessage, Content, Message, UserMessage} from '../../../core/messages.js'
import {EFFORTS, type ModelRequest} from '../../../core/provider.js'
import type {ToolSpec} from '../../../core/tool.js'
import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {plainModelId} from '../models.js'
import {dataUrl, encodedOnce, historyEncoder, requestBody, resultText, usageWithin} from './body.js'
import {replyEvent, toolCall, wireId, wireName} from './calls.js'
import {effortAmong, type Offer, wantsThinking} from './effort.js'
import {type Ending, endingOf, refused} from './endings.js'
import {withExtraField} from './extras.js'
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

function assistantItems({content}: AssistantMessage, isOwn: boolean): Api.ResponseInputItem[] {
  // An item's id ties it to the reasoning before it, so ids go back only while that does.
  const isLinked = isOwn && content.some((block) => block.type === 'thinking' && block.native?.type === 'reasoning')
  const lastSaid = content.findLastIndex((block) => block.type !== 'thinking')
  return content.slice(0, lastSaid + 1).flatMap((block): Api.ResponseInputItem[] => {
    const native = isOwn ? block.native : undefined
    const id = (isLinked ? native?.id : undefined) as string
    if (block.type === 'thinking')
      return native?.type === 'reasoning' ? [native as unknown as Api.ResponseReasoningItem] : []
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

const offer = (model: string): Offer =>
  /^(chat)?gpt-[34]/.test(plainModelId(model)) ? {efforts: [], cannotThink: true} : {efforts: EFFORTS}

function fieldsOf({model, system, thinking}: ModelRequest, endpoint: Endpoint): Api.ResponseCreateParamsStreaming {
  const {efforts, cannotThink} = offer(model)
  const effort = effortAmong(thinking, efforts)
  return {
    model,
    stream: true,
    store: false,
    instructions: system || undefined,
    include: cannotThink ? undefined : ['reasoning.encrypted_content'],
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

function responseEnding({status, incomplete_details}: Api.Response, items: Api.ResponseOutputItem[]): Ending {
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []))
  const refusal = parts.find((part) => part.type === 'refusal')
  if (refusal) return refused(refusal.refusal)
  return endingOf(
    incomplete_details?.reason ?? (status === 'incomplete' ? 'max_output_tokens' : (status ?? 'completed')),
  )
}

/** Azure seals its reasoning only in the last event, and some servers list an item nowhere else. */
function wholeItems(done: Api.ResponseOutputItem[], listed: Api.ResponseOutputItem[]): Api.ResponseOutputItem[] {
  const thoughts = [...done, ...listed].filter((item) => item.type === 'reasoning')
  return (listed.length > done.length ? listed : done).map((item) =>
    item.type === 'reasoning' && !item.encrypted_content
      ? (thoughts.find(({id, encrypted_content}) => id === item.id && encrypted_content) ?? item)
      : item,
  )
}

export function responsesWire(endpoint: Endpoint): Wire {
  const encodeHistory = historyEncoder((message: Message) =>
    message.role === 'user' ? userItems(message) : assistantItems(message, message.provider === endpoint.row.name),
  )
  const encodeTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(toolParam))
  return {
    offer,
    stream: withExtraField('prompt_cache_key', async function* (request, exchange, withKey) {
      const lists = {tools: [encodeTools(request.tools)], input: encodeHistory(request.messages)}
      const prompt_cache_key = withKey ? request.sessionId : undefined
      const body = requestBody({...fieldsOf(request, endpoint), prompt_cache_key}, lists)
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
          case 'response.function_call_arguments.delta':
            yield {type: 'tool_input', length: event.delta.length}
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
            if (event.type === 'response.failed' || error) throw exchange.refusal({error})
            const items = wholeItems(done, output ?? [])
            const status = event.type === 'response.incomplete' ? 'incomplete' : event.response.status
            const ending = responseEnding({...event.response, status}, items)
            yield replyEvent(endpoint.row.name, request, items.flatMap(blocksOf), ending)
          }
        }
      }
    }),
  }
}
