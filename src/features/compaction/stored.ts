import {plural} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {compactStored, estimateMessages} from '../../engine/context/index.js'
import {Session, SessionStore} from '../../engine/sessions/index.js'
import {describeGain} from './gain.js'

export async function compactSession(
  call: Call<{'dry-run'?: boolean; focus?: string; json?: boolean}, {id: string}>,
): Promise<void> {
  const {args, flags} = call
  const {'dry-run': isDryRun = false, focus} = flags
  const project = call.openProject()
  const stored = new SessionStore(project.host.places, project.workspace).find(args.id)
  const session = (isDryRun ? Session.read : Session.open)(stored, call.warn)
  try {
    const before = session.messages
    const after = (await compactStored(project, session, {focus, dryRun: isDryRun}, call.warn)) ?? before
    const isStored = after !== before && !isDryRun
    const tokens = {tokens_before: estimateMessages(before), tokens_after: estimateMessages(after)}
    const counts = {messages_before: before.length, messages_after: after.length}
    call.report(flags.json, {id: session.id, dry_run: isDryRun, compacted: isStored, ...tokens, ...counts}, () => {
      if (after === before) return `Nothing to compact in ${session.id}: it holds about ${tokens.tokens_before} tokens.`
      const gain = `${describeGain(tokens.tokens_before, tokens.tokens_after)}, ${before.length} → ${plural(after.length, 'message')}`
      return `${isDryRun ? 'Would compact' : 'Compacted'} ${session.id}: ${gain}.`
    })
  } finally {
    session.close()
  }
}
