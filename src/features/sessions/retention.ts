import type {Project} from '../../config/project.js'
import {DAY_MS} from '../../core/duration.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {type ListedSession, SessionStore, type StoredSession} from '../../engine/sessions/index.js'
import {deleteSession} from './catalog.js'

/** Of a list that has the newest first: those past the first `keep` that nothing has written to for so many days. */
export function expiredAmong(
  sessions: ListedSession[],
  {days, keep = 0}: {days?: number; keep?: number},
): StoredSession[] {
  const cutOff = days === undefined ? Number.POSITIVE_INFINITY : Date.now() - days * DAY_MS
  return sessions.slice(keep).filter(({stats}) => stats.mtimeMs < cutOff)
}

/** Gives the ids of the sessions, by what became of them. */
export function deleteSessions(
  sessions: readonly StoredSession[],
  warn: (text: string) => void,
): Record<'deleted' | 'inUse' | 'failed', string[]> {
  const fates: ReturnType<typeof deleteSessions> = {deleted: [], inUse: [], failed: []}
  for (const session of sessions) {
    try {
      deleteSession(session)
      fates.deleted.push(session.id)
    } catch (error) {
      const isInUse = error instanceof UsageError
      fates[isInUse ? 'inUse' : 'failed'].push(session.id)
      if (!isInUse) warn(`The expired session ${session.id} stays: ${messageOf(error)}`)
    }
  }
  return fates
}

/** Deletes the sessions, of every project, that nothing has written to for so many days. */
export function expireSessions({host, workspace}: Project, days: number, warn: (text: string) => void): void {
  deleteSessions(expiredAmong(new SessionStore(host.places, workspace).list('all'), {days}), warn)
}
