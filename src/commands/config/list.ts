import {jsonFlag} from '../../cli/command.js'
import {ConfigCommand} from '../../cli/config-command.js'

export default class ConfigList extends ConfigCommand {
  static override description = 'List the settings in force, each with its file; keys are masked'
  static override examples = ['cc config list', 'cc config list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    this.list((await this.parse(ConfigList)).flags.json)
  }
}
