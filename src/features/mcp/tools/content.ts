import {isDeepStrictEqual} from 'node:util'
import type {CallToolResult, ContentBlock, ReadResourceResult} from '@modelcontextprotocol/client'
import type {Env} from '../../../core/host.js'
import {imageTypeOf, MAX_IMAGE_BYTES} from '../../../core/image.js'
import {isJsonObject, tryParseJson} from '../../../core/json.js'
import type {ImageBlock} from '../../../core/messages.js'
import {clip, plural} from '../../../core/text.js'
import type {ToolOutput} from '../../../core/tool.js'

export const MAX_OUTPUT_TOKENS = 25_000
export const MAX_RESULT_IMAGES = 10
const CHARACTERS_PER_TOKEN = 4

type Part = string | ImageBlock

function binaryPart(data: string, mimeType: string | undefined, name: string): Part {
  const bytes = Buffer.from(data, 'base64')
  // By its bytes: an image under the wrong type would make the provider refuse every later request.
  const mediaType = imageTypeOf(bytes)
  if (mediaType && bytes.length <= MAX_IMAGE_BYTES) return {type: 'image', mediaType, data: bytes.toString('base64')}
  if (/^text\/|[/+](json|xml)$/.test(mimeType ?? '')) return bytes.toString()
  return `[${name}: ${plural(bytes.length, 'byte')} of ${mimeType ?? 'binary data'}, which cannot be shown]`
}

export function resourcePart(resource: ReadResourceResult['contents'][number]): Part {
  return 'text' in resource ? resource.text : binaryPart(resource.blob, resource.mimeType, resource.uri)
}

export function contentPart(block: ContentBlock): Part {
  if (block.type === 'text') return block.text
  if (block.type === 'resource') return resourcePart(block.resource)
  if (block.type === 'resource_link') return `Resource ${block.uri}: ${block.description ?? block.name}`
  return binaryPart(block.data, block.mimeType, block.type)
}

/** Servers are told to repeat structured content as text, and many wrap a lone value as `{"result": …}`. */
function isRepeatedIn(texts: string[], data: unknown): boolean {
  const values = isJsonObject(data) ? Object.values(data) : []
  const parsed = texts.map((text) => tryParseJson(text) ?? text)
  const said = [...texts, ...parsed, parsed]
  return [data, ...(values.length === 1 ? values : [])].some((one) => said.some((each) => isDeepStrictEqual(each, one)))
}

export function resultParts({content, structuredContent: data}: CallToolResult): Part[] {
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []))
  const isNew = data !== undefined && (texts.length === 0 || !isRepeatedIn(texts, data))
  return [...content.map(contentPart), ...(isNew ? [JSON.stringify(data)] : [])]
}

/** What a server sent, within the limits of one result. */
export function outputOf(parts: Part[], env: Env): ToolOutput {
  const tokens = Number(env.MAX_MCP_OUTPUT_TOKENS) > 0 ? Number(env.MAX_MCP_OUTPUT_TOKENS) : MAX_OUTPUT_TOKENS
  const limit = tokens * CHARACTERS_PER_TOKEN
  const whole = parts.filter((part) => typeof part === 'string').join('\n')
  const images = parts.filter((part) => typeof part !== 'string')
  const lines = [
    clip(whole, limit).toWellFormed(),
    whole.length > limit && `[Cut at ${limit} of ${whole.length} characters. Ask for less, or page the results.]`,
    images.length > MAX_RESULT_IMAGES && `[Only the first ${MAX_RESULT_IMAGES} of ${images.length} images are shown.]`,
  ]
  const text = lines.filter(Boolean).join('\n')
  if (images.length === 0) return {text: text.trim() ? text : '(no output)'}
  return {text: text.trim() ? text : '(image)', images: images.slice(0, MAX_RESULT_IMAGES)}
}
