import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand, sourceFlags} from '../../cli/permissions-command.js'
import {plural} from '../../core/text.js'
import {lintRules} from '../../engine/permissions/lint/index.js'
import {describeProblem} from '../../engine/permissions/report.js'

export default class PermissionsLint extends PermissionsCommand {
  static override description = 'Find rules that are misspelt, never match, are overruled or allow any command'
  static override examples = ['cc permissions lint', 'cc permissions lint --settings ci.json --json']
  static override flags = {settings: sourceFlags.settings, ...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(PermissionsLint)
    // Nothing is run, and the rules of a project are best checked before it is trusted.
    const project = this.openProject({settings: flags.settings, trust: true})
    const {checked, problems} = lintRules(project)
    const lines = problems.map((problem) => describeProblem(problem, project.workspace.cwd))
    const summary = `${plural(problems.length, 'problem')} in ${plural(checked, 'rule')}.`
    this.report(flags.json, {checked, problems}, () => [...lines, summary].join('\n'))
    if (problems.length > 0) process.exitCode = 1
  }
}
