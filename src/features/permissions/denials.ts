import {UsageError} from '../../core/errors.js'
import type {Denial} from '../../core/permissions.js'
import type {Call, CommandContext} from '../../engine/commands/index.js'
import {describeDenials, describeSuggestions} from '../../engine/permissions/index.js'
import {Session, SessionStore} from '../../engine/sessions/index.js'

type SessionCall = Call<{json?: boolean}, {session?: string}>

/** Those of the named session; else of this conversation, or of the project's last one. */
function denialsOf(call: CommandContext, id: string | undefined): {sessionId: string; denials: Denial[]} {
  let session = id === undefined ? call.conversation?.session : undefined
  if (!session) {
    const {host, workspace} = call.openProject()
    const store = new SessionStore(host.places, workspace)
    const stored = id === undefined ? store.latest() : store.find(id)
    if (!stored) throw new UsageError('This project has no session yet. Run "cc agent" first, or give a session id.')
    session = Session.read(stored, call.warn)
  }
  const denials = session.entries.flatMap((entry) => (entry.type === 'denial' ? [entry.denial] : []))
  return {sessionId: session.id, denials}
}

export function listDenials(call: SessionCall): void {
  const {args, flags} = call
  const {denials} = denialsOf(call, args.session)
  const data = denials.map(({tool, input, reason, suggestions}) => ({tool, input, reason, suggestions}))
  call.report(flags.json, data, () => describeDenials(denials) || 'No call was denied in this session.')
}

export function suggest(call: SessionCall): void {
  const {args, flags} = call
  const {sessionId, denials} = denialsOf(call, args.session)
  const rules = [...new Set(denials.flatMap(({suggestions}) => suggestions))]
  const hopeless = denials.filter(({suggestions}) => suggestions.length === 0)
  const unliftable = [...new Map(hopeless.map((denial) => [denial.reason, denial])).values()]
  const data = {
    session_id: sessionId,
    rules,
    unliftable: unliftable.map(({tool, input, reason}) => ({tool, input, reason})),
  }
  call.report(flags.json, data, () => describeSuggestions(rules, unliftable) || 'No call was denied in this session.')
}
