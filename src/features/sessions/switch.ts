import {UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import {localMinute} from '../../core/time.js'
import {expectNoArguments, subcommands} from '../../engine/commands/choices.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/types.js'
import type {Runtime} from '../../engine/conversation.js'
import {deleteSession, summarizeSession} from './catalog.js'

const LISTED_SESSIONS = 20

const short = (id: string): string => id.slice(0, 8)
const recent = ({sessions}: Runtime) => sessions.list('project').slice(0, LISTED_SESSIONS)

export function sessionChoices(runtime: Runtime): Completion[] {
  return recent(runtime)
    .filter(({id}) => id !== runtime.session.id)
    .map((stored) => ({value: short(stored.id), description: oneLine(summarizeSession(stored).title, 60)}))
}

export async function clear({args, runtime}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('clear', args)
  const {id, messages} = runtime.session
  await runtime.newSession()
  const wayBack = messages.length > 0 ? ` Type /resume ${short(id)} for the last one.` : ''
  return {text: `Started a new conversation.${wayBack}`, conversationChanged: true}
}

export function listSessions({args, runtime}: SlashCall): SlashOutcome {
  expectNoArguments('sessions', args)
  const rows = recent(runtime).map((stored, index) => {
    const {id, title, prompts} = summarizeSession(stored)
    const changed = localMinute(stored.stats.mtime)
    const mark = id === runtime.session.id ? '*' : ' '
    return [`${mark}${index + 1}`, short(id), changed, plural(prompts, 'prompt'), oneLine(title, 36)]
  })
  return {text: formatTable(rows) || 'This project has no saved session yet.'}
}

async function pick({runtime, channel}: SlashCall): Promise<string | undefined> {
  const choices = sessionChoices(runtime).map(({value, description}) => ({label: value, description}))
  if (choices.length === 0) throw new UsageError('This project has no other session to resume.')
  if (!channel.approver) throw new UsageError('Type /resume with an id or a number. /sessions lists them.')
  return (await channel.approver.ask({text: 'Which session?', choices}, channel.signal))[0]
}

/** One or two digits are a row of /sessions; anything else begins an id. */
function idOf(typed: string, runtime: Runtime): string {
  if (!/^\d\d?$/.test(typed)) return typed
  const stored = recent(runtime)[Number(typed) - 1]
  if (!stored) throw new UsageError(`There is no session number ${typed}. /sessions lists them.`)
  return stored.id
}

export async function resume(call: SlashCall): Promise<SlashOutcome> {
  const {runtime} = call
  const typed = call.words.join(' ') || (await pick(call))
  if (typed === undefined) return {}
  await runtime.resumeSession(idOf(typed, runtime))
  const {id, messages} = runtime.session
  return {text: `Resumed ${short(id)}, with ${plural(messages.length, 'message')}.`, conversationChanged: true}
}

function remove({args, runtime}: SlashCall): SlashOutcome {
  // Rows renumber as sessions change, so a number could delete the wrong one.
  if (args.length < 4) throw new UsageError('Type /session delete with at least 4 characters of an id from /sessions.')
  const stored = runtime.sessions.find(args)
  if (stored.id === runtime.session.id) throw new UsageError('That is this session. Type /clear first, then delete it.')
  deleteSession(stored)
  return {text: `Deleted ${stored.id}.`}
}

function show({runtime: {session}}: SlashCall): SlashOutcome {
  return {text: `Session ${session.id}, with ${plural(session.messages.length, 'message')}\n${session.file}`}
}

export const session = subcommands('session', {show, list: listSessions, resume, new: clear, delete: remove})
