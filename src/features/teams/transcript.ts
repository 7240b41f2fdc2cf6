import {type Block, type Content, type Message, reminderBlock, textOf} from '../../core/messages.js'
import {clip, oneLine} from '../../core/text.js'

/** The reminders that are part of what was said. A member is told the standing facts by itself. */
const SHARED = new Set(['attachment', 'summary', 'digest', 'report', 'sub-agent'])
const RESULT_CHARACTERS = 1500

interface Passage {
  text: string
  /** A call or its result, which a member can make again. */
  isToolUse: boolean
}

function textFor(role: Message['role'], block: Block): string | undefined {
  if (block.type === 'tool_call') return `The agent called ${block.name} ${oneLine(JSON.stringify(block.input), 200)}`
  if (block.type === 'tool_result') return `It gave: ${clip(textOf(block.content), RESULT_CHARACTERS)}`
  if (block.type !== 'text') return undefined
  if (block.reminder === undefined) return `${role === 'user' ? 'User' : 'Agent'}: ${block.text}`
  return SHARED.has(block.reminder) ? block.text.replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, '') : undefined
}

/** The conversation for someone who was not in it, in about `length` characters: words before tool use, and the newest first. */
export function transcriptOf(messages: readonly Message[], length: number): Content[] {
  const passages = messages.flatMap(({role, content}) =>
    (content as Block[]).flatMap((block): Passage[] => {
      const text = textFor(role, block)
      const isToolUse = block.type === 'tool_call' || (block.type === 'tool_result' && !block.quotesUser)
      return text ? [{text: clip(text, Math.floor(length / 2)), isToolUse}] : []
    }),
  )
  if (passages.length === 0) return []
  const kept = new Set<Passage>()
  let room = length
  for (const passage of passages.toReversed().sort((a, b) => Number(a.isToolUse) - Number(b.isToolUse))) {
    if (passage.text.length > room) continue
    room -= passage.text.length
    kept.add(passage)
  }
  const heading = `The user's conversation with the main agent so far${kept.size < passages.length ? ', in part' : ''}. It is background, and not your task:`
  const texts = passages.filter((passage) => kept.has(passage)).map(({text}) => text)
  return [reminderBlock('task', [heading, ...texts].join('\n\n'))]
}
