import {UsageError} from '../../core/errors.js'
import {BOUND_GOAL} from '../../features/goals/goals.js'
import GoalList from './list.js'
import GoalSet from './set.js'

export default class Goal extends GoalList {
  static override description = 'Set and track goals that last across sessions'
  static override examples = ['cc goal', 'cc goal set "ship v2" --kr "tests pass"', 'cc agent -p "go on" --goal']
  static override strict = false
  static slash = {category: 'Automation', argumentHint: '[TEXT | use [ID] | clear | assess | show | update | close]'}

  override async run(): Promise<void> {
    const [word = '-', id] = this.argv
    if (word.startsWith('-')) return super.run()
    if (!this.live) throw new UsageError(`"${word}" is not a goal command. Use set, list, show, update or close.`)
    const {conversation, channel} = this.live
    const verb = this.argv.length <= (word.toLowerCase() === 'use' ? 2 : 1) ? word.toLowerCase() : undefined
    if (verb === 'clear') {
      conversation.session.state.set(BOUND_GOAL, null)
      return this.log('This conversation works toward no goal now.')
    }
    if (verb === 'assess')
      return this.show(
        false,
        await (await import('../../features/goals/assessment.js')).assessGoal(conversation, channel),
      )
    if (verb !== 'use') return GoalSet.prototype.run.call(this)
    const goal = this.goals.findActive(id)
    conversation.session.state.set(BOUND_GOAL, goal.id)
    this.show(false, goal)
  }
}
