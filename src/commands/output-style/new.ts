import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {createOutputStyle} from '../../features/output-styles/styles.js'

export default class OutputStyleNew extends CcCommand {
  static override description = 'Start an output style in .claude/output-styles/'
  static override examples = ['<%= config.bin %> output-style new reviewer --description "Blunt code review"']
  static override args = {name: Args.string({description: 'The name of the style', required: true, ignoreStdin: true})}
  static override flags = {
    description: Flags.string({description: 'One line that says what the style is for'}),
    personal: Flags.boolean({description: 'Put it in ~/.claude/output-styles/, for every project'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(OutputStyleNew)
    const file = createOutputStyle(this.openProject(), args.name, flags)
    this.report(
      flags.json,
      {name: args.name, file},
      () => `Wrote ${file}. Edit it, then use it with --output-style ${args.name}.`,
    )
  }
}
