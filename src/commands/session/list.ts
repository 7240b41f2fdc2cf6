import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {allProjectsFlag, SessionCommand} from '../../cli/session-command.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import {localMinute} from '../../core/time.js'
import {summarizeSession} from '../../features/sessions/catalog.js'

const SHOWN = 20

export default class SessionList extends SessionCommand {
  static override description = "List this project's sessions, newest first"
  static override examples = ['cc session list', 'cc session list --all --limit 100 --json']
  static override flags = {
    ...allProjectsFlag,
    limit: Flags.integer({
      min: 1,
      helpValue: 'N',
      description: `At most this many (default: ${SHOWN}; all with --json)`,
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(SessionList)
    const stored = this.openStore().list(flags.all ? 'all' : 'project')
    const sessions = stored.slice(0, flags.limit ?? (flags.json ? undefined : SHOWN)).map((session) => {
      const summary = summarizeSession(session, (text) => this.warn(text))
      return {...summary, title: oneLine(summary.title, 200), updated: session.stats.mtime, file: session.file}
    })
    this.report(flags.json, sessions, () => {
      if (stored.length === 0)
        return flags.all
          ? 'There are no sessions yet.'
          : 'This project has no sessions yet. --all lists those of others.'
      const rows = sessions.map(({id, updated, prompts, title, cwd = ''}) => [
        ...[id.slice(0, 8), localMinute(updated), plural(prompts, 'prompt'), oneLine(title, 40)],
        flags.all ? cwd : '',
      ])
      const rest = stored.length - sessions.length
      return formatTable(rows) + (rest > 0 ? `\n${rest} more; raise --limit to see them.` : '')
    })
  }
}
