import {Args} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {configuredOutputStyle} from '../../features/output-styles/styles.js'

export default class OutputStyleShow extends CcCommand {
  static override description = 'Show what an output style tells the model'
  static override examples = ['<%= config.bin %> output-style show explanatory']
  static override args = {
    name: Args.string({description: 'The style; by default, the one in the settings', ignoreStdin: true}),
  }
  static override flags = {...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(OutputStyleShow)
    const style = configuredOutputStyle(this.openProject(), args.name)
    this.report(flags.json, style, () =>
      `${style.name} (${style.file ?? 'built in'}): ${style.description}\n\n${style.instructions}`.trim(),
    )
  }
}
