import path from 'node:path'
import type {SessionUpdate, ToolCallContent, ToolCall as ToolCallView} from '@agentclientprotocol/sdk'
import {type AgentEvent, describeCompaction} from '../../core/events.js'
import {type Message, type ToolCall, textOf} from '../../core/messages.js'
import {codeBlock, oneLine} from '../../core/text.js'
import type {FileChange, Todo, ToolOutput} from '../../core/tool.js'
import {changesIn} from '../../core/tool-data.js'
import type {ToolIndex} from '../../core/tool-index.js'

/** What drawing a call depends on. */
export interface Drawing {
  cwd: string
  tools: ToolIndex
}

export const said = (text: string): SessionUpdate => ({
  sessionUpdate: 'agent_message_chunk',
  content: {type: 'text', text},
})

/** Words of ours, set apart from the model's. */
export const aside = (text: string): SessionUpdate => said(`\n\n${text.replace(/^/gm, '> ')}\n\n`)

/** Editors draw Markdown, which output and tables are not. */
export const fenced = (text: string): string => `${codeBlock(text)}\n`

export const textContent = (text: string): ToolCallContent => ({
  type: 'content',
  content: {type: 'text', text: fenced(text)},
})

export const diffContent = ({path, before, after}: FileChange): ToolCallContent => ({
  type: 'diff',
  path,
  oldText: before ?? null,
  newText: after ?? '',
})

export function viewOf(call: ToolCall, subject: string, {cwd, tools}: Drawing): ToolCallView {
  const {id, name, input} = call
  return {
    toolCallId: id,
    title: `${name} ${subject}`.trim(),
    kind: tools.kindOf(name),
    rawInput: input,
    locations: tools.filesOf(call).map((file) => ({path: path.resolve(cwd, file)})),
  }
}

function ended(toolCallId: string, output: ToolOutput): SessionUpdate {
  const {text, isError} = output
  const diffs = changesIn(output).map(diffContent)
  const content = diffs.length > 0 ? diffs : [textContent(text)]
  return {sessionUpdate: 'tool_call_update', toolCallId, status: isError ? 'failed' : 'completed', content}
}

function planOf(todos: Todo[]): SessionUpdate {
  return {sessionUpdate: 'plan', entries: todos.map(({content, status}) => ({content, status, priority: 'medium'}))}
}

/** Of a sub-agent, only the tool calls are shown. */
export function updatesOf(event: AgentEvent, drawing: Drawing): SessionUpdate[] {
  const {subAgent} = event
  switch (event.type) {
    case 'text':
      return subAgent ? [] : [said(event.text)]
    case 'thinking':
      return subAgent ? [] : [{sessionUpdate: 'agent_thought_chunk', content: {type: 'text', text: event.text}}]
    case 'tool_start': {
      const view = viewOf(event.call, event.subject, drawing)
      const title = subAgent ? `[${subAgent.name}] ${view.title}` : view.title
      return [{sessionUpdate: 'tool_call', ...view, title, status: 'in_progress'}]
    }
    case 'tool_end': {
      const {call, output} = event
      const todos = output.isError || subAgent ? undefined : drawing.tools.get(call.name)?.display?.plan?.(call.input)
      return [ended(call.id, output), ...(todos ? [planOf(todos)] : [])]
    }
    case 'progress':
      return event.callId === undefined
        ? []
        : [{sessionUpdate: 'tool_call_update', toolCallId: event.callId, content: [textContent(event.text)]}]
    case 'warning':
    case 'notice':
    case 'retry':
      return [aside(event.text)]
    case 'compacted':
      return [aside(describeCompaction(event))]
    default:
      return []
  }
}

/** A stored conversation, as the editor would have seen it. */
export function historyOf(messages: readonly Message[], drawing: Drawing): SessionUpdate[] {
  return messages.flatMap(({role, content}) =>
    content.flatMap((block): SessionUpdate[] => {
      if (block.type === 'tool_result')
        return [ended(block.callId, {text: textOf(block.content), isError: block.isError})]
      if (block.type === 'tool_call') {
        const subject = Object.values(block.input).find((value) => typeof value === 'string') ?? ''
        return [{sessionUpdate: 'tool_call', ...viewOf(block, oneLine(subject), drawing)}]
      }
      if (block.type !== 'text' || block.reminder) return []
      const {text} = block
      return [role === 'user' ? {sessionUpdate: 'user_message_chunk', content: {type: 'text', text}} : said(text)]
    }),
  )
}
