import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {
  decisionAndRules,
  PermissionsCommand,
  scopeFlags,
  scopeOf,
  withWholeRules,
} from '../../cli/permissions-command.js'
import {UsageError} from '../../core/errors.js'
import {lintRules} from '../../engine/permissions/lint/index.js'
import {addRules} from '../../engine/permissions/rules/edit.js'
import {displayPath} from '../../platform/paths.js'

export default class PermissionsAdd extends PermissionsCommand {
  static override description = "Add rules to the project's settings; from a conversation, to your local ones"
  static override examples = [
    'cc permissions add deny "Bash(git push:*)"',
    'cc permissions add allow "Bash(npm test:*)" "Read(~/notes/**)" --local',
  ]
  static override strict = false
  static override args = {
    decision: Args.string({description: 'allow, ask or deny', ignoreStdin: true}),
    rule: Args.string({description: 'Tool or Tool(pattern)', ignoreStdin: true}),
  }
  static override flags = {...scopeFlags, ...jsonFlag}

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(PermissionsAdd, withWholeRules(this.argv))
    const {decision, rules} = decisionAndRules(argv)
    if (!decision || rules.length === 0)
      throw new UsageError('Give allow, ask or deny, and a rule, as in: add allow "Bash(npm test:*)"')
    const project = this.openProject()
    const {file, added} = await addRules(project, scopeOf(flags) ?? (this.live ? 'local' : 'project'), decision, rules)
    for (const {rule = '', source, message} of lintRules(this.openAsRun()).problems)
      if (source === file && added.includes(rule)) this.warn(`${rule}: ${message}`)
    const name = displayPath(file, project.workspace.cwd)
    this.report(flags.json, {file, decision, added}, () =>
      added.length > 0 ? `Added to ${name}: ${decision} ${added.join(', ')}` : `${name} has that already.`,
    )
  }
}
