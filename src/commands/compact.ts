import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {compactStored} from '../engine/context/stored.js'
import {estimateMessages} from '../engine/context/tokens.js'
import {Session} from '../engine/sessions/session.js'
import {SessionStore} from '../engine/sessions/store.js'
import {describeGain} from '../features/compaction/gain.js'

export default class Compact extends CcCommand {
  static override description = "Shorten a stored session's history, offline; the full history stays in its log"
  static override examples = ['cc compact 3f2a --dry-run', 'cc compact 3f2a --focus "the database schema"']
  static override args = {
    id: Args.string({description: 'A session id, or its start', required: true, ignoreStdin: true}),
  }
  static override flags = {
    'dry-run': Flags.boolean({description: 'Show the gain, and write nothing'}),
    focus: Flags.string({description: 'What to keep more of'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Compact)
    const {'dry-run': isDryRun = false, focus} = flags
    const project = this.openProject()
    const stored = new SessionStore(project.host.places, project.workspace).find(args.id)
    const session = (isDryRun ? Session.read : Session.open)(stored, (text) => this.warn(text))
    try {
      const before = session.messages
      const warn = (text: string): void => void this.warn(text)
      const after = (await compactStored(project, session, {focus, dryRun: isDryRun}, warn)) ?? before
      const isStored = after !== before && !isDryRun
      const tokens = {tokens_before: estimateMessages(before), tokens_after: estimateMessages(after)}
      const counts = {messages_before: before.length, messages_after: after.length}
      this.report(flags.json, {id: session.id, dry_run: isDryRun, compacted: isStored, ...tokens, ...counts}, () => {
        if (after === before)
          return `Nothing to compact in ${session.id}: it holds about ${tokens.tokens_before} tokens.`
        const gain = `${describeGain(tokens.tokens_before, tokens.tokens_after)}, ${before.length} → ${after.length} messages`
        return `${isDryRun ? 'Would compact' : 'Compacted'} ${session.id}: ${gain}.`
      })
    } finally {
      session.close()
    }
  }
}
