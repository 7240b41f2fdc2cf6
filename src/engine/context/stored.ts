import type {Project} from '../../config/project.js'
import type {Message} from '../../core/messages.js'
import {createHooks} from '../hooks/runner.js'
import type {Session} from '../sessions/session.js'
import {Compactor, type CompactRequest} from './compactor.js'

/** Compacts a session that no conversation is in. No model is asked. */
export function compactStored(
  project: Project,
  session: Session,
  request: Pick<CompactRequest, 'focus' | 'dryRun'>,
  warn: (text: string) => void,
): Promise<Message[] | undefined> {
  const model = session.messages.findLast((message) => message.role === 'assistant')?.model ?? ''
  const about = {sessionId: session.id, transcriptPath: session.file, mode: 'default', model} as const
  const compactor = new Compactor({
    project,
    async runHook(event, {signal}) {
      const outcome = await createHooks(project, warn).run(event, about, signal)
      for (const text of outcome.warnings) warn(text)
      return outcome
    },
  })
  return compactor.compact(session, request, {signal: new AbortController().signal, approver: undefined, emit() {}})
}
