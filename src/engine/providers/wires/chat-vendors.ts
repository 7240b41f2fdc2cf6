import type {JsonObject} from '../../../core/json.js'
import type {ModelRequest, Thinking} from '../../../core/provider.js'
import {type Offer, THREE_EFFORTS, wantsThinking} from './effort.js'
import {objectSchema, plainSchema} from './schemas.js'

/** How one vendor's Chat Completions differs from the others'. */
export interface Vendor extends Offer {
  /** `effort` is the nearest among `efforts`. */
  thinkingFields(thinking: Thinking, effort: string | undefined): JsonObject
  /** A field that only helps, which a server may refuse. */
  extra?: {name: string; value(request: ModelRequest): unknown}
  schema(schema: JsonObject): JsonObject
  /** Which assistant messages carry `reasoning_content` back: every one, or those that came with it. */
  reasoningBack?: 'always' | 'own'
  /** The form that the ids of calls must have. */
  callId?: RegExp
  /** Goes with a call that has no signature of the vendor's own. */
  unsignedCall?: JsonObject
  refusesStreamOptions?: boolean
  refusesUserAfterTool?: boolean
}

function switched(thinking: Thinking, effort: string | undefined): JsonObject {
  const wanted = wantsThinking(thinking)
  if (wanted === false) return {thinking: {type: 'disabled'}}
  return {thinking: wanted && {type: 'enabled'}, reasoning_effort: effort}
}

const COMPATIBLE: Vendor = {
  efforts: THREE_EFFORTS,
  thinkingFields: (_thinking, effort) => ({reasoning_effort: effort}),
  schema: objectSchema,
  reasoningBack: 'own',
}

const DIFFERENCES: Readonly<Record<string, Partial<Vendor>>> = {
  deepseek: {
    efforts: ['low', 'high', 'max'],
    thinkingFields: switched,
    reasoningBack: 'always',
  },
  dashscope: {
    efforts: [],
    takesBudget: true,
    thinkingFields: (thinking) => ({enable_thinking: wantsThinking(thinking), thinking_budget: thinking.budgetTokens}),
  },
  mistral: {
    efforts: ['high'],
    thinkingFields: (thinking) => ({
      reasoning_effort: (wantsThinking(thinking) ?? thinking.effort) ? 'high' : undefined,
    }),
    reasoningBack: undefined,
    callId: /^[a-zA-Z0-9]{9}$/,
    refusesStreamOptions: true,
    refusesUserAfterTool: true,
  },
  gemini: {
    schema: plainSchema,
    reasoningBack: undefined,
    unsignedCall: {google: {thought_signature: 'skip_thought_signature_validator'}},
  },
  // Left to itself, it ends a reply at 4,096 tokens.
  volcengine: {thinkingFields: switched, extra: {name: 'max_tokens', value: () => 32_000}},
  openai: {extra: {name: 'prompt_cache_key', value: ({sessionId}) => sessionId}},
  openrouter: {
    // Claude caches nothing unless it is asked to, and every request would pay for the whole history.
    extra: {name: 'cache_control', value: ({model}) => (/claude/i.test(model) ? {type: 'ephemeral'} : undefined)},
    takesBudget: true,
    // It takes a budget or an effort, not both.
    thinkingFields: ({budgetTokens}, effort) => ({
      reasoning: budgetTokens ? {max_tokens: budgetTokens} : effort && {effort},
    }),
  },
}

export function vendorOf(provider: string): Vendor {
  return {...COMPATIBLE, ...DIFFERENCES[provider]}
}
