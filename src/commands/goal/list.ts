import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {GoalCommand} from '../../cli/goal-command.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {BOUND_GOAL} from '../../features/goals/goals.js'

export default class GoalList extends GoalCommand {
  static override description = "List this project's open goals, newest first"
  static override examples = ['cc goal list', 'cc goal list --all --json']
  static override flags = {all: Flags.boolean({description: 'Include closed goals'}), ...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(GoalList)
    const goals = this.goals
      .list()
      .filter(({status}) => flags.all || status === 'active' || status === 'paused')
      .reverse()
    const bound = this.live?.conversation.session.state.get(BOUND_GOAL)
    const rows = goals.map(({id, status, progress, objective}) => [
      id,
      id === bound ? `${status}, in use` : status,
      `${progress}%`,
      oneLine(objective, 60),
    ])
    this.report(flags.json, goals, () => formatTable(rows, [2]) || 'No open goal. Set one with: cc goal set "…"')
  }
}
