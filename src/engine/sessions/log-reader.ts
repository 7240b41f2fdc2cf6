import fs from 'node:fs'
import {type Entry, SESSION_FORMAT} from '../../core/entries.js'
import {UsageError} from '../../core/errors.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import {NO_USAGE} from '../../core/usage.js'

const PIECE_BYTES = 1024 * 1024

const hasText = (object: JsonObject, ...keys: string[]): boolean => keys.every((key) => typeof object[key] === 'string')
const isListOf = (value: unknown, check: (item: JsonObject) => boolean): boolean =>
  Array.isArray(value) && value.every((item) => isJsonObject(item) && check(item))

const isContent = (block: JsonObject): boolean =>
  block.type === 'image'
    ? hasText(block, 'mediaType', 'data')
    : block.type === 'text' && hasText(block, 'text') && typeof (block.reminder ?? '') === 'string'

const isUserBlock = (block: JsonObject): boolean =>
  block.type === 'tool_result' ? hasText(block, 'callId') && isListOf(block.content, isContent) : isContent(block)

const isAssistantBlock = (block: JsonObject): boolean =>
  block.type === 'tool_call'
    ? hasText(block, 'id', 'name') && isJsonObject(block.input)
    : (block.type === 'text' || block.type === 'thinking') && hasText(block, 'text')

const isMessage = (message: unknown): boolean =>
  isJsonObject(message) &&
  (message.role === 'user'
    ? isListOf(message.content, isUserBlock)
    : message.role === 'assistant' && isListOf(message.content, isAssistantBlock))

function hasValidBody(entry: JsonObject): boolean {
  const {prefix, usage, denial} = entry
  switch (entry.type) {
    case 'session':
      return hasText(entry, 'sessionId', 'cwd') && typeof (entry.repository ?? '') === 'string'
    case 'message':
      return isMessage(entry.message) && (entry.prompt === undefined || hasText(entry, 'prompt'))
    case 'compaction':
      return isListOf(entry.messages, isMessage)
    case 'prefix':
      return (
        isJsonObject(prefix) && hasText(prefix, 'system') && Array.isArray(prefix.tools) && isJsonObject(prefix.flags)
      )
    case 'usage':
      return (
        hasText(entry, 'provider', 'model') &&
        isJsonObject(usage) &&
        Object.keys(NO_USAGE).every((key) => typeof usage[key] === 'number')
      )
    case 'state':
      return hasText(entry, 'key')
    case 'denial':
      return isJsonObject(denial) && hasText(denial, 'tool', 'reason') && Array.isArray(denial.suggestions)
    default:
      return entry.type === 'rewind'
  }
}

/** Undefined for a damaged line. The header of a newer format is refused. */
export function parseEntry(line: string, file: string): Entry | undefined {
  const entry = tryParseJson(line.replace(/^\uFEFF/, ''))
  if (!isJsonObject(entry)) return undefined
  if (entry.type === 'session' && Number(entry.version) > SESSION_FORMAT)
    throw new UsageError(
      `${file} has session format ${entry.version}, and this cc reads up to ${SESSION_FORMAT}. Upgrade cc.`,
    )
  return hasText(entry, 'id', 'time') && hasValidBody(entry) ? (entry as unknown as Entry) : undefined
}

/** A log's entries. Damaged lines are reported and skipped, and the file is left as it is. */
export function readEntries(file: string, warn: (text: string) => void): Entry[] {
  const bytes = fs.readFileSync(file)
  const entries: Entry[] = []
  const damaged: number[] = []
  // In pieces of whole lines, since a log may be longer than a string can be.
  for (let start = 0, number = 1; start < bytes.length; ) {
    const found = bytes.indexOf('\n', start + PIECE_BYTES)
    const end = found < 0 ? bytes.length : found
    for (const line of bytes.toString('utf8', start, end).split('\n')) {
      const entry = parseEntry(line, file)
      if (entry) entries.push(entry)
      else if (line.trim() !== '') damaged.push(number)
      number++
    }
    start = end + 1
  }
  if (damaged.length > 0) {
    const lines = `${damaged.length === 1 ? 'line' : 'lines'} ${damaged.slice(0, 5).join(', ')}${damaged.length > 5 ? ', …' : ''}`
    warn(`Skipped damaged ${lines} of ${file}. The rest was read, and the file is left as it is.`)
  }
  return entries
}
