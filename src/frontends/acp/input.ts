import {fileURLToPath} from 'node:url'
import type {ContentBlock, McpServer} from '@agentclientprotocol/sdk'
import {UsageError} from '../../core/errors.js'
import {MAX_IMAGE_BYTES} from '../../core/image.js'
import type {ImageBlock} from '../../core/messages.js'
import type {Gate} from '../../core/permissions.js'
import type {PromptInput} from '../../core/prompt-input.js'

/** An editor may put a path behind `file://` without escaping its `%`. */
const fileOf = (uri: string): string | undefined =>
  uri.startsWith('file:///') ? fileURLToPath(uri.replace(/%(?![\da-f]{2})/gi, '%25')) : undefined

function mentionOf(uri: string): string {
  const file = fileOf(uri)
  return file === undefined ? uri : `@"${file}"`
}

/** What the editor sent, as a prompt. A file that the rules cover is read like an `@path`, through the gate. */
export function promptOf(
  blocks: readonly ContentBlock[],
  gate: Pick<Gate, 'mayRead'>,
): Required<Pick<PromptInput, 'text' | 'references' | 'reminders' | 'imageData'>> {
  const parts: {text: string; isAttached?: boolean}[] = []
  const reminders: string[] = []
  const imageData: ImageBlock[] = []
  for (const block of blocks) {
    if (block.type === 'text') parts.push(block)
    else if (block.type === 'resource_link') parts.push({text: mentionOf(block.uri)})
    else if (block.type === 'image') {
      if (Buffer.byteLength(block.data, 'base64') > MAX_IMAGE_BYTES)
        throw new UsageError(`The image is over the limit of ${MAX_IMAGE_BYTES} bytes. Scale it down first.`)
      imageData.push({type: 'image', mediaType: block.mimeType, data: block.data})
    } else if (block.type === 'resource') {
      const {resource} = block
      const file = fileOf(resource.uri)
      const isAttached = 'text' in resource && (file === undefined || gate.mayRead(file))
      if (isAttached) reminders.push(`The user attached ${resource.uri}:\n${resource.text}`)
      parts.push({text: mentionOf(resource.uri), isAttached})
    } else throw new UsageError(`cc cannot take ${block.type} in a prompt. Send text, images or files.`)
  }
  const joined = (chosen: typeof parts): string =>
    chosen
      .map(({text}, index) =>
        index === 0 || /^\s/.test(text) || /\s$/.test(chosen[index - 1]?.text ?? '') ? text : ` ${text}`,
      )
      .join('')
  const text = joined(parts) || (imageData.length > 0 ? 'See the image.' : '')
  return {text, references: joined(parts.filter(({isAttached}) => !isAttached)), reminders, imageData}
}

/** The editor's MCP servers, as values of --mcp-config. */
export function mcpConfigOf(servers: readonly McpServer[]): string[] {
  const mapOf = (pairs: {name: string; value: string}[]) =>
    Object.fromEntries(pairs.map(({name, value}) => [name, value]))
  const entries = servers.map((server) => [
    server.name,
    'command' in server
      ? {command: server.command, args: server.args, env: mapOf(server.env)}
      : {type: server.type, url: server.url, headers: mapOf(server.headers)},
  ])
  return entries.length > 0 ? [JSON.stringify({mcpServers: Object.fromEntries(entries)})] : []
}
