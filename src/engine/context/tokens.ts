import type {Block, Message} from '../../core/messages.js'
import type {ModelRequest} from '../../core/provider.js'

const IMAGE_TOKENS = 1600

/** About four bytes a token for code and English, and by bytes a little under one for each CJK character. */
export function estimateBytes(bytes: number): number {
  return Math.ceil(bytes / 4)
}

export function estimateText(text: string): number {
  return estimateBytes(Buffer.byteLength(text))
}

export function estimateBlock(block: Block): number {
  switch (block.type) {
    case 'image':
      return IMAGE_TOKENS
    case 'tool_call':
      return estimateText(block.name + JSON.stringify(block.input))
    case 'tool_result':
      return block.content.reduce((sum, part) => sum + estimateBlock(part), 0)
    default:
      return estimateText(block.text)
  }
}

export function estimateMessages(messages: readonly Message[]): number {
  let total = 0
  for (const message of messages) for (const block of message.content) total += estimateBlock(block)
  return total
}

export function estimateRequest({
  system,
  tools,
  messages,
}: Pick<ModelRequest, 'system' | 'tools' | 'messages'>): number {
  return estimateText(system + JSON.stringify(tools)) + estimateMessages(messages)
}
