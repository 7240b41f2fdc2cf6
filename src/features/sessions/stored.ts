// The `cc session` commands, which read stored sessions and open no conversation.
import type {Entry} from '../../core/entries.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import {localMinute, localTime} from '../../core/time.js'
import {formatCost, type Pricer, roundUsd} from '../../core/usage.js'
import type {Call, CommandContext} from '../../engine/commands/index.js'
import {createPricer} from '../../engine/pricing/index.js'
import {readEntries, SessionStore, type StoredSession} from '../../engine/sessions/index.js'
import {readUserFile, statOf, writeAtomically} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import {costOf, deleteSession, type SessionSummary, summarize, summarizeSession} from './catalog.js'
import {conversationMarkdown} from './markdown.js'
import {deleteSessions, expiredAmong} from './retention.js'
import {NO_OUTCOME} from './runs.js'
import {hitsText, searchSessions} from './search.js'
import {subAgentLogs, transcriptOf} from './transcript.js'
import {importSession, MAX_IMPORT_BYTES, rawExport} from './transfer.js'

function storeOf(call: CommandContext): SessionStore {
  const {host, workspace} = call.openProject()
  return new SessionStore(host.places, workspace)
}

function pathOf(call: CommandContext, typed: string): string {
  const {workspace, host} = call.openProject()
  return resolveTyped(typed, workspace.cwd, host.places.home)
}

/** A mistake in the prices does not keep anybody from their sessions. */
function pricerOf(call: CommandContext): Pricer {
  try {
    return createPricer(call.openProject())
  } catch (error) {
    call.warn(messageOf(error))
    return async () => undefined
  }
}

async function standingOf(summary: SessionSummary, price: Pricer) {
  const cost = await costOf(summary, price)
  return {status: summary.run?.subtype ?? null, total_cost_usd: cost === null ? null : roundUsd(cost)}
}

export async function list(
  call: Call<{all?: boolean; limit?: number; json?: boolean}>,
  defaultRows: number,
): Promise<void> {
  const {flags} = call
  const stored = storeOf(call).list(flags.all ? 'all' : 'project')
  const price = pricerOf(call)
  const rowOf = async (session: (typeof stored)[number]) => {
    const whole = summarizeSession(session, call.warn)
    const {paid: _paid, lastReply: _reply, run: _run, ...summary} = whole
    const place = {updated: session.stats.mtime, file: session.file}
    return {...summary, title: oneLine(summary.title, 200), ...(await standingOf(whole, price)), ...place}
  }
  const sessions: Awaited<ReturnType<typeof rowOf>>[] = []
  for (const session of stored.slice(0, flags.limit ?? (flags.json ? undefined : defaultRows)))
    sessions.push(await rowOf(session))
  call.report(flags.json, sessions, () => {
    if (stored.length === 0)
      return flags.all ? 'There are no sessions yet.' : 'This project has no sessions yet. --all lists those of others.'
    const rows = sessions.map(({id, updated, status, total_cost_usd, prompts, branch = '', name, title, cwd = ''}) => [
      ...[id.slice(0, 8), localMinute(updated), status ?? 'unknown', formatCost(total_cost_usd)],
      ...[oneLine(branch, 24), plural(prompts, 'prompt'), oneLine(name ?? title, 40), flags.all ? cwd : ''],
    ])
    const rest = stored.length - sessions.length
    return formatTable(rows, [3]) + (rest > 0 ? `\n${rest} more; raise --limit to see them.` : '')
  })
}

async function recordOf(call: CommandContext, stored: StoredSession, entries: readonly Entry[]) {
  const summary = summarize(stored.id, entries)
  const {messages, ...origin} = transcriptOf(stored, entries)
  const {name, branch, run} = summary
  return {...origin, name, branch, ...(await standingOf(summary, pricerOf(call))), result: run?.result, messages}
}

export async function show(call: Call<{json?: boolean}, {id: string}>): Promise<void> {
  const {args, flags} = call
  const stored = storeOf(call).find(args.id)
  const record = await recordOf(call, stored, readEntries(stored.file, call.warn))
  call.report(flags.json, record, () => {
    const {id, name, status, result = '', total_cost_usd, branch, cwd, created, forked_from, models, file} = record
    const facts = {
      Session: id,
      Name: name && oneLine(name),
      Status: status ?? `unknown. ${NO_OUTCOME}`,
      Reason: status !== 'success' && oneLine(result, 400),
      Cost: formatCost(total_cost_usd),
      Branch: branch && oneLine(branch),
      Folder: cwd,
      Started: created && localTime(created),
      'Forked from': forked_from,
      Models: models.join(', '),
      Log: file,
    }
    const rows = Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []))
    return `${formatTable(rows)}\n\n${conversationMarkdown(record.messages).trimEnd()}`
  })
}

