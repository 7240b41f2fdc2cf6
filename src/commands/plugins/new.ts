import {Args} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {hostOf} from '../../cli/oclif.js'
import {scaffoldPlugin} from '../../cli/plugins/scaffold.js'

export default class PluginsNew extends CcCommand {
  static override description = 'Write a TypeScript plugin, with a command and a test, in a new folder'
  static override examples = ['cc plugins new standup', 'cc plugins new @team/cc-plugin-standup']
  static override args = {name: Args.string({description: 'Its name on npm', required: true, ignoreStdin: true})}
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PluginsNew)
    const made = scaffoldPlugin(args.name, process.cwd(), hostOf(this.config))
    const steps = [
      `cd ${made.folderName}`,
      'npm install',
      'npm test',
      'cc plugins link',
      `cc agent -p /${made.command}`,
    ]
    this.report(flags.json, made, () => [`Wrote ${made.root}. Next:`, ...steps].join('\n  '))
  }
}
