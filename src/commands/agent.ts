import {Args, Flags} from '@oclif/core'
import {agentFlags, promptOf, startHeadless, startRepl, withJsonFailure} from '../cli/agent-command.js'
import {plainArgv} from '../cli/argv.js'
import {CcCommand} from '../cli/command.js'
import {RUN_OPTIONAL_VALUES} from '../cli/run-flags.js'

export default class Agent extends CcCommand {
  static override description = 'Talk to the coding agent, or with -p give it one job'
  static override aliases = ['a']
  static override strict = false
  static override examples = [
    'cc agent',
    'cc agent -p "fix the failing test" --permission-mode acceptEdits --verify "npm test"',
    'git diff | cc agent -p "review this" --output-format json --max-turns 8',
    'cc agent -p "now add a test" --continue',
  ]
  static override args = {
    prompt: Args.string({description: 'What to do, or a /command; @path attaches a file', ignoreStdin: true}),
  }
  static override flags = {
    print: Flags.boolean({char: 'p', description: 'Run unattended, print the result and exit'}),
    ...agentFlags,
  }

  async run(): Promise<void> {
    process.exitCode = await withJsonFailure(this.argv, async () => {
      const {flags, argv} = await this.parse(Agent, plainArgv(this.argv, Agent.flags, RUN_OPTIONAL_VALUES))
      return (flags.print ? startHeadless : startRepl)(flags, promptOf(argv), this.config)
    })
  }
}
