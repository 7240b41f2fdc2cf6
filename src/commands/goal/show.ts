import {jsonFlag} from '../../cli/command.js'
import {GoalCommand, goalArgument} from '../../cli/goal-command.js'

export default class GoalShow extends GoalCommand {
  static override description = 'Show a goal with its key results and notes'
  static override examples = ['cc goal show', 'cc goal show goal-2 --json']
  static override args = goalArgument
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(GoalShow)
    this.show(flags.json, this.goals.find(args.id))
  }
}
