import path from 'node:path'
import type {Host} from '../../core/host.js'
import {isJsonObject, type JsonObject, nonEmptyText, tryParseJson} from '../../core/json.js'
import type {Labels} from '../../core/labels.js'
import {parseEntry} from '../../engine/sessions/index.js'
import {listFolder, resolveLinks} from '../../platform/files.js'
import {type LoggedRequest, UNMETERED} from './rows.js'

/** How to read usage from one program's logs. */
export interface LogFormat {
  name: string
  /** What a line says, or undefined if it is damaged. It is given the first line and those with `"usage"`. */
  read(
    line: string,
    file: string,
  ): {request?: LoggedRequest; cwd?: string; branch?: string; session?: string} | undefined
  sessionOf(file: string): string
}

function labelsIn(logged: unknown): Labels {
  if (!isJsonObject(logged)) return {}
  const {user, repo, branch, tags} = logged
  const hasTags = isJsonObject(tags) && Object.values(tags).every(nonEmptyText)
  return {
    user: nonEmptyText(user),
    repo: nonEmptyText(repo),
    branch: nonEmptyText(branch),
    tags: hasTags ? (tags as Labels['tags']) : undefined,
  }
}

export const OWN_LOGS: LogFormat = {
  name: 'cc',
  sessionOf: (file) => path.basename(file, '.jsonl'),
  read(line, file) {
    const entry = parseEntry(line, file)
    if (entry?.type === 'session')
      return {cwd: entry.repository ?? entry.cwd, branch: nonEmptyText(entry.gitBranch), session: entry.sessionId}
    if (entry?.type !== 'usage') return entry && {}
    const {id, time, provider, usage} = entry
    const model = entry.model + (entry.unmetered ? UNMETERED : '')
    const ids = {replyId: id + time, requestId: '', isSidechain: false}
    const kind = {provider, model, isEstimated: entry.estimated === true, labels: labelsIn(entry.labels)}
    return {request: {...ids, timeMs: Date.parse(time), kind, usage}}
  },
}

const countOf = (value: unknown): number => (value ?? 0) as number

function claudeRequest(entry: JsonObject, line: string): LoggedRequest | undefined {
  const {message} = entry
  if (!isJsonObject(message) || !isJsonObject(message.usage) || message.model === '<synthetic>') return undefined
  const {usage} = message
  const writes = isJsonObject(usage.cache_creation) ? usage.cache_creation : {}
  const cacheWrite1h = countOf(writes.ephemeral_1h_input_tokens)
  const rest = countOf(usage.cache_creation_input_tokens) - cacheWrite1h
  return {
    replyId: String(message.id ?? entry.uuid ?? line),
    requestId: String(entry.requestId),
    isSidechain: entry.isSidechain === true,
    timeMs: Date.parse(String(entry.timestamp)),
    kind: {
      provider: 'anthropic',
      model: String(message.model ?? 'unknown'),
      isEstimated: false,
      labels: {branch: nonEmptyText(entry.gitBranch)},
    },
    usage: {
      input: countOf(usage.input_tokens),
      output: countOf(usage.output_tokens),
      cacheRead: countOf(usage.cache_read_input_tokens),
      cacheWrite5m: Math.max(rest, countOf(writes.ephemeral_5m_input_tokens)),
      cacheWrite1h,
    },
  }
}

export const CLAUDE_CODE_LOGS: LogFormat = {
  name: 'claude-code',
  sessionOf: (file) => path.basename(file.replace(/[\\/]subagents[\\/].*/, ''), '.jsonl'),
  read(line) {
    const entry = tryParseJson(line.trim())
    if (!isJsonObject(entry)) return undefined
    return {request: claudeRequest(entry, line), cwd: typeof entry.cwd === 'string' ? entry.cwd : undefined}
  },
}

function logsUnder(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const child = folder + path.sep + entry.name
    return entry.isDirectory() ? logsUnder(child) : entry.name.endsWith('.jsonl') ? child : []
  })
}

/** At any depth, since people copy other machines' logs in. A sub-agent's usage is in its parent's log. */
export function ownLogs({places}: Host): string[] {
  const root = path.join(places.ccHome, 'sessions')
  // A project's folder may be a link.
  const logs = listFolder(root).flatMap(({name}) =>
    name.endsWith('.jsonl') ? path.join(root, name) : logsUnder(path.join(root, name)),
  )
  return logs.filter((file) => !/\/agent-[^/]*$/.test(file))
}

export function claudeCodeLogs({env, places}: Host): string[] {
  const homes = env.CLAUDE_CONFIG_DIR
    ? [places.claudeHome]
    : [places.claudeHome, path.join(env.XDG_CONFIG_HOME || path.join(places.home, '.config'), 'claude')]
  return [...new Set(homes.map((home) => resolveLinks(path.join(home, 'projects'))))].flatMap(logsUnder)
}
