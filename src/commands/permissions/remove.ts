import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {
  decisionAndRules,
  PermissionsCommand,
  scopeFlags,
  scopeOf,
  withWholeRules,
} from '../../cli/permissions-command.js'
import {CcError, UsageError} from '../../core/errors.js'
import {describeRules} from '../../engine/permissions/report.js'
import {removeRules} from '../../engine/permissions/rules/edit.js'

export default class PermissionsRemove extends PermissionsCommand {
  static override description = "Remove rules from the project's shared and local settings, or from one file"
  static override examples = ['cc permissions remove "Bash(npm test:*)"', 'cc permissions remove deny WebSearch --user']
  static override strict = false
  static override args = {
    rule: Args.string({description: 'As "list" shows it; allow, ask or deny may come first', ignoreStdin: true}),
  }
  static override flags = {...scopeFlags, ...jsonFlag}

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(PermissionsRemove, withWholeRules(this.argv))
    const {decision, rules} = decisionAndRules(argv)
    if (rules.length === 0) throw new UsageError('Give the rule to remove, as in: remove "Bash(npm test:*)"')
    const project = this.openProject()
    const scope = scopeOf(flags)
    const removed = await removeRules(
      project,
      scope ? [scope] : ['local', 'project'],
      (list, text) => list === (decision ?? list) && rules.includes(text),
    )
    const missing = rules.filter((text) => !removed.some(({rule}) => rule === text))
    if (removed.length > 0)
      this.report(flags.json, removed, () => `Removed:\n${describeRules(removed, project.workspace.cwd)}`)
    if (missing.length > 0)
      throw new CcError(
        `The ${scope ?? "project's"} settings have no such rule: ${missing.join(', ')}. "cc permissions list" shows each rule's file; yours need --user.`,
      )
  }
}
