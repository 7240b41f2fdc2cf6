import {createInterface} from 'node:readline'
import {Readable} from 'node:stream'
import {isJsonObject, tryParseJson} from '../../../core/json.js'
import {type Block, imagesIn, type Message, type ToolCall, toolCallsOf} from '../../../core/messages.js'
import type {ToolSpec} from '../../../core/tool.js'
import {type HttpOptions, httpRequest, readBody} from '../../../platform/http.js'
import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {Failure} from '../failures.js'
import {
  encodedOnce,
  historyEncoder,
  itemBytes,
  JSON_CONTENT,
  jsonBytes,
  requestBody,
  resultText,
  usageWithin,
} from './body.js'
import {replyEvent, toolCall} from './calls.js'
import {effortAmong, type Offer, THREE_EFFORTS, wantsThinking} from './effort.js'
import {endingOf} from './endings.js'
import {plainSchema} from './schemas.js'

const SHOW_TIMEOUT_MS = 10_000
const MAX_SHOW_BYTES = 16 * 1024 * 1024

interface Line {
  error?: string
  message?: {
    content?: string
    thinking?: string
    tool_calls?: {id?: string; function: {name: string; arguments: unknown}}[]
  }
  done?: boolean
  done_reason?: string
  prompt_eval_count?: number
  prompt_eval_cached_count?: number
  eval_count?: number
}

interface ModelFacts {
  contextWindow: number
  capabilities?: unknown
}

function post({key}: Endpoint, body: Buffer): HttpOptions {
  return {method: 'POST', headers: {...JSON_CONTENT, authorization: key && `Bearer ${key.value}`}, body}
}

/** Undefined when the server does not say; the request that follows will report why. */
async function showModel(endpoint: Endpoint, model: string): Promise<ModelFacts | undefined> {
  const options = {...post(endpoint, jsonBytes({model})), signal: AbortSignal.timeout(SHOW_TIMEOUT_MS)}
  const shown = await httpRequest(`${endpoint.baseUrl}/api/show`, options)
    .then(async ({body}) => tryParseJson(String(await readBody(body, MAX_SHOW_BYTES))))
    .catch(() => undefined)
  if (!isJsonObject(shown) || shown.error) return undefined
  const info = isJsonObject(shown.model_info) ? Object.entries(shown.model_info) : []
  const trained = Number(info.find(([name]) => /^[^.]+\.context_length$/.test(name))?.[1]) || Number.POSITIVE_INFINITY
  const inModelfile = Number(/^num_ctx\s+(\d+)/m.exec(String(shown.parameters))?.[1] ?? 0)
  const wanted = endpoint.contextWindow ?? Math.max(inModelfile, endpoint.row.contextWindow)
  return {contextWindow: Math.min(wanted, trained), capabilities: shown.capabilities}
}

function messageParams(message: Message, before?: Message): object[] {
  const blocks: readonly Block[] = message.content
  const said = (type: 'text' | 'thinking'): string =>
    blocks.flatMap((block) => (block.type === type ? [block.text] : [])).join('\n\n')
  if (message.role === 'assistant') {
    const tool_calls = toolCallsOf(message).map(({id, name, input}) => ({id, function: {name, arguments: input}}))
    const thinking = (message.provider === 'ollama' && said('thinking')) || undefined
    return [{role: 'assistant', content: said('text'), thinking, ...(tool_calls.length > 0 && {tool_calls})}]
  }
  const results = blocks.filter((block) => block.type === 'tool_result')
  const answers = results.map((result) => ({
    role: 'tool',
    content: resultText(result),
    tool_call_id: result.callId,
    tool_name: before && toolCallsOf(before).find(({id}) => id === result.callId)?.name,
  }))
  const images = [...results.flatMap(({content}) => content), ...blocks].flatMap((block) =>
    block.type === 'image' ? [block.data] : [],
  )
  if (images.length > 0) return [...answers, {role: 'user', content: said('text'), images}]
  return said('text') ? [...answers, {role: 'user', content: said('text')}] : answers
}

function toolParam({name, description, schema}: ToolSpec): object {
  return {type: 'function', function: {name, description, parameters: plainSchema(schema)}}
}

/** Of the local models only gpt-oss has levels of thought. The others have a switch. */
const offer = (model: string): Offer => ({efforts: model.includes('gpt-oss') ? THREE_EFFORTS : []})

export function ollamaWire(endpoint: Endpoint): Wire {
  const encodeHistory = historyEncoder(messageParams)
  const encodeTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(toolParam))
  const known = new Map<string, ModelFacts>()
  const factsOf = async (model: string): Promise<ModelFacts> => {
    const facts = known.get(model) ?? (await showModel(endpoint, model))
    if (facts) known.set(model, facts)
    return facts ?? {contextWindow: endpoint.contextWindow ?? endpoint.row.contextWindow}
  }
  return {
    offer,
    contextWindow: async (model) => (await factsOf(model)).contextWindow,
    async *stream(request, exchange) {
      const {model, system, tools, messages} = request
      const {contextWindow, capabilities} = await factsOf(model)
      // The server would drop the images without a word.
      if (
        Array.isArray(capabilities) &&
        !capabilities.includes('vision') &&
        messages.some((message) => imagesIn(message).length > 0)
      )
        throw new Failure('rejected', `${model} cannot read images.`, 'Choose another model.')
      const options = {num_ctx: contextWindow, num_predict: endpoint.maxOutputTokens}
      // Unless told not to truncate or shift, the server silently forgets what does not fit.
      const fields = {
        model,
        stream: true,
        truncate: false,
        shift: false,
        think: effortAmong(request.thinking, offer(model).efforts) ?? wantsThinking(request.thinking),
        options,
      }
      const opening = itemBytes(system ? [{role: 'system', content: system}] : [])
      const history = encodeHistory(messages)
      const body = requestBody(fields, {tools: [encodeTools(tools)], messages: [opening, ...history]})
      const {chunks} = await exchange.send(`${endpoint.baseUrl}/api/chat`, post(endpoint, body))

      const said = {thinking: '', text: ''}
      const calls: ToolCall[] = []
      for await (const text of createInterface({input: Readable.from(chunks)})) {
        const line: Line = JSON.parse(text.trim() || '{}')
        if (line.error) throw exchange.refusal(line)
        const words = {thinking: line.message?.thinking ?? '', text: line.message?.content ?? ''}
        for (const type of ['thinking', 'text'] as const) {
          said[type] += words[type]
          if (words[type]) yield {type, text: words[type]}
        }
        for (const {id, function: called} of line.message?.tool_calls ?? [])
          calls.push(toolCall(id, called.name, called.arguments))
        if (!line.done) continue
        exchange.usage = usageWithin(line.prompt_eval_count, line.eval_count, line.prompt_eval_cached_count)
        const blocks = (['thinking', 'text'] as const).map((type) => ({type, text: said[type]}))
        yield replyEvent('ollama', request, [...blocks, ...calls], endingOf(line.done_reason || 'stop'))
      }
    },
  }
}
