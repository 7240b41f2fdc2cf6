// The steps of compaction that keep every message in its place.
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {type Block, type Content, type Message, type ToolResult, textBlock} from '../../core/messages.js'
import {moreNote, numberedPageIn} from '../../core/numbered-page.js'
import {clip} from '../../core/text.js'

/** Below this many characters, a result costs little more than a note in its place. */
const WORTH_REPLACING = 120
const MAX_FOCUS_CHARACTERS = 2000

export type Matcher = (text: string) => boolean

export function mapBlocks(messages: readonly Message[], change: (block: Block) => Block | Block[]): Message[] {
  return messages.map((message) => ({...message, content: (message.content as Block[]).flatMap(change)}) as Message)
}

function linesThatMatter(text: string, matters: Matcher | undefined): string {
  const picked = matters ? text.split('\n').filter(matters) : []
  return picked.length > 0
    ? `${clip(picked.map((line) => clip(line, 300)).join('\n'), MAX_FOCUS_CHARACTERS)}\n[…]\n`
    : ''
}

/** The start and end of a text in about `length` characters, with the lines between that `matters` picks. */
export function excerpt(text: string, length: number, matters?: Matcher): string {
  if (text.length <= length + WORTH_REPLACING) return text
  const [head, tail] = [text.slice(0, Math.ceil(length * 0.6)), text.slice(text.length - Math.floor(length * 0.4))]
  // On whole lines, unless that would cost half of what stays.
  const [lastBreak, firstBreak] = [head.lastIndexOf('\n'), tail.indexOf('\n')]
  const start = lastBreak > head.length / 2 ? head.slice(0, lastBreak) : head
  const end = firstBreak < tail.length / 2 ? tail.slice(firstBreak + 1) : tail
  const removed = text.length - start.length - end.length
  const shortened = `${start}\n[… ${removed} characters removed by compaction]\n${linesThatMatter(text, matters)}${end}`
  return shortened.length < text.length ? shortened.toWellFormed() : text
}

/** A read loses its end and not its middle, so that the offset it gives leads to all that is missing. */
function resultExcerpt(text: string, length: number, matters?: Matcher): string {
  const page = text.length > length + WORTH_REPLACING ? numberedPageIn(text) : undefined
  if (!page) return excerpt(text, length, matters)
  let left = length
  const kept = page.lines.filter((line) => {
    left -= line.length + 1
    return left >= 0
  })
  if (kept.length === 0 || kept.length === page.lines.length) return excerpt(text, length, matters)
  const picked = linesThatMatter(page.lines.slice(kept.length).join('\n'), matters)
  const note = moreNote(page.length, page.first + kept.length, true)
  const shortened = [...kept, note, picked + excerpt(page.after, length, matters)].join('\n').trimEnd()
  return shortened.length < text.length ? shortened : text
}

function snipValue(value: unknown, length: number): unknown {
  if (typeof value === 'string') return excerpt(value, length)
  if (Array.isArray(value)) return value.map((item) => snipValue(item, length))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snipValue(item, length)]))
}

function snipContent(block: Content, length: number, matters?: Matcher): Content {
  if (block.type === 'image') return textBlock('[image removed by compaction]')
  return {...block, text: resultExcerpt(block.text, length, matters)}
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
