// What the Messages API refuses, so that the scripted server refuses it too.
import {createHash} from 'node:crypto'

export const blocksOf = ({content}) => (typeof content === 'string' ? [{type: 'text', text: content}] : content)
const isThinking = ({type}) => type === 'thinking' || type === 'redacted_thinking'
export const withoutCacheMarks = (value) => JSON.stringify(value, (key, v) => (key === 'cache_control' ? undefined : v))

/** A thinking block is bound to the system prompt, the tools and every message before its own. */
export function signatureFor({system, tools, messages}, index = messages.length) {
  const earlier = messages.slice(0, index).map((m) => [m.role, blocksOf(m).filter((block) => !isThinking(block))])
  return createHash('sha256')
    .update(withoutCacheMarks([system, tools, earlier]))
    .digest('base64')
}

function longestSideOfPng(data) {
  const head = Buffer.from(data.slice(0, 32), 'base64')
  return head.length === 24 && head.includes('PNG') ? Math.max(head.readUInt32BE(16), head.readUInt32BE(20)) : 0
}

function messageFault(body, message, index) {
  const blocks = blocksOf(message)
  const idsOf = (other, type, key) => (other ? blocksOf(other) : []).filter((b) => b.type === type).map((b) => b[key])
  const nested = blocks.flatMap((block) => (Array.isArray(block.content) ? [block, ...block.content] : [block]))
  if (blocks.length === 0) return 'all messages must have non-empty content'
  if (nested.some((block) => block.type === 'text' && block.text.trim() === ''))
    return 'text content blocks must contain non-whitespace text'
  if (blocks.some((block) => block.is_error && !block.content?.length))
    return 'content cannot be empty if is_error is true'
  if (blocks.some((block) => block.is_error && blocksOf(block).some(({type}) => type !== 'text')))
    return 'all content must be type `text` if `is_error` is true'
  if (nested.some((block) => block.type === 'image' && longestSideOfPng(block.source.data) > 8000))
    return 'At least one of the image dimensions exceed max allowed size: 8000 pixels'
  const results = idsOf(message, 'tool_result', 'tool_use_id')
  const calls = idsOf(body.messages[index - 1], 'tool_use', 'id')
  if (results.toSorted().join() !== calls.toSorted().join())
    return 'each tool_use must have exactly one tool_result in the next message'
  if (blocks.slice(0, results.length).some((block) => block.type !== 'tool_result'))
    return 'tool_result blocks must come first'
  if (blocks.some((block) => block.type === 'tool_use' && !/^[\w-]+$/.test(block.id))) return 'invalid tool_use id'
  if (blocks.some((block) => block.type === 'thinking' && block.signature !== signatureFor(body, index)))
    return 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.'
}

/** Why the API would answer 400, or undefined. */
export function faultIn(body, raw) {
  const {messages, tools = []} = body
  // JSON.stringify escapes a surrogate only when it stands alone.
  if (/(?<!\\)(\\\\)*\\ud[89a-f]/i.test(raw)) return 'The request body is not valid JSON: lone surrogate'
  if (raw.split('"cache_control":').length > 5) return 'A maximum of 4 blocks with cache_control may be provided'
  if (messages[0]?.role !== 'user' || messages.at(-1).role !== 'user')
    return 'the conversation must start and end with a user message'
  if (new Set(tools.map(({name}) => name)).size < tools.length) return 'tool names must be unique'
  for (const {name, input_schema: schema} of tools) {
    if (!/^[\w-]{1,64}$/.test(name)) return `tools: invalid name ${name}`
    if (schema.type !== 'object' || schema.oneOf || schema.anyOf || schema.allOf) return `${name}: invalid input_schema`
  }
  const ids = messages.flatMap(blocksOf).flatMap((block) => (block.type === 'tool_use' ? [block.id] : []))
  if (new Set(ids).size < ids.length) return 'tool_use ids must be unique'
  for (const [index, message] of messages.entries()) {
    const fault = messageFault(body, message, index)
    if (fault) return `messages.${index}: ${fault}`
  }
}
