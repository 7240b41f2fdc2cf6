import {Args} from '@oclif/core'
import {plainArgv} from '../cli/argv.js'
import {batchFlags, runBatchFile} from '../cli/batch-command.js'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {RUN_OPTIONAL_VALUES} from '../cli/run-flags.js'
import {CONVERSATION_FLAGS, refuseInConversation, seriesFlags, seriesIn, seriesOf, shellSide} from '../cli/series.js'
import {printable} from '../core/text.js'
import {describeResult} from '../features/batch/batch.js'
import type {TaskResult} from '../features/batch/ledger.js'
import {warningOnce} from '../features/jobs/separate-run.js'
import {say} from '../frontends/headless/trace.js'

export default class Batch extends CcCommand {
  static override description = 'Run many tasks, each in a worktree of its own, under one budget'
  static override examples = [
    'cc batch tasks.jsonl --jobs 4 --permission-mode acceptEdits --max-budget-usd 10',
    'cc batch tasks.jsonl --shard 2/4 --results results.jsonl --json',
  ]
  static slash = {
    category: 'Automation',
    argumentHint: 'TASKS.jsonl [--jobs N] [--verify COMMAND]',
    flags: [...Object.keys(batchFlags), ...CONVERSATION_FLAGS, 'rollback-on-failure'],
  }
  static override args = {
    tasks: Args.string({description: 'A {"id", "prompt", "verify"} a line', required: true, ignoreStdin: true}),
  }
  static override flags = {...batchFlags, ...seriesFlags, ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Batch, plainArgv(this.argv, Batch.flags, RUN_OPTIONAL_VALUES))
    const lineOf = (result: TaskResult): string =>
      flags.json ? JSON.stringify(result) : printable(describeResult(result))
    const print = (result: TaskResult): void => this.log(lineOf(result))
    if (this.live) {
      const {conversation, channel} = this.live
      refuseInConversation(flags, Batch.slash.flags)
      const series = await seriesIn(conversation, flags, this.config)
      const show = (result: TaskResult): void => channel.emit({type: 'notice', text: lineOf(result)})
      const side = {channel: warningOnce(channel), onResult: conversation.options.interactive ? show : print}
      const {isError, summary} = await runBatchFile(args.tasks, flags, series, side)
      this.log(summary)
      process.exitCode = Number(isError)
      return
    }
    const series = await seriesOf(flags, this.config)
    const {stopper, line, channel} = shellSide(flags, 'essential')
    const onResult = (result: TaskResult): void => line.above(() => print(result))
    const {isError, summary} = await runBatchFile(args.tasks, flags, series, {channel, onResult}).finally(() =>
      line.show(''),
    )
    say(summary)
    process.exitCode = stopper.exitCode(Number(isError))
  }
}
