import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {createAgentFile} from '../../features/sub-agents/scaffold.js'

export default class AgentsNew extends CcCommand {
  static override description = 'Start a sub-agent definition in .claude/agents/'
  static override examples = [
    'cc agents new review:security --description "Audits for injection" --tools read_file,search_files',
  ]
  static override args = {
    name: Args.string({description: 'Its name; a:b is the file a/b.md', required: true, ignoreStdin: true}),
  }
  static override flags = {
    description: Flags.string({description: 'When the model should use it'}),
    tools: Flags.string({description: "The only tools that it gets, with commas between (default: its parent's)"}),
    model: Flags.string({description: "Its model (default: its parent's)"}),
    personal: Flags.boolean({description: 'Put it in ~/.claude/agents/, for every project'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(AgentsNew)
    const file = createAgentFile(this.openProject(), args.name, flags)
    this.report(
      flags.json,
      {name: args.name, file},
      () => `Wrote ${file}. Edit it, then try: cc agents run ${args.name} "a task"`,
    )
  }
}
