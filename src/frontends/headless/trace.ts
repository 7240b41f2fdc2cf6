import {type AgentEvent, describeCompaction} from '../../core/events.js'
import {textOf, toolCallsOf} from '../../core/messages.js'
import type {Denial} from '../../core/permissions.js'
import {clip, oneLine, printable, shellQuote} from '../../core/text.js'
import {formatCost, promptTokens} from '../../core/usage.js'

const VERBOSE_OUTPUT_LENGTH = 2000

/** Writes to stderr. `::name::` and `##[name]` are commands to a CI runner, so they are broken up. */
export function say(text: string): void {
  process.stderr.write(`${printable(text).replace(/(?<=^\s{0,200}:)(?=:)|(?<=##)(?=\[)/gm, ' ')}\n`)
}

export function warn(text: string): void {
  say(`warning: ${text}`)
}

function denialLine({tool, reason, suggestions}: Denial, subject: string): string {
  const advice = suggestions.map((rule) => `\n  to allow it: cc permissions add allow ${shellQuote(rule)}`).join('')
  return `denied: ${tool} ${subject}: ${reason}${advice}`
}

/** What a CI log must show, whatever the output format. */
function essentialLine(event: AgentEvent): string | undefined {
  if (event.type === 'warning') return `warning: ${event.text}`
  if (event.type === 'notice' || event.type === 'retry') return event.text
  return event.type === 'tool_end' && event.denial ? denialLine(event.denial, event.subject) : undefined
}

function toolLine(event: AgentEvent): string | undefined {
  if (event.type === 'tool_start') return `→ ${event.call.name} ${event.subject}`
  if (event.type === 'tool_end' && event.output.isError) return `  ✗ ${oneLine(event.output.text, 160)}`
  return event.type === 'compacted' ? describeCompaction(event) : undefined
}

function verboseLine(event: AgentEvent): string | undefined {
  if (event.type === 'tool_end') return clip(event.output.text.trimEnd(), VERBOSE_OUTPUT_LENGTH).replace(/^/gm, '  │ ')
  if (event.type === 'reply' && toolCallsOf(event.message).length > 0) return textOf(event.message.content) || undefined
  if (event.type === 'progress') return event.text
  if (event.type !== 'usage') return undefined
  const {model, usage} = event.record
  return `${model}: ${promptTokens(usage)} in (${usage.cacheRead} cached), ${usage.output} out, ${formatCost(event.costUsd)}`
}

export type TraceLevel = 'essential' | 'tools' | 'verbose'

export function trace(event: AgentEvent, level: TraceLevel): void {
  const line =
    essentialLine(event) ??
    (level === 'verbose' ? verboseLine(event) : undefined) ??
    (level === 'essential' ? undefined : toolLine(event))
  if (line !== undefined) say(event.subAgent ? `[${event.subAgent.name}] ${line}` : line)
}
