import {imageTypeOf} from '../../../core/image.js'
import type {ImageBlock, Message, ToolResult} from '../../../core/messages.js'
import {NO_USAGE, type Usage} from '../../../core/usage.js'

export const JSON_CONTENT = {'content-type': 'application/json'}
/** Stands in where an API refuses a message with nothing in it. */
export const NO_CONTENT = '(no content)'

/** JSON in which half a character, which APIs refuse, has become U+FFFD. Only such halves are ever escaped. */
export function jsonBytes(value: unknown): Buffer {
  const json = JSON.stringify(value)
  const mend = (escaped: string): string => (escaped === '\\\\' ? escaped : '\uFFFD')
  return Buffer.from(json.includes('\\ud') ? json.replace(/\\(?:\\|ud[89a-f]\w\w)/g, mend) : json)
}

/** The items of a JSON list, without its brackets. */
export function itemBytes(items: readonly unknown[]): Buffer {
  return jsonBytes(items).subarray(1, -1)
}

/** Encodes a list of tools once: a later request only copies its bytes. */
export function encodedOnce<Key extends object>(encode: (key: Key) => readonly unknown[]): (key: Key) => Buffer {
  const known = new WeakMap<Key, Buffer>()
  return (key) => {
    const bytes = known.get(key) ?? itemBytes(encode(key))
    known.set(key, bytes)
    return bytes
  }
}

const RUN_LENGTH = 64

/** The same for messages. Older ones are encoded in runs, which is several times faster for a long resumed history. */
export function historyEncoder(
  encode: (message: Message, before?: Message) => readonly unknown[],
): (messages: readonly Message[]) => Buffer[] {
  const known = new WeakMap<Message, {run: Message[]; bytes: Buffer}>()
  return (messages) => {
    const parts: Buffer[] = []
    for (let at = 0, length = 0; at < messages.length; at += length) {
      length = at + RUN_LENGTH < messages.length ? RUN_LENGTH : 1
      const run = messages.slice(at, at + length)
      const first = run[0] as Message
      let part = known.get(first)
      if (part?.run.length !== length || part.run.some((message, index) => message !== run[index])) {
        part = {run, bytes: itemBytes(run.flatMap((message, index) => encode(message, messages[at + index - 1])))}
        known.set(first, part)
      }
      parts.push(part.bytes)
    }
    return parts
  }
}

const COMMA = Buffer.from(',')

/** A request's JSON: its small fields, then its lists from items that are already encoded. Empty lists are left out. */
export function requestBody(fields: object, lists: Record<string, Buffer[]>): Buffer {
  const parts = [jsonBytes(fields).subarray(0, -1)]
  for (const [name, list] of Object.entries(lists)) {
    const items = list.filter((item) => item.length > 0)
    for (const [at, item] of items.entries()) parts.push(at === 0 ? Buffer.from(`,"${name}":[`) : COMMA, item)
    if (items.length > 0) parts.push(Buffer.from(']'))
  }
  return Buffer.concat([...parts, Buffer.from('}')])
}

/** A tool may state the wrong type, which providers refuse. */
export function mediaTypeOf({mediaType, data}: ImageBlock): string {
  return imageTypeOf(Buffer.from(data.slice(0, 16), 'base64')) ?? mediaType
}

export function dataUrl(image: ImageBlock): string {
  return `data:${mediaTypeOf(image)};base64,${image.data}`
}

/** For the formats that have no flag for a failed call. */
export function resultText({content, isError}: ToolResult): string {
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
  return `${isError && !/^error/i.test(text) ? 'Error: ' : ''}${text.trim() ? text : NO_CONTENT}`
}

/** For the formats whose count of the prompt includes its cached part. */
export function usageWithin(prompt = 0, output = 0, cacheRead = 0, cacheWrite5m = 0): Usage {
  const counts = {output: output ?? 0, cacheRead: cacheRead ?? 0, cacheWrite5m: cacheWrite5m ?? 0}
  return {...NO_USAGE, ...counts, input: Math.max(0, prompt - counts.cacheRead - counts.cacheWrite5m)}
}
