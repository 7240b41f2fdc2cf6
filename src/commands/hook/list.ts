import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {describeHooks, hookData, hooksInForce} from '../../engine/hooks/report.js'

export default class HookList extends CcCommand {
  static override description = 'List the hooks in force, each with the settings file that it is from'
  static override examples = ['cc hook list', 'cc hook list --trust --json']
  static override flags = {
    settings: Flags.string({description: 'One more settings file, or JSON'}),
    trust: Flags.boolean({description: "Include the project's hooks even if it is not trusted"}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(HookList)
    const project = this.openProject({settings: flags.settings, trust: flags.trust})
    const hooks = hooksInForce(project, (text) => this.warn(text), {below: true})
    this.report(flags.json, hooks.map(hookData), () =>
      hooks.length > 0
        ? describeHooks(hooks, project.workspace.cwd)
        : 'No hooks are in force. They go under "hooks" in .claude/settings.json.',
    )
  }
}
