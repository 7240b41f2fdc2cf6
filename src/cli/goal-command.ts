import {Args, Flags} from '@oclif/core'
import {describeGoal, type Goal, Goals} from '../features/goals/goals.js'
import {CcCommand} from './command.js'

export const goalArgument = {
  id: Args.string({description: 'The goal (default: the newest active one)', ignoreStdin: true}),
}

export const keyResultFlag = {
  kr: Flags.string({multiple: true, multipleNonGreedy: true, helpValue: 'TEXT', description: 'Add a key result'}),
}

export abstract class GoalCommand extends CcCommand {
  protected get goals(): Goals {
    return new Goals(this.openProject())
  }

  protected show(json: boolean | undefined, goal: Goal): void {
    this.report(json, goal, () => describeGoal(goal))
  }
}
