import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand} from '../../cli/permissions-command.js'
import {describeSuggestions} from '../../engine/permissions/report.js'
import PermissionsDenials from './denials.js'

export default class PermissionsSuggest extends PermissionsCommand {
  static override description = "Show the narrowest rules that would have let a session's denied calls through"
  static override examples = ['cc permissions suggest', 'cc permissions suggest 3f2a --json']
  static override args = PermissionsDenials.args
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PermissionsSuggest)
    const {sessionId, denials} = await this.denialsOf(args.session)
    const rules = [...new Set(denials.flatMap(({suggestions}) => suggestions))]
    const hopeless = denials.filter(({suggestions}) => suggestions.length === 0)
    const unliftable = [...new Map(hopeless.map((denial) => [denial.reason, denial])).values()]
    const data = {
      session_id: sessionId,
      rules,
      unliftable: unliftable.map(({tool, input, reason}) => ({tool, input, reason})),
    }
    this.report(flags.json, data, () => describeSuggestions(rules, unliftable) || 'No call was denied in this session.')
  }
}
