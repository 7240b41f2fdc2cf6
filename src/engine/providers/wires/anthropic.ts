import type {Anthropic} from '@anthropic-ai/sdk'
import {BaseAnthropic} from '@anthropic-ai/sdk/client'
import type {AssistantMessage} from '../../../core/messages.js'
import type {Usage} from '../../../core/usage.js'
import {anthropicHeaders, customHeadersIn, type Endpoint} from '../endpoint.js'
import type {Exchange, Wire} from '../exchange.js'
import {brokenReply} from '../failures.js'
import {claudeTraits} from '../models.js'
import {anthropicEncoder} from './anthropic-request.js'
import {JSON_CONTENT} from './body.js'
import {replyEvent, toolCall} from './calls.js'
import {endingOf} from './endings.js'
import {withExtraField} from './extras.js'

type Counts = Partial<Anthropic.Usage>

/** A block as it arrives: `body` gathers its text or its JSON. */
interface Draft {
  start: Anthropic.ContentBlock
  body: string
  signature: string
}

function usageOf(counts: Counts): Usage {
  const cacheWrite1h = counts.cache_creation?.ephemeral_1h_input_tokens ?? 0
  const written = counts.cache_creation_input_tokens
  return {
    input: counts.input_tokens ?? 0,
    output: counts.output_tokens ?? 0,
    cacheRead: counts.cache_read_input_tokens ?? 0,
    cacheWrite5m: written
      ? Math.max(0, written - cacheWrite1h)
      : (counts.cache_creation?.ephemeral_5m_input_tokens ?? 0),
    cacheWrite1h,
  }
}

function blocksOf({start, body, signature}: Draft): AssistantMessage['content'] {
  if (start.type === 'text') return [{type: 'text', text: body}]
  if (start.type === 'thinking')
    return [{type: 'thinking', text: body, native: {signature: signature || start.signature || ''}}]
  if (start.type === 'redacted_thinking') return [{type: 'thinking', text: '', native: {data: start.data}}]
  return start.type === 'tool_use' ? [toolCall(start.id, start.name, body || start.input)] : []
}

function clientFor(endpoint: Endpoint, exchange: Exchange): BaseAnthropic {
  const {baseUrl, key} = endpoint
  // The SDK would send the process's ANTHROPIC_CUSTOM_HEADERS to any server. A null takes a header away.
  const withheld = Object.fromEntries(Object.keys(customHeadersIn(process.env)).map((name) => [name, null]))
  return new BaseAnthropic({
    baseURL: baseUrl,
    // Given no key, the SDK would look for one on disk.
    apiKey: key?.value ?? 'none',
    defaultHeaders: {...withheld, authorization: key ? `Bearer ${key.value}` : null, ...anthropicHeaders(endpoint)},
    fetch: exchange.fetch,
    maxRetries: 0,
    streamIdleTimeout: null,
    openTelemetry: false,
    logLevel: 'off',
  })
}

export function anthropicWire(endpoint: Endpoint): Wire {
  const encode = anthropicEncoder(endpoint)
  return {
    offer: (model) => ({efforts: claudeTraits(model).efforts, takesBudget: claudeTraits(model).budget}),
    stream: withExtraField('eager_input_streaming', async function* (request, exchange, isEager) {
      const events = await clientFor(endpoint, exchange).post<AsyncIterable<Anthropic.RawMessageStreamEvent>>(
        '/v1/messages',
        {body: encode(request, isEager), headers: JSON_CONTENT, stream: true},
      )
      const drafts = new Map<number, Draft>()
      const counts: Counts = {}
      let reason = 'end_turn'
      let explanation: string | undefined
      const count = (reported: object = {}): void => {
        Object.assign(counts, Object.fromEntries(Object.entries(reported ?? {}).filter(([, value]) => value !== null)))
        exchange.usage = usageOf(counts)
      }
      for await (const event of events) {
        if (event.type === 'message_start') count(event.message.usage)
        else if (event.type === 'message_delta') {
          count(event.usage)
          reason = event.delta.stop_reason ?? reason
          explanation = event.delta.stop_details?.explanation ?? event.delta.stop_details?.category ?? explanation
        } else if (event.type === 'content_block_start') {
          const start = event.content_block
          const body = (start.type === 'text' && start.text) || ''
          drafts.set(event.index, {start, body, signature: ''})
          yield {type: 'text', text: body}
        } else if (event.type === 'content_block_delta') {
          const {delta} = event
          const draft = drafts.get(event.index)
          if (!draft) throw brokenReply('could not be read')
          if (delta.type === 'signature_delta') draft.signature += delta.signature
          else if (delta.type === 'input_json_delta') {
            draft.body += delta.partial_json
            yield {type: 'tool_input', length: delta.partial_json.length}
          } else if (delta.type === 'text_delta' || delta.type === 'thinking_delta') {
            const text = delta.type === 'text_delta' ? delta.text : delta.thinking
            draft.body += text
            yield {type: delta.type === 'text_delta' ? 'text' : 'thinking', text}
          }
        } else if (event.type === 'message_stop')
          yield replyEvent(
            endpoint.row.name,
            request,
            [...drafts.values()].flatMap(blocksOf),
            endingOf(reason, explanation),
          )
      }
    }),
  }
}
