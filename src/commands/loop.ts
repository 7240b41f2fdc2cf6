import {Args} from '@oclif/core'
import {promptOf} from '../cli/agent-command.js'
import {plainArgv} from '../cli/argv.js'
import {CcCommand} from '../cli/command.js'
import {loopFlags} from '../cli/loop-flags.js'
import {loopInConversation, splitLoopLine} from '../cli/loop-in-conversation.js'
import {loopInShell} from '../cli/loop-in-shell.js'
import {RUN_OPTIONAL_VALUES} from '../cli/run-flags.js'
import {CONVERSATION_FLAGS, refuseInConversation, seriesFlags} from '../cli/series.js'

export default class Loop extends CcCommand {
  static override description = 'Repeat a prompt or a command until a condition holds'
  static override strict = false
  static override usage = ['loop [FLAGS] PROMPT', 'loop [FLAGS] -- COMMAND [ARGUMENTS]']
  static override examples = [
    'cc loop --until-exit-zero --every 2m -- make check',
    'cc loop --every 1m --until DEPLOYED "check the deployment, and say DEPLOYED once it is live"',
    'cc loop --dynamic --max-budget-usd 2 --save watch "watch the build, and stop once it is green"',
    'cc loop --resume watch',
  ]
  static slash = {
    category: 'Automation',
    argumentHint: '[5m] [--until REGEX] [-n N] PROMPT | -- COMMAND',
    flags: ['every', 'until', 'until-exit-zero', 'max-iterations', 'dynamic', 'goal-assess', ...CONVERSATION_FLAGS],
  }
  static override args = {prompt: Args.string({description: 'What to do each round, or a /command', ignoreStdin: true})}
  static override flags = {...loopFlags, ...seriesFlags}

  async run(): Promise<void> {
    const {words, prompt: typed} = this.live ? splitLoopLine(this.live.args, Loop.flags) : {words: this.argv}
    const split = words.indexOf('--')
    const [own, command] = split < 0 ? [words] : [words.slice(0, split), words.slice(split + 1)]
    const {flags, argv} = await this.parse(Loop, plainArgv(own, Loop.flags, RUN_OPTIONAL_VALUES))
    if (!this.live) {
      process.exitCode = await loopInShell({prompt: promptOf(argv), command, flags}, this.config)
      return
    }
    refuseInConversation(flags, Loop.slash.flags)
    const prompt = typed ?? (argv.join(' ') || undefined)
    const result = await loopInConversation({prompt, command, flags}, this.live)
    this.live.channel.signal.throwIfAborted()
    this.report(flags.json, result, () => result.message)
    process.exitCode = Number(result.is_error)
  }
}
