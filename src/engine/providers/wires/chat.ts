import type * as Api from 'openai/resources/chat/completions/completions'
import {valueAt} from '../../../core/json.js'
import type {ToolCall} from '../../../core/messages.js'
import type {StopReason} from '../../../core/provider.js'
import type {Usage} from '../../../core/usage.js'
import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {brokenReply} from '../failures.js'
import {usageWithin} from './body.js'
import {replyEvent, toolCall} from './calls.js'
import {chatEncoder} from './chat-request.js'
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

function wordsIn({content, reasoning_content, reasoning}: Delta): {thinking: string; text: string} {
  if (!Array.isArray(content)) return {thinking: reasoning_content ?? reasoning ?? '', text: content ?? ''}
  const join = (parts: {text?: string}[]): string => parts.map(({text}) => text ?? '').join('')
  return {thinking: join(content.flatMap(({thinking}) => thinking ?? [])), text: join(content)}
}

function usageOf(usage: NonNullable<Api.ChatCompletionChunk['usage']>): Usage {
  const cached = usage.prompt_tokens_details?.cached_tokens || Number(valueAt(usage, 'prompt_cache_hit_tokens') ?? 0)
  // Where thoughts are not counted as completion, they still are in the total.
  const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - (usage.prompt_tokens ?? 0))
  return usageWithin(usage.prompt_tokens, output, cached)
}

function stopOf(reason: string): StopReason {
  if (/error|insufficient_system_resource|malformed/i.test(reason)) throw brokenReply(`ended with "${reason}"`)
  if (reason.startsWith('content_filter')) return 'refusal'
  return reason.endsWith('length') ? 'max_tokens' : 'end'
}

export function chatWire(endpoint: Endpoint): Wire {
  const encode = chatEncoder(endpoint)
  return {
    async *stream(request, exchange) {
      const chunks = await postStreamed<Api.ChatCompletionChunk>(
        endpoint,
        exchange,
        '/chat/completions',
        encode(request),
      )
      const said = {thinking: '', text: ''}
      const drafts: CallDraft[] = []
      let reason: string | undefined
      let hasRefused = false
      for await (const {choices, usage} of chunks) {
        if (usage) exchange.usage = usageOf(usage)
        const delta = (choices?.[0]?.delta ?? {}) as Delta
        reason = choices?.[0]?.finish_reason || reason
        hasRefused ||= Boolean(delta.refusal)
        for (const piece of delta.tool_calls ?? []) addCallDelta(drafts, piece)
        const words = wordsIn(delta)
        for (const type of ['thinking', 'text'] as const) {
          said[type] += words[type]
          if (words[type]) yield {type, text: words[type]}
        }
      }
      if (reason === undefined) return
      const blocks = (['thinking', 'text'] as const).map((type) => ({type, text: said[type]}))
      yield replyEvent(
        endpoint.row.name,
        request,
        [...blocks, ...drafts.map(callOf)],
        hasRefused ? 'refusal' : stopOf(reason),
      )
    },
  }
}
