import {jsonFlag} from '../../cli/command.js'
import {PluginsCommand} from '../../cli/plugins-command.js'

export default class PluginsUpdate extends PluginsCommand {
  static override description = 'Update the installed plugins from where each came'
  static override examples = ['cc plugins update']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(PluginsUpdate)
    await this.reportGains(
      flags.json,
      await this.installer.update((text) => this.warn(text)),
      'No plugin is installed.',
    )
  }
}
