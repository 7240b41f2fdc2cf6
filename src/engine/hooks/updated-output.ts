import {isDeepStrictEqual} from 'node:util'
import {isJsonObject, type JsonObject} from '../../core/json.js'

/** Text, or a list of MCP content blocks. */
function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  if (!Array.isArray(value)) return undefined
  return value.map((block) => textOf(isJsonObject(block) ? block.text : block) ?? JSON.stringify(block)).join('\n')
}

/** The places in which the responses of the various tools hold their text. */
function textsOf({output, stdout, stderr, file, content, result, text, error}: JsonObject): (string | undefined)[] {
  const streams = [stdout, stderr].filter((stream) => typeof stream === 'string')
  const printed = streams.length > 0 ? streams.filter(Boolean).join('\n') : undefined
  return [output, printed, isJsonObject(file) ? file.content : undefined, content, result, text, error].map(textOf)
}

/**
 * What the model gets in place of a result, or undefined if the hook changed nothing.
 * A response holds its text twice, and a script that redacts one copy passes the other on: the changed one counts.
 */
export function replacementText(updated: unknown, shown: JsonObject): string | undefined {
  if (isDeepStrictEqual(updated, shown)) return undefined
  if (!isJsonObject(updated)) return textOf(updated) ?? JSON.stringify(updated)
  const [before, after] = [textsOf(shown), textsOf(updated)]
  const changed = after.find((text, at) => text !== undefined && text !== before[at])
  if (changed !== undefined) return changed
  // A script may also redact by deleting the field that it knows.
  const isCut = 'output' in updated && before.some((text, at) => text !== undefined && after[at] === undefined)
  if (isCut) return JSON.stringify({...updated, output: undefined})
  return after.find((text) => text !== undefined) ?? JSON.stringify(updated)
}
