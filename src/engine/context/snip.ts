// The steps of compaction that keep every message in its place.
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {type Block, type Content, type Message, type ToolResult, textBlock} from '../../core/messages.js'
import {clip} from '../../core/text.js'

/** Below this many characters, a result costs little more than a note in its place. */
const WORTH_REPLACING = 120
const MAX_FOCUS_CHARACTERS = 2000

export type Matcher = (text: string) => boolean

export function mapBlocks(messages: readonly Message[], change: (block: Block) => Block | Block[]): Message[] {
  return messages.map((message) => ({...message, content: (message.content as Block[]).flatMap(change)}) as Message)
}

/** The start and end of a text in about `length` characters, with the lines between that `matters` picks. */
export function excerpt(text: string, length: number, matters?: Matcher): string {
  if (text.length <= length + WORTH_REPLACING) return text
  const [headEnd, tailStart] = [Math.ceil(length * 0.6), text.length - Math.floor(length * 0.4)]
  const picked = matters
    ? text
        .split('\n')
        .filter(matters)
        .map((line) => clip(line, 300))
    : []
  const kept = picked.length > 0 ? `${clip(picked.join('\n'), MAX_FOCUS_CHARACTERS)}\n[…]\n` : ''
  const shortened = `${text.slice(0, headEnd)}\n[… ${tailStart - headEnd} characters removed by compaction]\n${kept}${text.slice(tailStart)}`
  return shortened.length < text.length ? shortened.toWellFormed() : text
}

function snipValue(value: unknown, length: number): unknown {
  if (typeof value === 'string') return excerpt(value, length)
  if (Array.isArray(value)) return value.map((item) => snipValue(item, length))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snipValue(item, length)]))
}

function snipContent(block: Content, length: number, matters?: Matcher): Content {
  if (block.type === 'image') return textBlock('[image removed by compaction]')
  return {...block, text: excerpt(block.text, length, matters)}
}

/** Cuts a text, a tool's result or each of a call's arguments down to about `length` characters. */
export function snipBlock(block: Block, length: number, matters?: Matcher): Block {
  if (block.type === 'tool_call') return {...block, input: snipValue(block.input, length) as JsonObject}
  if (block.type === 'tool_result')
    return {...block, content: block.content.map((part) => snipContent(part, length, matters))}
  return block.type === 'thinking' ? block : snipContent(block, length, matters)
}

/** Replaces each result in `old` that a later one repeats word for word. */
export function deduplicate(old: readonly Message[], recent: readonly Message[]): Message[] {
  const keyOf = ({content}: ToolResult): string => JSON.stringify(content)
  const last = new Map<string, ToolResult>()
  for (const {content} of [...old, ...recent])
    for (const block of content) if (block.type === 'tool_result') last.set(keyOf(block), block)
  return mapBlocks(old, (block) => {
    if (block.type !== 'tool_result') return block
    const key = keyOf(block)
    const isRepeated = key.length > WORTH_REPLACING && last.get(key) !== block
    return isRepeated
      ? {...block, content: [textBlock('[removed by compaction: a later call gave the same result]')]}
      : block
  })
}
