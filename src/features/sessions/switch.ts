import {UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import {localMinute} from '../../core/time.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {expectNoArguments, subcommands, wholeArgument} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {resumeSession} from '../worktrees/index.js'
import {deleteSession, SESSION_NAME, summarizeSession} from './catalog.js'

const LISTED_SESSIONS = 20
const MAX_NAME_LENGTH = 100

const short = (id: string): string => id.slice(0, 8)
const recent = ({sessions}: Conversation) => sessions.list('project').slice(0, LISTED_SESSIONS)

export function sessionChoices(conversation: Conversation): Completion[] {
  return recent(conversation)
    .filter(({id}) => id !== conversation.session.id)
    .map((stored) => ({value: short(stored.id), description: oneLine(summarizeSession(stored).title, 60)}))
}

export async function clear({args, conversation}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('clear', args)
  const {id, messages} = conversation.session
  await conversation.newSession()
  const wayBack = messages.length > 0 ? ` Type /resume ${short(id)} for the last one.` : ''
  return {text: `Started a new conversation.${wayBack}`, conversationChanged: true}
}

export function listSessions({args, conversation}: SlashCall): SlashOutcome {
  expectNoArguments('sessions', args)
  const rows = recent(conversation).map((stored, index) => {
    const {id, name, title, prompts} = summarizeSession(stored)
    const changed = localMinute(stored.stats.mtime)
    const mark = id === conversation.session.id ? '*' : ' '
    return [`${mark}${index + 1}`, short(id), changed, plural(prompts, 'prompt'), oneLine(name ?? title, 36)]
  })
  return {text: formatTable(rows) || 'This project has no saved session yet.'}
}

async function pick({conversation, channel}: SlashCall): Promise<string | undefined> {
  const choices = await (await import('./picker.js')).sessionsToPick(conversation)
  if (choices.length === 0) throw new UsageError('This project has no other session to resume.')
  if (!channel.approver) throw new UsageError('Type /resume with an id or a number. /sessions lists them.')
  const [picked] = await channel.approver.ask({text: 'Which session?', choices, searchable: true}, channel.signal)
  return choices.find(({label}) => label === picked)?.id
}

/** One or two digits are a row of /sessions; anything else is a name, or begins an id. */
function idOf(typed: string, conversation: Conversation): string {
  if (/^[\da-f]{8}(-|$)/i.test(typed)) return typed
  if (!/^\d\d?$/.test(typed))
    return conversation.sessions.list('project').find((stored) => summarizeSession(stored).name === typed)?.id ?? typed
  const stored = recent(conversation)[Number(typed) - 1]
  if (!stored) throw new UsageError(`There is no session number ${typed}. /sessions lists them.`)
  return stored.id
}

export async function resume(call: SlashCall): Promise<SlashOutcome> {
  const {conversation} = call
  const typed = call.words.join(' ') || (await pick(call))
  if (typed === undefined) return {}
  const notes = await resumeSession(conversation, idOf(typed, conversation))
  const {id, messages} = conversation.session
  const resumed = `Resumed ${short(id)}, with ${plural(messages.length, 'message')}.`
  return {text: [resumed, ...notes].join('\n'), conversationChanged: true}
}

export function rename(call: SlashCall): SlashOutcome {
  const name = oneLine(wholeArgument(call), MAX_NAME_LENGTH)
  call.conversation.session.state.set(SESSION_NAME, name)
  return {text: `This session is now "${name}".`}
}

export async function fork(call: SlashCall): Promise<SlashOutcome> {
  const {conversation, args} = call
  const {id, messages} = conversation.session
  if (messages.length === 0) throw new UsageError('There is nothing to fork yet. Send a message first.')
  const earlier = conversation.session.state.get<string>(SESSION_NAME)
  await conversation.forkSession()
  // Storing something also saves the copy, so that it can be resumed before its first prompt.
  const name = args === '' ? earlier && `${earlier} (fork)` : oneLine(wholeArgument(call), MAX_NAME_LENGTH)
  conversation.session.state.set(SESSION_NAME, name ?? null)
  return {
    text: `Going on in a copy, ${short(conversation.session.id)}. Type /resume ${short(id)} for the original. Both share your files.`,
  }
}

function remove({args, conversation}: SlashCall): SlashOutcome {
  // Rows renumber as sessions change, so a number could delete the wrong one.
  if (args.length < 4) throw new UsageError('Type /session delete with at least 4 characters of an id from /sessions.')
  const stored = conversation.sessions.find(args)
  if (stored.id === conversation.session.id)
    throw new UsageError('That is this session. Type /clear first, then delete it.')
  deleteSession(stored)
  return {text: `Deleted ${stored.id}.`}
}

function show({conversation: {session}}: SlashCall): SlashOutcome {
  return {text: `Session ${session.id}, with ${plural(session.messages.length, 'message')}\n${session.file}`}
}

export const session = subcommands('session', {show, list: listSessions, resume, new: clear, delete: remove})
