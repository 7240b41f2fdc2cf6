// The steps of compaction that fold old messages into one.
import {
  type Block,
  type Content,
  type Message,
  reminderBlock,
  type ToolCall,
  type ToolResult,
  textOf,
} from '../../core/messages.js'
import {numberedPageIn} from '../../core/numbered-page.js'
import {oneLine} from '../../core/text.js'
import type {Lasting, LastingOf} from './cut.js'
import {excerpt, type Matcher} from './snip.js'
import {estimateBlock, estimateText} from './tokens.js'

/** The `reminder` of a block that stands for the work between two of the user's messages. */
const DIGEST = 'digest'
const DIGEST_HEADING = 'Your earlier work, in brief:'
/** The `reminder` of the model's own summary, which outlasts digests. */
export const SUMMARY = 'summary'
/** The reminders that a collapse keeps; the user's own words have none. */
const LASTING = [undefined, 'task', 'attachment', 'skill', 'report', 'sub-agent', SUMMARY]

export function isInstruction(block: Block): boolean {
  return block.type === 'text' && block.reminder === undefined && !block.generated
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

/** Of a read, the lines that it showed. Of other output, both ends, since a command's verdict comes last. */
function gist(result: string, matters: Matcher | undefined): string {
  if (matters && result.split('\n').some(matters)) return briefly(result, 0, matters)
  const page = numberedPageIn(result)
  if (page?.isCompacted) return `lines from ${page.first} on`
  if (page) return `lines ${page.first} to ${page.first + page.lines.length - 1}`
  const lines = result.trim().split(/\s*\n\s*/)
  const last = lines.splice(/^Exit code \d+\.$/.test(lines.at(-1) ?? '') ? -2 : -1).map((line) => oneLine(line, 100))
  return [...(lines.length > 0 ? [oneLine(lines.join(' '), 50)] : []), ...last].join(' ')
}

/** A result that outlasts its call. Its first line survives any cut, so it says how to get the rest back. */
function keptResult(kind: Lasting, {name, input}: ToolCall, result: string): Content {
  const call = `${name} ${oneLine(JSON.stringify(input), 140)}`
  const heading = kind === 'skill' ? `You loaded ${call}; load it again if it is cut.` : `Your call ${call} reported:`
  return reminderBlock(kind, `${heading}\n${result}`)
}

/** Of a reminder that was given several times, such as the plan with each of its steps, the last is enough. */
function withoutRepeats(blocks: readonly Content[]): Content[] {
  const keyOf = (block: Content): string | Content => (block.type === 'text' && block.reminder ? block.text : block)
  const last = new Map(blocks.map((block) => [keyOf(block), block]))
  return blocks.filter((block) => linesOf(block) || last.get(keyOf(block)) === block)
}

export interface CollapseOptions {
  /** The prompt that is being worked on, which keeps its images and all its reminders. */
  current: Message | undefined
  /** The one generated text that still matters. */
  latestLog: Block | undefined
  lastingOf: LastingOf
  matters: Matcher | undefined
}

/** The user's words, attachments, skills and reports as they were, with a line for each call and reply between them. */
export function collapse(messages: readonly Message[], options: CollapseOptions): Content[] {
  const {current, latestLog, lastingOf, matters} = options
  const blocks: Content[] = []
  const calls = new Map<string, ToolCall>()
  let lines: string[] = []
  const keep = (block: Content): void => {
    blocks.push(...digestOf(lines), block)
    lines = []
  }
  const fold = (call: ToolCall, {content, quotesUser, isError}: ToolResult): void => {
    const [asked, result] = [JSON.stringify(call.input), textOf(content)]
    const lasting = isError ? undefined : lastingOf(call)
    if (quotesUser) keep({type: 'text', text: `Your call ${call.name} ${oneLine(asked, 500)} gave: ${result}`})
    else if (lasting) keep(keptResult(lasting, call, result))
    else lines.push(`- ${call.name} ${oneLine(asked, 120)} ${isError ? 'failed:' : 'gave:'} ${gist(result, matters)}`)
  }
  for (const message of messages)
    for (const block of message.content) {
      if (block.type === 'tool_call') calls.set(block.id, block)
      else if (block.type === 'tool_result') fold(calls.get(block.callId) as ToolCall, block)
      else if (block.type === 'thinking') continue
      else if (message.role === 'assistant') lines.push(`- You said: ${briefly(textOf([block]), 300, matters)}`)
      else if (linesOf(block)) lines = lines.concat(linesOf(block) ?? [])
      else if (block.type === 'text' && block.generated && block !== latestLog)
        lines.push(`- You were told: ${briefly(block.text, 160, matters)}`)
      else if (message === current || (block.type === 'text' && LASTING.includes(block.reminder))) keep(block)
    }
  return withoutRepeats([...blocks, ...digestOf(lines)])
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
