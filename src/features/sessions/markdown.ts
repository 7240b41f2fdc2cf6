import type {Block, Message} from '../../core/messages.js'
import {codeBlock, oneLine} from '../../core/text.js'
import {inertMarkdown} from './inert.js'

function blockMarkdown(block: Block): string[] {
  switch (block.type) {
    case 'text':
      return block.reminder || block.text.trim() === '' ? [] : [inertMarkdown(block.text.trim())]
    case 'image':
      return [`*(image, ${inertMarkdown(oneLine(block.mediaType))})*`]
    case 'tool_call':
      return [
        `**Tool call:** ${inertMarkdown(oneLine(block.name))}`,
        codeBlock(JSON.stringify(block.input, null, 2), 'json'),
      ]
    case 'tool_result': {
      const text = block.content.map((part) => (part.type === 'text' ? part.text : '(image)')).join('\n')
      return [block.isError ? '**Error:**' : '**Result:**', codeBlock(text)]
    }
    case 'thinking':
      return []
  }
}

/** A conversation for people to read: without thinking, or the reminders that only the model sees. */
export function conversationMarkdown(messages: readonly Message[]): string {
  const paragraphs = ['# Conversation']
  let speaker: string | undefined
  for (const message of messages)
    for (const block of message.content) {
      const parts = blockMarkdown(block)
      const author = message.role === 'user' && block.type !== 'tool_result' ? 'User' : 'Assistant'
      if (parts.length > 0 && author !== speaker) {
        paragraphs.push(`## ${author}`)
        speaker = author
      }
      paragraphs.push(...parts)
    }
  return `${paragraphs.join('\n\n')}\n`
}
