import type {Anthropic} from '@anthropic-ai/sdk'
import {isSwitchOn} from '../../../core/host.js'
import type {Block, Content, Message} from '../../../core/messages.js'
import type {ModelRequest, Thinking} from '../../../core/provider.js'
import type {ToolSpec} from '../../../core/tool.js'
import type {Endpoint} from '../endpoint.js'
import {claudeTraits} from '../models.js'
import {encodedOnce, historyEncoder, itemBytes, mediaTypeOf, NO_CONTENT, requestBody} from './body.js'
import {wireId, wireName} from './calls.js'
import {effortAmong, wantsThinking} from './effort.js'
import {objectSchema} from './schemas.js'

const CACHED = {cache_control: {type: 'ephemeral'}} as const
const LEVEL_BUDGETS = {off: 0, on: 8000, hard: 16_000, ultra: 32_000}
const SMALLEST_BUDGET = 1024
const ANSWER_TOKENS = 32_000
/** Names of arguments that may hold a whole file. */
const LONG_ARGUMENT = /content|new_|edits|patch|diff|code|command|script|body|text|data|^(plan|input|files)$/i

type ThinkingFields = Pick<Anthropic.MessageCreateParams, 'max_tokens' | 'thinking' | 'output_config'>

/** Each generation of models takes its own form, and answers 400 to the others. */
export function thinkingFields(model: string, asked: Thinking, maxOutputTokens?: number): ThinkingFields {
  const {adaptive, budget, byDefault, efforts, maxOutput} = claudeTraits(model)
  const wanted = wantsThinking(asked)
  const withEffort = (thinking: Thinking): Pick<ThinkingFields, 'output_config'> => {
    const effort = effortAmong(thinking, efforts)
    return effort ? {output_config: {effort}} : {}
  }
  if (wanted && budget && (!adaptive || asked.budgetTokens)) {
    const tokens = Math.max(SMALLEST_BUDGET, asked.budgetTokens ?? LEVEL_BUDGETS[asked.level ?? 'on'])
    const max_tokens = Math.max(2 * SMALLEST_BUDGET, maxOutputTokens ?? Math.min(maxOutput, tokens + ANSWER_TOKENS))
    const budget_tokens = Math.min(tokens, Math.max(SMALLEST_BUDGET, Math.floor(max_tokens * 0.8)))
    return {max_tokens, thinking: {type: 'enabled', budget_tokens}, ...withEffort({effort: asked.effort})}
  }
  const max_tokens = maxOutputTokens ?? (adaptive ? 2 * ANSWER_TOKENS : ANSWER_TOKENS)
  if (!wanted && byDefault === 'off') return {max_tokens, ...withEffort({effort: asked.effort})}
  const isDeep = asked.effort === 'xhigh' || asked.effort === 'max'
  if (wanted === false && byDefault !== 'always' && !isDeep) {
    const type = byDefault === 'until_disabled' ? 'disabled' : 'between_tools'
    return {max_tokens, thinking: {type}, ...withEffort({effort: asked.effort})}
  }
  // Remarks between tool calls arrive as thinking, so without the summaries a model seems silent.
  return {max_tokens, thinking: {type: 'adaptive', display: 'summarized'}, ...withEffort(asked)}
}

function contentParams(block: Content): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  if (block.type === 'text') return block.text.trim() === '' ? [] : [{type: 'text', text: block.text}]
  const media_type = mediaTypeOf(block) as Anthropic.Base64ImageSource['media_type']
  return [{type: 'image', source: {type: 'base64', media_type, data: block.data}}]
}

function orNoContent<Param extends {type: string}>(params: Param[]): (Param | Anthropic.TextBlockParam)[] {
  return params.some(({type}) => !type.endsWith('thinking')) ? params : [...params, {type: 'text', text: NO_CONTENT}]
}

function blockParams(block: Block, isOwn: boolean): Anthropic.ContentBlockParam[] {
  switch (block.type) {
    case 'thinking': {
      const native = isOwn ? block.native : undefined
      if (typeof native?.data === 'string') return [{type: 'redacted_thinking', data: native.data}]
      return native ? [{type: 'thinking', thinking: block.text, signature: String(native.signature)}] : []
    }
    case 'tool_call':
      return [{type: 'tool_use', id: wireId(block.id, /^[\w-]+$/), name: wireName(block.name), input: block.input}]
    case 'tool_result': {
      const tool_use_id = wireId(block.callId, /^[\w-]+$/)
      const content = orNoContent(block.content.flatMap(contentParams))
      // A result that is marked as an error may hold only text.
      if (block.isError && content.some(({type}) => type === 'image'))
        return [
          {type: 'tool_result', tool_use_id, content: [{type: 'text', text: 'Error: the call failed.'}, ...content]},
        ]
      return [{type: 'tool_result', tool_use_id, content, is_error: block.isError || undefined}]
    }
    default:
      return contentParams(block)
  }
}

function messageParam(message: Message, provider: string, isBreakpoint = false): Anthropic.MessageParam {
  const isOwn = message.role === 'assistant' && message.provider === provider
  const content = orNoContent(message.content.flatMap((block) => blockParams(block, isOwn)))
  if (isBreakpoint) Object.assign(content.at(-1) ?? {}, CACHED)
  return {role: message.role, content}
}

function toolParam({name, description, schema}: ToolSpec): Anthropic.Tool {
  return {name, description, input_schema: objectSchema(schema)}
}

/** Otherwise the server holds an argument back until it is whole, and a long one looks like silence. */
function eagerToolParam(tool: ToolSpec): Anthropic.Tool {
  const isLong = Object.keys(tool.schema.properties ?? {}).some((name) => LONG_ARGUMENT.test(name))
  return {...toolParam(tool), eager_input_streaming: isLong || undefined}
}

export function anthropicEncoder({
  row,
  env,
  maxOutputTokens,
}: Endpoint): (request: ModelRequest, isEager: boolean) => Buffer {
  const caches = isSwitchOn(env.CC_PROMPT_CACHE, true)
  const encodeHistory = historyEncoder((message: Message) => [messageParam(message, row.name)])
  const encodeTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(toolParam))
  const encodeEagerTools = encodedOnce((tools: readonly ToolSpec[]) => tools.map(eagerToolParam))
  return ({model, system, tools, messages, thinking}, isEager) => {
    const fields: Omit<Anthropic.MessageCreateParamsStreaming, 'messages'> = {
      model,
      stream: true,
      ...thinkingFields(model, thinking, maxOutputTokens),
      system: system.trim() === '' ? undefined : [{type: 'text', text: system, ...(caches && CACHED)}],
    }
    // The last request's breakpoint is marked again, as one looks back only 20 blocks and a round may hold more.
    const recent = messages
      .slice(-3)
      .map((message) => messageParam(message, row.name, caches && message.role === 'user'))
    const history = [...encodeHistory(messages.slice(0, -3)), itemBytes(recent)]
    return requestBody(fields, {tools: [(isEager ? encodeEagerTools : encodeTools)(tools)], messages: history})
  }
}
