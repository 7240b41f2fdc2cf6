import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {GoalCommand, keyResultFlag} from '../../cli/goal-command.js'
import {BOUND_GOAL} from '../../features/goals/goals.js'

export default class GoalSet extends GoalCommand {
  static override description = 'Set a goal that lasts across sessions'
  static override strict = false
  static override examples = ['cc goal set "ship the v2 API" --kr "tests pass" --kr "docs are migrated"']
  static override args = {objective: Args.string({description: 'What to reach', required: true, ignoreStdin: true})}
  static override flags = {...keyResultFlag, ...jsonFlag}

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(GoalSet)
    const goal = await this.goals.create(argv.join(' '), flags.kr ?? [])
    this.live?.conversation.session.state.set(BOUND_GOAL, goal.id)
    this.show(flags.json, goal)
    if (this.live && !flags.json) this.log('The model sees it from your next prompt on.')
  }
}
