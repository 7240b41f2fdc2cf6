import {Args} from '@oclif/core'
import {promptOf} from '../cli/agent-command.js'
import {plainArgv} from '../cli/argv.js'
import {CcCommand} from '../cli/command.js'
import {loopFlags} from '../cli/loop-flags.js'
import {loopInConversation} from '../cli/loop-in-conversation.js'
import {loopInShell} from '../cli/loop-in-shell.js'
import {RUN_OPTIONAL_VALUES} from '../cli/run-flags.js'
import {seriesFlags} from '../cli/series.js'

export default class Loop extends CcCommand {
  static override description = 'Repeat a prompt or a command until a condition holds'
  static override strict = false
  static override usage = ['loop [FLAGS] PROMPT', 'loop [FLAGS] -- COMMAND [ARGUMENTS]']
  static override examples = [
    'cc loop --every 30s --until-exit-zero -- npm test',
    'cc loop --every 1m --until DEPLOYED "check the deployment, and say DEPLOYED once it is live"',
    'cc loop --dynamic --max-budget-usd 2 --save watch "watch the build, and stop once it is green"',
    'cc loop --resume watch',
  ]
  static slash = {category: 'Automation', argumentHint: '[5m] [--until REGEX] [-n N] PROMPT | -- COMMAND'}
  static override args = {prompt: Args.string({description: 'What to do each round, or a /command', ignoreStdin: true})}
  static override flags = {...loopFlags, ...seriesFlags}

  async run(): Promise<void> {
    const split = this.argv.indexOf('--')
    const [own, command] = split < 0 ? [this.argv] : [this.argv.slice(0, split), this.argv.slice(split + 1)]
    // "/loop 5m check the build", as Claude Code has it.
    const every = this.live && /^\d+[smhd]$/i.test(own[0] ?? '') ? ['--every'] : []
    const {flags, argv} = await this.parse(Loop, plainArgv([...every, ...own], Loop.flags, RUN_OPTIONAL_VALUES))
    if (!this.live) {
      process.exitCode = await loopInShell({prompt: promptOf(argv), command, flags}, this.config)
      return
    }
    const result = await loopInConversation({prompt: argv.join(' ') || undefined, command, flags}, this.live)
    this.live.channel.signal.throwIfAborted()
    this.report(flags.json, result, () => result.message)
    process.exitCode = Number(result.is_error)
  }
}
