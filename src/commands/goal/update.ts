import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {GoalCommand, goalArgument, keyResultFlag} from '../../cli/goal-command.js'
import {UsageError} from '../../core/errors.js'
import {GOAL_STATUSES} from '../../features/goals/goals.js'

const numbers = {multiple: true, multipleNonGreedy: true, min: 1, helpValue: 'N'} as const

export default class GoalUpdate extends GoalCommand {
  static override description = 'Record progress on a goal, or change what it says'
  static override examples = ['cc goal update goal-1 --done 1 --note "tests are in"', 'cc goal update --status paused']
  static override args = goalArgument
  static override flags = {
    ...keyResultFlag,
    done: Flags.integer({...numbers, description: 'Mark this key result as met'}),
    undone: Flags.integer({...numbers, description: 'Mark this key result as not met'}),
    progress: Flags.integer({min: 0, max: 100, description: 'Per cent (default: the share of key results met)'}),
    note: Flags.string({helpValue: 'TEXT', description: 'Add a note, which later runs are shown'}),
    objective: Flags.string({helpValue: 'TEXT', description: 'Reword the goal'}),
    status: Flags.option({options: GOAL_STATUSES, description: 'Pause, close or reopen it'})(),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(GoalUpdate)
    const {json, kr, note, ...rest} = flags
    if (Object.keys(flags).every((name) => name === 'json'))
      throw new UsageError('Say what to change: --done, --undone, --kr, --progress, --note, --objective or --status.')
    const change = {
      ...rest,
      addKeyResults: kr,
      note: note === undefined ? undefined : {by: 'user' as const, text: note},
    }
    this.show(json, await this.goals.update(args.id, change))
  }
}
