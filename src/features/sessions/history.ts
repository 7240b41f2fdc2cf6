import path from 'node:path'
import {saysYes} from '../../core/approver.js'
import {UsageError} from '../../core/errors.js'
import type {Block, Message} from '../../core/messages.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {wholeArgument} from '../../engine/commands/index.js'
import {statOf, writeAtomically} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import {conversationMarkdown} from './markdown.js'

function gistOf(block: Block, toolNames: Map<string, string>): string[] {
  if (block.type === 'text') return block.reminder ? [] : [oneLine(block.text, 60)]
  if (block.type === 'image') return ['[image]']
  if (block.type === 'tool_result') return [`[${toolNames.get(block.callId)} ${block.isError ? 'error' : 'result'}]`]
  if (block.type !== 'tool_call') return []
  toolNames.set(block.id, block.name)
  return [`[${block.name}]`]
}

const speakerOf = ({role, content}: Message): string =>
  content.every(({type}) => type === 'tool_result') ? 'tool' : role

export function history({args, conversation}: SlashCall): SlashOutcome {
  if (!/^([1-9]\d*)?$/.test(args))
    throw new UsageError(`/history takes a number of messages, such as 20, not "${args}".`)
  const toolNames = new Map<string, string>()
  const rows = conversation.session.messages.map((message, index) => {
    const gists = message.content.flatMap((block) => gistOf(block, toolNames))
    return [String(index + 1), speakerOf(message), gists.join(' ')]
  })
  return {text: formatTable(rows.slice(-Number(args)), [0]) || 'No messages yet.'}
}

export async function exportConversation(call: SlashCall): Promise<SlashOutcome> {
  const {session, project} = call.conversation
  const {approver, signal} = call.channel
  if (session.messages.length === 0) throw new UsageError('There is nothing to export yet. Send a prompt first.')
  const typed = wholeArgument(call)
  const place = resolveTyped(typed, project.workspace.cwd, project.host.places.home)
  const isFolder = typed.endsWith('/') || statOf(place)?.isDirectory()
  const file = isFolder ? path.join(place, `conversation-${session.id.slice(0, 8)}.md`) : place
  if (statOf(file) && !(await saysYes(approver, `${file} exists. Replace it?`, signal)))
    throw new UsageError(`${file} exists, and was left alone. Give /export another path.`)
  writeAtomically(file, call.conversation.hideKeys(conversationMarkdown(session.messages)), {shared: true})
  return {text: `Saved the conversation to ${file}`}
}
