import {Args, Flags} from '@oclif/core'
import {plainArgv} from '../../cli/argv.js'
import {jsonFlag} from '../../cli/command.js'
import {allProjectsFlag, SessionCommand} from '../../cli/session-command.js'
import {hitsText, searchSessions} from '../../features/sessions/search.js'

export default class SessionSearch extends SessionCommand {
  static override description = 'Search past conversations'
  static override examples = ['cc session search login timeout', 'cc session search 数据库迁移 --all --json']
  static override strict = false
  static slash = {name: 'search', category: 'Conversation', argumentHint: '<words> [--all]'}
  static override args = {query: Args.string({description: 'Words to look for', ignoreStdin: true})}
  static override flags = {
    ...allProjectsFlag,
    limit: Flags.integer({min: 1, default: 10, helpValue: 'N', description: 'At most this many sessions'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(SessionSearch, plainArgv(this.argv, SessionSearch.flags))
    const sessions = this.openStore().list(flags.all ? 'all' : 'project')
    const hits = searchSessions(sessions, argv.join(' '), {
      limit: flags.limit,
      excerptLength: 140,
      warn: (text) => this.warn(text),
    })
    const none = flags.all ? 'No session matches.' : 'No session of this project matches. --all searches every project.'
    this.report(flags.json, hits, () => hitsText(hits) || none)
  }
}
