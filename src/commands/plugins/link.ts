import {Args, Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PluginsCommand, RIGHTS_NOTICE} from '../../cli/plugins-command.js'

export default class PluginsLink extends PluginsCommand {
  static override description = 'Use a plugin from the folder where you are writing it'
  static override examples = ['cc plugins link', 'cc plugins link ../standup']
  static override args = {path: Args.string({description: "The plugin's folder", default: '.', ignoreStdin: true})}
  static override flags = {
    install: Flags.boolean({allowNo: true, description: 'Install its dependencies (default: if they are missing)'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PluginsLink)
    this.warn(RIGHTS_NOTICE)
    await this.reportGains(flags.json, await this.installer.link(args.path, flags.install), 'Linked.')
  }
}
