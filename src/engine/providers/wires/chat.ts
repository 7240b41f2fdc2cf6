import type * as Api from 'openai/resources/chat/completions/completions'
import {type JsonObject, valueAt} from '../../../core/json.js'
import type {ToolCall} from '../../../core/messages.js'
import type {Usage} from '../../../core/usage.js'
import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {usageWithin} from './body.js'
import {replyEvent, toolCall} from './calls.js'
import {chatEncoder} from './chat-request.js'
import {vendorOf} from './chat-vendors.js'
import {endingOf, overflowedReply, refused} from './endings.js'
import {withExtraField} from './extras.js'
import {postStreamed} from './openai-client.js'

/** A piece of a call, with all that vendors are known to leave out or add. */
interface CallDelta {
  index?: number | null
  id?: string | null
  function?: {name?: string | null; arguments?: unknown}
  extra_content?: unknown
}

interface Delta {
  content?: string | {type: string; text?: string; thinking?: {text?: string}[]}[] | null
  reasoning_content?: string | null
  reasoning?: string | null
  reasoning_details?: JsonObject[] | null
  refusal?: string | null
  tool_calls?: CallDelta[] | null
}

interface CallDraft {
  index: CallDelta['index']
  id: string
  name: string
  json: string
  extra_content?: unknown
}

function addCallDelta(drafts: CallDraft[], {index, id, function: called, extra_content}: CallDelta): void {
  const {name, arguments: piece} = called ?? {}
  // Mistral sends a missing id as the word.
  const newId = id === 'null' ? '' : (id ?? '')
  let draft = typeof index === 'number' ? drafts.findLast((one) => one.index === index) : drafts.at(-1)
  // Where calls have no index, or all have the same, a new one shows by its name with another id.
  const isAnother = name && draft?.name && (newId ? newId !== draft.id : typeof index !== 'number')
  if (!draft && !name && !piece && extra_content) draft = drafts.at(-1)
  if (!draft || isAnother) {
    draft = {index, id: '', name: '', json: ''}
    drafts.push(draft)
  }
  draft.id ||= newId
  draft.name ||= name ?? ''
  draft.json += typeof piece === 'object' && piece !== null ? JSON.stringify(piece) : (piece ?? '')
  draft.extra_content ??= extra_content
}

function callOf({id, name, json, extra_content}: CallDraft): ToolCall {
  return extra_content ? {...toolCall(id, name, json), native: {extra_content}} : toolCall(id, name, json)
}

function wordsIn({content, reasoning_content, reasoning, reasoning_details}: Delta): {thinking: string; text: string} {
  const detailed = reasoning_details?.map(({text, summary}) => text ?? summary ?? '').join('')
  if (!Array.isArray(content)) return {thinking: reasoning_content || reasoning || detailed || '', text: content ?? ''}
  const join = (parts: {text?: string}[]): string => parts.map(({text}) => text ?? '').join('')
  return {thinking: join(content.flatMap(({thinking}) => thinking ?? [])), text: join(content)}
}

function usageOf(usage: NonNullable<Api.ChatCompletionChunk['usage']>): Usage {
  const cached = usage.prompt_tokens_details?.cached_tokens || Number(valueAt(usage, 'prompt_cache_hit_tokens') ?? 0)
  // Where thoughts are not counted as completion, they still are in the total.
  const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - (usage.prompt_tokens ?? 0))
  const written = Number(valueAt(usage, 'prompt_tokens_details.cache_write_tokens') ?? 0)
  return usageWithin(usage.prompt_tokens, output, cached, written)
}

/** Text comes in pieces, with its signature last, and must go back as one detail. Encrypted details come whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const field = piece.type === 'reasoning.summary' ? 'summary' : 'text'
  const last = details.at(-1)
  const goesOn = last && last.type === piece.type && last.index === piece.index && !last.signature
  if (!goesOn || piece.type === 'reasoning.encrypted') details.push({...piece})
  else {
    const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '')
    Object.assign(last, Object.fromEntries(given), {[field]: `${last[field] ?? ''}${piece[field] ?? ''}`})
  }
}

/** The SDK throws for a chunk's `error`. OpenRouter also puts one in the choice, and vLLM sends one bare. */
function errorIn(chunk: Api.ChatCompletionChunk): unknown {
  const error = valueAt(chunk.choices?.[0], 'error')
  if (error) return {error}
  return !chunk.choices && typeof valueAt(chunk, 'message') === 'string' ? chunk : undefined
}

export function chatWire(endpoint: Endpoint): Wire {
  const encode = chatEncoder(endpoint)
  const vendor = vendorOf(endpoint.row.name)
  return {
    offer: () => vendor,
    stream: withExtraField(vendor.extra?.name, async function* (request, exchange, withExtra) {
      const body = encode(request, withExtra)
      const chunks = await postStreamed<Api.ChatCompletionChunk>(endpoint, exchange, '/chat/completions', body)
      const said = {thinking: '', text: ''}
      const drafts: CallDraft[] = []
      const details: JsonObject[] = []
      let reason: string | undefined
      let refusal = ''
      for await (const chunk of chunks) {
        const {choices, usage} = chunk
        if (usage) exchange.usage = usageOf(usage)
        const error = errorIn(chunk)
        if (error) throw exchange.refusal(error)
        const delta = (choices?.[0]?.delta ?? {}) as Delta
        // DashScope has sent "not yet" as the word.
        reason = choices?.[0]?.finish_reason?.replace(/^null$/, '') || reason
        refusal += delta.refusal ?? ''
        for (const piece of delta.tool_calls ?? []) {
          addCallDelta(drafts, piece)
          yield {type: 'tool_input', length: String(piece.function?.arguments ?? '').length}
        }
        for (const piece of delta.reasoning_details ?? []) addDetail(details, piece)
        const words = wordsIn(delta)
        for (const type of ['thinking', 'text'] as const) {
          said[type] += words[type]
          if (words[type]) yield {type, text: words[type]}
        }
      }
      if (reason === undefined) return
      const ending = refusal ? refused(refusal) : endingOf(reason)
      // Some servers cut the prompt to their window, which leaves no room for a single token.
      if (ending.stop === 'max_tokens' && exchange.usage?.output === 0 && !said.text && !said.thinking && !drafts[0])
        throw overflowedReply()
      const native = details.length > 0 ? {native: {reasoning_details: details}} : {}
      const blocks = [
        {type: 'thinking', text: said.thinking, ...native},
        {type: 'text', text: said.text},
      ] as const
      yield replyEvent(endpoint.row.name, request, [...blocks, ...drafts.map(callOf)], ending)
    }),
  }
}
