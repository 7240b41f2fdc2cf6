import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand, sourceFlags} from '../../cli/permissions-command.js'
import {messageOf} from '../../core/errors.js'
import {allNestedLayers, nestedRulesOf} from '../../engine/permissions/nested.js'
import {describeRules, listedRules} from '../../engine/permissions/report.js'
import {loadRules} from '../../engine/permissions/rules/load.js'

export default class PermissionsList extends PermissionsCommand {
  static override description = 'List the rules in force, each with the file that it is from'
  static override examples = ['cc permissions list', 'cc permissions list --settings ci.json --json']
  static override hiddenAliases = ['permissions:rules']
  static override flags = {...sourceFlags, ...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(PermissionsList)
    const project = this.openAsRun({settings: flags.settings, trust: flags.trust})
    const nested = allNestedLayers(project, (error) => this.warn(messageOf(error)))
    const rules = listedRules([
      ...loadRules(project, this.live?.conversation.options ?? {}, (text) => this.warn(text)),
      ...nestedRulesOf(nested, project),
    ])
    this.report(flags.json, rules, () => describeRules(rules, project.workspace.cwd))
  }
}
