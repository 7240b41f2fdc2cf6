import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand} from '../../cli/permissions-command.js'
import {describeRules} from '../../engine/permissions/report.js'
import {removeRules} from '../../engine/permissions/rules/edit.js'

export default class PermissionsReset extends PermissionsCommand {
  static override description = 'Remove all your local rules for this project, such as those of "always" answers'
  static override examples = ['cc permissions reset']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(PermissionsReset)
    const project = this.openProject()
    const removed = await removeRules(project, ['local'], () => true)
    this.report(flags.json, removed, () =>
      removed.length > 0 ? `Removed:\n${describeRules(removed, project.workspace.cwd)}` : 'There are no local rules.',
    )
  }
}
