// The stored sessions, for an editor's list of threads.
import path from 'node:path'
import type {ListSessionsRequest, ListSessionsResponse, SessionInfo} from '@agentclientprotocol/sdk'
import {UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {oneLine} from '../../core/text.js'
import {SessionStore} from '../../engine/sessions/index.js'
import {summarizeSession} from '../../features/sessions/index.js'
import {startingFolderOf} from '../../features/worktrees/index.js'
import {resolveLinks} from '../../platform/files.js'

const PAGE_SIZE = 50

export function checkFolder(cwd: string): void {
  if (!path.isAbsolute(cwd)) throw new UsageError(`"cwd" must be an absolute path, not "${cwd}".`)
}

/** Newest first. A cursor is a place in that order, so a session that is added between two pages repeats no other. */
export function listSessions(host: Host, {cwd, cursor}: ListSessionsRequest): ListSessionsResponse {
  if (cwd) checkFolder(cwd)
  if (cursor && !/^\d{15} /.test(cursor)) throw new UsageError('That "cursor" is not from this list. Leave it out.')
  const wanted = cwd && resolveLinks(cwd)
  const stored = new SessionStore(host.places, {cwd: host.places.home, gitRoot: undefined})
    .list('all')
    .map((session) => ({...session, place: `${String(session.stats.mtime.getTime()).padStart(15, '0')} ${session.id}`}))
    .filter(({place}) => !cursor || place <= cursor)
    .sort((a, b) => (a.place < b.place ? 1 : -1))
  const sessions: SessionInfo[] = []
  for (const session of stored) {
    const folder = startingFolderOf(host, session)
    if (folder === undefined || (wanted && resolveLinks(folder) !== wanted)) continue
    if (sessions.length === PAGE_SIZE) return {sessions, nextCursor: session.place}
    const {name, title} = summarizeSession(session)
    const updatedAt = session.stats.mtime.toISOString()
    sessions.push({sessionId: session.id, cwd: cwd || folder, title: oneLine(name ?? title, 200), updatedAt})
  }
  return {sessions}
}
