import {Args} from '@oclif/core'
import {agentFlags, promptOf, startHeadless, withJsonFailure} from '../../cli/agent-command.js'
import {plainArgv} from '../../cli/argv.js'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {RUN_OPTIONAL_VALUES} from '../../cli/run-flags.js'
import {CcError, UsageError} from '../../core/errors.js'

const {agent: _named, ...otherFlags} = agentFlags

export default class AgentsRun extends CcCommand {
  static override description = 'Give one job to a sub-agent, unattended'
  static override strict = false
  static override examples = [
    'cc agents run explorer "where are sessions stored?"',
    'cc agents run review:security "audit @src/auth.js" --json',
  ]
  static override args = {
    name: Args.string({description: 'The sub-agent', required: true, ignoreStdin: true}),
    prompt: Args.string({description: 'What to do; @path attaches a file', ignoreStdin: true}),
  }
  static override flags = {...otherFlags, ...jsonFlag}

  async run(): Promise<void> {
    if (this.live) return this.runInConversation(this.live)
    process.exitCode = await withJsonFailure(this.argv, async () => {
      const {args, flags, argv} = await this.parse(
        AgentsRun,
        plainArgv(this.argv, AgentsRun.flags, RUN_OPTIONAL_VALUES),
      )
      const format = flags['output-format'] ?? (flags.json ? 'json' : undefined)
      return startHeadless({...flags, agent: args.name, 'output-format': format}, promptOf(argv.slice(1)), this.config)
    })
  }

  private async runInConversation({conversation, channel}: NonNullable<CcCommand['live']>): Promise<void> {
    const [type, ...words] = this.argv
    if (!type || words.length === 0)
      throw new UsageError('Name a sub-agent and a task, as in: /agents run explorer find the parser')
    const {text, failure} = await conversation.delegate({type, prompt: words.join(' ')}, channel)
    if (failure !== undefined) throw new CcError(failure)
    this.log(text)
  }
}
