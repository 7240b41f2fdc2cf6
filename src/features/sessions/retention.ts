import type {Project} from '../../config/project.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {SessionStore} from '../../engine/sessions/index.js'
import {deleteSession} from './catalog.js'

const DAY_MS = 86_400_000

/** Deletes the sessions, of every project, that nothing has written to for so many days. */
export function expireSessions({host, workspace}: Project, days: number, warn: (text: string) => void): void {
  const cutOff = Date.now() - days * DAY_MS
  for (const session of new SessionStore(host.places, workspace).list('all')) {
    try {
      if (session.stats.mtimeMs < cutOff) deleteSession(session)
    } catch (error) {
      // One that another process holds is still in use.
      if (!(error instanceof UsageError)) warn(`The expired session ${session.id} stays: ${messageOf(error)}`)
    }
  }
}
