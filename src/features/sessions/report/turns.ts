import type {Entry} from '../../../core/entries.js'
import {type ToolCall, type ToolResult, textOf, toolCallsOf} from '../../../core/messages.js'
import {type Pricer, promptTokens} from '../../../core/usage.js'
import {runOf} from '../runs.js'

export interface CallStep {
  call: ToolCall
  result?: ToolResult
  isDenied: boolean
}

/** What the model was told, or what became of the conversation, between two replies. */
export interface Aside {
  kind: 'prompt' | 'objection' | 'event'
  text: string
}

/** One reply of the model, as a result's `num_turns` counts them. */
export interface Turn {
  number: number
  time: string
  before: Aside[]
  text: string
  calls: CallStep[]
  /** With what its sub-agents spent. Null if a request has no price. */
  costUsd: number | null
  contextTokens: number
}

export interface Timeline {
  turns: Turn[]
  after: Aside[]
}

const plus = (sum: number | null, cost: number | undefined): number | null =>
  sum === null || cost === undefined ? null : sum + cost

function asideOf(entry: Entry): Aside | undefined {
  if (entry.type === 'rewind') return {kind: 'event', text: 'The conversation went back to before an earlier prompt.'}
  if (entry.type === 'compaction') return {kind: 'event', text: 'The conversation was compacted.'}
  const run = runOf(entry)
  if (run) return {kind: 'event', text: `The run ended in ${run.subtype}.`}
  if (entry.type !== 'message' || entry.message.role !== 'user') return undefined
  const {content} = entry.message
  const text = textOf(content) || entry.prompt
  const isGenerated = content.some((block) => block.type === 'text' && block.generated)
  return text ? {kind: isGenerated ? 'objection' : 'prompt', text} : undefined
}

/** All that happened, in order: an attempt that was rewound was paid for, and may be the one that explains a failure. */
export async function timelineOf(entries: readonly Entry[], price: Pricer): Promise<Timeline> {
  const turns: Turn[] = []
  const fresh = (): Pick<Turn, 'before' | 'costUsd' | 'contextTokens'> => ({before: [], costUsd: 0, contextTokens: 0})
  let next = fresh()
  for (const entry of entries) {
    const last = turns.at(-1)
    const aside = asideOf(entry)
    if (aside) next.before.push(aside)
    if (entry.type === 'usage') {
      const payer = (entry.subAgent !== undefined && last) || next
      payer.costUsd = plus(payer.costUsd, await price(entry, new Date(entry.time)))
      if (entry.subAgent === undefined) next.contextTokens = promptTokens(entry.usage)
    }
    if (entry.type === 'denial') {
      const step = last?.calls.find(({call}) => call.id === entry.denial.callId)
      if (step) step.isDenied = true
    }
    if (entry.type !== 'message') continue
    const {message, time} = entry
    if (message.role === 'assistant') {
      const calls = toolCallsOf(message).map((call) => ({call, isDenied: false}))
      turns.push({...next, number: turns.length + 1, time, text: textOf(message.content), calls})
      next = fresh()
    }
    for (const block of message.content) {
      if (block.type !== 'tool_result') continue
      const step = last?.calls.find(({call, result}) => call.id === block.callId && !result)
      if (step) step.result = block
    }
  }
  // A request that broke off has no reply of its own.
  const last = turns.at(-1)
  if (last) last.costUsd = plus(last.costUsd, next.costUsd ?? undefined)
  return {turns, after: next.before}
}
