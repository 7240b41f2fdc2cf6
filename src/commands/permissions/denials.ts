import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand} from '../../cli/permissions-command.js'
import {describeDenials} from '../../engine/permissions/report.js'

export default class PermissionsDenials extends PermissionsCommand {
  static override description = 'List the calls that were denied in a session, and why'
  static override examples = ['cc permissions denials', 'cc permissions denials 3f2a --json']
  static override args = {
    session: Args.string({description: "Its id, or the start of it (default: this project's last)", ignoreStdin: true}),
  }
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PermissionsDenials)
    const {denials} = await this.denialsOf(args.session)
    const data = denials.map(({tool, input, reason, suggestions}) => ({tool, input, reason, suggestions}))
    this.report(flags.json, data, () => describeDenials(denials) || 'No call was denied in this session.')
  }
}
