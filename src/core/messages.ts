import type {JsonObject} from './json.js'

export interface TextBlock {
  type: 'text'
  text: string
  /** Set on text that `cc` added for the model, which front ends hide. It names what the text is about. */
  reminder?: string
  /** A program wrote it in the user's place, as it does the log of a failed check, so a compaction may cut it. */
  generated?: boolean
}

export interface ImageBlock {
  type: 'image'
  mediaType: string
  /** Base64. */
  data: string
}

export interface ThinkingBlock {
  type: 'thinking'
  text: string
  /** What the provider that wrote the block needs back unchanged, such as a signature. */
  native?: JsonObject
}

export interface ToolCall {
  type: 'tool_call'
  id: string
  name: string
  input: JsonObject
  /** Why the arguments could not be read. Such a call is answered with an error and never run. */
  invalid?: string
  native?: JsonObject
}

export interface ToolResult {
  type: 'tool_result'
  callId: string
  content: Content[]
  isError: boolean
  /** It holds an answer that the user gave, which a compaction must keep. */
  quotesUser?: boolean
}

export type Content = TextBlock | ImageBlock

/** In a request, tool results come first, and user and assistant messages alternate. */
export interface UserMessage {
  role: 'user'
  content: (Content | ToolResult)[]
}

export interface AssistantMessage {
  role: 'assistant'
  content: ((TextBlock & {native?: JsonObject}) | ThinkingBlock | ToolCall)[]
  /** Who wrote it: `native` data means nothing to another provider. */
  provider: string
  model: string
}

export type Message = UserMessage | AssistantMessage
export type Block = Message['content'][number]

export function textBlock(text: string): TextBlock {
  return {type: 'text', text}
}

export function reminderBlock(about: string, text: string): TextBlock {
  return {type: 'text', text: `<system-reminder>\n${text}\n</system-reminder>`, reminder: about}
}

/** The text that a person wrote or would be shown. */
export function textOf(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === 'text' && !block.reminder ? [block.text] : [])).join('\n')
}

export function toolCallsOf(message: Message): ToolCall[] {
  return message.role === 'assistant' ? message.content.filter((block) => block.type === 'tool_call') : []
}

/** A message's images, including those in tool results. */
export function imagesIn(message: Message): ImageBlock[] {
  const blocks: readonly Block[] = message.content
  return blocks
    .flatMap((block) => (block.type === 'tool_result' ? block.content : [block]))
    .filter((block) => block.type === 'image')
}
