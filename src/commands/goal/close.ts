import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {GoalCommand, goalArgument} from '../../cli/goal-command.js'

export default class GoalClose extends GoalCommand {
  static override description = 'Close a goal; it stays on record'
  static override examples = ['cc goal close goal-1', 'cc goal close goal-2 --abandon']
  static override args = goalArgument
  static override flags = {abandon: Flags.boolean({description: 'Close it as not reached'}), ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(GoalClose)
    const change = flags.abandon ? ({status: 'abandoned'} as const) : ({status: 'done', progress: 100} as const)
    this.show(flags.json, await this.goals.update(args.id, change))
  }
}
