import type {JsonObject} from '../../../core/json.js'
import type {Thinking} from '../../../core/provider.js'
import {effortAmong, wantsThinking} from './effort.js'
import {objectSchema, plainSchema} from './schemas.js'

/** How one vendor's Chat Completions differs from the others'. */
export interface Vendor {
  thinkingFields(thinking: Thinking): JsonObject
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

const THREE_EFFORTS = ['low', 'medium', 'high'] as const

function switched(thinking: Thinking, effort: string | undefined): JsonObject {
  const wanted = wantsThinking(thinking)
  if (wanted === false) return {thinking: {type: 'disabled'}}
  return {thinking: wanted && {type: 'enabled'}, reasoning_effort: effort}
}

const COMPATIBLE: Vendor = {
  thinkingFields: (thinking) => ({reasoning_effort: effortAmong(thinking, THREE_EFFORTS)}),
  schema: objectSchema,
  reasoningBack: 'own',
}

const DIFFERENCES: Readonly<Record<string, Partial<Vendor>>> = {
  deepseek: {
    thinkingFields: (thinking) => switched(thinking, effortAmong(thinking, ['low', 'high', 'max'])),
    reasoningBack: 'always',
  },
  dashscope: {
    thinkingFields: (thinking) => ({enable_thinking: wantsThinking(thinking), thinking_budget: thinking.budgetTokens}),
  },
  mistral: {
    thinkingFields: (thinking) => ({reasoning_effort: wantsThinking(thinking) ? 'high' : undefined}),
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
  volcengine: {thinkingFields: (thinking) => switched(thinking, effortAmong(thinking, THREE_EFFORTS))},
}

export function vendorOf(provider: string): Vendor {
  return {...COMPATIBLE, ...DIFFERENCES[provider]}
}
