import {jsonFlag} from '../../cli/command.js'
import {ConfigCommand, keyArg} from '../../cli/config-command.js'

export default class ConfigGet extends ConfigCommand {
  static override description = 'Show one setting, or a group of them; keys are masked'
  static override examples = ['cc config get llm.model', 'cc config get llm --json']
  static override args = keyArg
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(ConfigGet)
    this.get(flags.json, args.key)
  }
}
