import type {Project} from '../../config/project.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Feature} from '../../engine/registry.js'
import {BOUND_GOAL, type Goal, Goals, goalExtension} from './goals.js'

export {assessGoal} from './assessment.js'

function goalNamedBy(project: Project, {goal}: RunOptions): Goal | undefined {
  return goal ? new Goals(project).findActive(goal === true ? undefined : goal) : undefined
}

export const goals: Feature = {
  name: 'goals',
  commands: () => import('./commands.js'),
  check: (project, options) => void goalNamedBy(project, options),
  join({project, options, session, warn}) {
    const goal = goalNamedBy(project, options)
    if (goal && session.state.get(BOUND_GOAL) !== goal.id) session.state.set(BOUND_GOAL, goal.id)
    return goalExtension(project, warn)
  },
}