type ExportFlags = {output?: string; force?: boolean; json?: boolean; html?: boolean; raw?: boolean}

async function exportText(call: Call<ExportFlags, {id: string}>, stored: StoredSession): Promise<string> {
  const {flags, warn} = call
  if (flags.raw) return rawExport(stored, warn)
  const entries = readEntries(stored.file, warn)
  if (flags.html) {
    const {reportPage} = await import('./report/page.js')
    return reportPage({id: stored.id, entries, subAgentLogs: subAgentLogs(stored, warn)}, pricerOf(call))
  }
  if (flags.json) return `${JSON.stringify(await recordOf(call, stored, entries), null, 2)}\n`
  return conversationMarkdown(transcriptOf(stored, entries).messages)
}

export async function exportSession(call: Call<ExportFlags, {id: string}>): Promise<void> {
  const {args, flags} = call
  const stored = storeOf(call).find(args.id)
  const isWhole = flags.html || flags.raw
  if (flags.output === undefined) {
    if (isWhole && flags.json)
      throw new UsageError(`--${flags.html ? 'html' : 'raw'} and --json would both go to stdout. Add --output FILE.`)
    const text = (await exportText(call, stored)).trimEnd()
    if (isWhole || flags.json) call.log(text)
    else call.report(false, undefined, () => text)
    return
  }
  const file = pathOf(call, flags.output)
  const existing = statOf(file)
  if (existing && !existing.isFile()) throw new UsageError(`${file} is not a regular file. Give --output a file name.`)
  if (existing && !flags.force) throw new UsageError(`${file} exists, and was left alone. Add --force to replace it.`)
  writeAtomically(file, await exportText(call, stored), {shared: true})
  const suited = /\.html?$/i.test(file) ? 'html' : /\.jsonl$/i.test(file) && 'raw'
  if (suited && !isWhole && !flags.json)
    call.warn(`The export is Markdown, whatever its name. For the other kind, add --${suited} --force.`)
  call.report(flags.json, {id: stored.id, file}, () => `Saved the conversation to ${file}`)
}

export async function importFile(call: Call<{json?: boolean}, {file: string}>): Promise<void> {
  const {args, flags} = call
  const name = args.file === '-' ? 'The input' : pathOf(call, args.file)
  const text =
    args.file === '-'
      ? await call.readStdin?.('Paste the session, then press Ctrl+D.')
      : readUserFile(name, MAX_IMPORT_BYTES)
  if (text === undefined) throw new UsageError(`${name} does not exist. Check the path.`)
  const {id, file, isNew, originalId} = importSession(
    text,
    name,
    storeOf(call),
    call.openProject().workspace.cwd,
    call.warn,
  )
  const renamed = id === originalId ? '' : `, under a new id because ${originalId} is taken here`
  const news = isNew ? `Imported ${id}${renamed}.` : `This project has ${id} already.`
  call.report(flags.json, {id, file}, () => `${news}\nGo on with it: cc agent --resume ${id}`)
}

export async function prune(
  call: Call<{days?: number; keep?: number; all?: boolean; 'dry-run'?: boolean; force?: boolean; json?: boolean}>,
  defaultDays: number,
): Promise<void> {
  const {flags} = call
  const {keep, days = keep === undefined ? defaultDays : undefined} = flags
  const find = (): StoredSession[] => expiredAmong(storeOf(call).list(flags.all ? 'all' : 'project'), {days, keep})
  let expired = find()
  if (flags['dry-run']) {
    const rows = expired.map((session) => [session.id.slice(0, 8), oneLine(summarizeSession(session).title, 60)])
    const data = {deleted: expired.map(({id}) => id), in_use: [], dry_run: true}
    call.report(flags.json, data, () => `${formatTable(rows)}\nWould delete ${plural(rows.length, 'session')}.`.trim())
    return
  }
  if (expired.length > 0 && !flags.force && call.canConfirm) {
    if (!(await call.confirm(`Delete ${plural(expired.length, 'session')} for good?`)))
      throw new CcError('Not deleted.')
    // One may have been resumed while the question stood.
    const agreed = new Set(expired.map(({file}) => file))
    expired = find().filter(({file}) => agreed.has(file))
  }
  const {deleted, inUse, failed} = deleteSessions(expired, call.warn)
  const kept = inUse.length > 0 ? ` Kept ${inUse.length} in use.` : ''
  const data = {deleted, in_use: inUse, dry_run: false}
  call.report(flags.json, data, () => `Deleted ${plural(deleted.length, 'session')}.${kept}`)
  if (failed.length > 0)
    throw new CcError(`${plural(failed.length, 'session')} could not be deleted. The causes are above.`)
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
