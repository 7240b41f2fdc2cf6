// The steps of compaction that fold old messages into one.
import {type Block, type Content, type Message, reminderBlock, type ToolCall, textOf} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import {excerpt, type Matcher} from './snip.js'
import {estimateBlock, estimateText} from './tokens.js'

/** The `reminder` of a block that stands for the work between two of the user's messages. */
const DIGEST = 'digest'
const DIGEST_HEADING = 'Your earlier work, in brief:'
/** The `reminder` of the model's own summary, which outlasts digests. */
export const SUMMARY = 'summary'
/** The reminders that a collapse keeps; the user's own words have none. */
const LASTING = [undefined, 'task', SUMMARY]

export function isInstruction(block: Block): boolean {
  return block.type === 'text' && block.reminder === undefined
}

function digestOf(lines: readonly string[]): Content[] {
  return lines.length === 0 ? [] : [reminderBlock(DIGEST, [DIGEST_HEADING, ...lines].join('\n'))]
}

function linesOf(block: Content): string[] | undefined {
  return block.type === 'text' && block.reminder === DIGEST ? block.text.split('\n').slice(2, -1) : undefined
}

function briefly(text: string, length: number, matters: Matcher | undefined): string {
  const picked = matters ? text.split('\n').filter(matters).join(' ') : ''
  return picked ? oneLine(picked, 1000) : oneLine(text, length)
}

/**
 * The user's words as they were, with a line for each call and reply between them.
 * Attachments and reminders go, except those of `current`, the prompt that is being worked on.
 */
export function collapse(messages: readonly Message[], current: Message | undefined, matters?: Matcher): Content[] {
  const blocks: Content[] = []
  const calls = new Map<string, ToolCall>()
  let lines: string[] = []
  const keep = (block: Content): void => {
    blocks.push(...digestOf(lines), block)
    lines = []
  }
  for (const message of messages)
    for (const block of message.content) {
      if (block.type === 'tool_call') calls.set(block.id, block)
      else if (block.type === 'tool_result') {
        const {name = '', input = {}} = calls.get(block.callId) ?? {}
        const [asked, result] = [JSON.stringify(input), textOf(block.content)]
        if (block.quotesUser) keep({type: 'text', text: `Your call ${name} ${oneLine(asked, 500)} gave: ${result}`})
        else
          lines.push(
            `- ${name} ${oneLine(asked, 120)} ${block.isError ? 'failed:' : 'gave:'} ${briefly(result, 80, matters)}`,
          )
      } else if (block.type === 'thinking') continue
      else if (message.role === 'assistant') lines.push(`- You said: ${briefly(textOf([block]), 300, matters)}`)
      else if (linesOf(block)) lines = lines.concat(linesOf(block) ?? [])
      else if (message === current || (block.type === 'text' && LASTING.includes(block.reminder))) keep(block)
    }
  return [...blocks, ...digestOf(lines)]
}

/** Drops the oldest lines of the digests until `excess` tokens are gone. Lines that matter go last. */
export function trimDigests(blocks: readonly Content[], excess: number, matters?: Matcher): Content[] {
  let left = excess
  const trim = (from: readonly Content[], spare?: Matcher): Content[] =>
    from.flatMap((block) => {
      const kept = linesOf(block)?.filter((line) => {
        if (left <= 0 || spare?.(line)) return true
        left -= estimateText(line) - 1
        return false
      })
      return kept ? digestOf(kept) : block
    })
  return trim(trim(blocks, matters))
}

export function withoutDigests(blocks: readonly Content[]): Content[] {
  return blocks.filter((block) => block.type !== 'text' || (block.reminder !== DIGEST && block.reminder !== SUMMARY))
}

/** The last resort, when the rest would not fit the window: long texts are cut, and then the oldest go. */
export function trimInstructions(
  blocks: readonly Content[],
  excess: number,
  spared: (block: Block) => boolean,
): Content[] {
  let left = excess
  const shrink = (block: Content, replacement: Content[]): Content[] => {
    if (left <= 0 || spared(block)) return [block]
    left -= estimateBlock(block) - replacement.reduce((sum, part) => sum + estimateBlock(part), 0)
    return replacement
  }
  const cut = blocks.flatMap((block) =>
    shrink(block, block.type === 'text' ? [{...block, text: excerpt(block.text, 4000)}] : []),
  )
  const first = cut.find(isInstruction)
  return cut.flatMap((block) => (block === first ? block : shrink(block, [])))
}
