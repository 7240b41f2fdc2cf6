import {jsonFlag} from '../../cli/command.js'
import {SessionCommand, sessionIdArg} from '../../cli/session-command.js'
import {formatTable} from '../../core/table.js'
import {localTime} from '../../core/time.js'
import {conversationMarkdown} from '../../features/sessions/markdown.js'
import {readTranscript} from '../../features/sessions/transcript.js'

export default class SessionShow extends SessionCommand {
  static override description = 'Show a session and its conversation'
  static override examples = ['cc session show 5e2b', 'cc session show 5e2b --json']
  static override args = sessionIdArg
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(SessionShow)
    const transcript = readTranscript(this.openStore().find(args.id), (text) => this.warn(text))
    this.report(flags.json, transcript, () => {
      const {id, cwd, created, forked_from, models, file, messages} = transcript
      const started = created && localTime(created)
      const facts = {
        Session: id,
        Folder: cwd,
        Started: started,
        'Forked from': forked_from,
        Models: models.join(', '),
        Log: file,
      }
      const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []))
      return `${formatTable(rows)}\n\n${conversationMarkdown(messages).trimEnd()}`
    })
  }
}
