// The `cc session` commands, which read stored sessions and open no conversation.
import {CcError, UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import {localMinute, localTime} from '../../core/time.js'
import type {Call, CommandContext} from '../../engine/commands/index.js'
import {SessionStore} from '../../engine/sessions/index.js'
import {statOf, writeAtomically} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import {deleteSession, summarizeSession} from './catalog.js'
import {conversationMarkdown} from './markdown.js'
import {hitsText, searchSessions} from './search.js'
import {readTranscript} from './transcript.js'

function storeOf(call: CommandContext): SessionStore {
  const {host, workspace} = call.openProject()
  return new SessionStore(host.places, workspace)
}

export function list(call: Call<{all?: boolean; limit?: number; json?: boolean}>, defaultRows: number): void {
  const {flags} = call
  const stored = storeOf(call).list(flags.all ? 'all' : 'project')
  const sessions = stored.slice(0, flags.limit ?? (flags.json ? undefined : defaultRows)).map((session) => {
    const {paid: _paid, lastReply: _reply, ...summary} = summarizeSession(session, call.warn)
    return {...summary, title: oneLine(summary.title, 200), updated: session.stats.mtime, file: session.file}
  })
  call.report(flags.json, sessions, () => {
    if (stored.length === 0)
      return flags.all ? 'There are no sessions yet.' : 'This project has no sessions yet. --all lists those of others.'
    const rows = sessions.map(({id, updated, prompts, title, cwd = ''}) => [
      ...[id.slice(0, 8), localMinute(updated), plural(prompts, 'prompt'), oneLine(title, 40)],
      flags.all ? cwd : '',
    ])
    const rest = stored.length - sessions.length
    return formatTable(rows) + (rest > 0 ? `\n${rest} more; raise --limit to see them.` : '')
  })
}

export function show(call: Call<{json?: boolean}, {id: string}>): void {
  const {args, flags} = call
  const transcript = readTranscript(storeOf(call).find(args.id), call.warn)
  call.report(flags.json, transcript, () => {
    const {id, cwd, created, forked_from, models, file, messages} = transcript
    const started = created && localTime(created)
    const facts = {
      Session: id,
      Folder: cwd,
      Started: started,
      'Forked from': forked_from,
      Models: models.join(', '),
      Log: file,
    }
    const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []))
    return `${formatTable(rows)}\n\n${conversationMarkdown(messages).trimEnd()}`
  })
}

export function exportSession(call: Call<{output?: string; force?: boolean; json?: boolean}, {id: string}>): void {
  const {args, flags} = call
  const transcript = readTranscript(storeOf(call).find(args.id), call.warn)
  const markdown = (): string => conversationMarkdown(transcript.messages)
  if (flags.output === undefined) {
    call.report(flags.json, transcript, () => markdown().trimEnd())
    return
  }
  const {workspace, host} = call.openProject()
  const file = resolveTyped(flags.output, workspace.cwd, host.places.home)
  const existing = statOf(file)
  if (existing && !existing.isFile()) throw new UsageError(`${file} is not a regular file. Give --output a file name.`)
  if (existing && !flags.force) throw new UsageError(`${file} exists, and was left alone. Add --force to replace it.`)
  writeAtomically(file, flags.json ? `${JSON.stringify(transcript, null, 2)}\n` : markdown(), {shared: true})
  call.report(flags.json, {id: transcript.id, file}, () => `Saved the conversation to ${file}`)
}

export function search(call: Call<{all?: boolean; limit: number; json?: boolean}>): void {
  const {positionals, flags} = call
  const sessions = storeOf(call).list(flags.all ? 'all' : 'project')
  const hits = searchSessions(sessions, positionals.join(' '), {
    limit: flags.limit,
    excerptLength: 140,
    warn: call.warn,
  })
  const none = flags.all ? 'No session matches.' : 'No session of this project matches. --all searches every project.'
  call.report(flags.json, hits, () => hitsText(hits) || none)
}

export async function remove(call: Call<{force?: boolean; json?: boolean}, {id: string}>): Promise<void> {
  const {args, flags} = call
  const stored = storeOf(call).find(args.id)
  if (!flags.force && call.canConfirm) {
    if (!(await call.confirm(`Delete ${stored.id} (${oneLine(summarizeSession(stored).title, 40)})?`)))
      throw new CcError('Not deleted.')
  } else if (!flags.force && args.id.length < 4)
    throw new UsageError(`"${args.id}" is too short to be sure of. Type at least 4 characters of the id.`)
  deleteSession(stored)
  call.report(flags.json, {deleted: [stored.id]}, () => `Deleted ${stored.id}.`)
}
