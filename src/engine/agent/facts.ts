import type {Facts} from '../../core/extension.js'
import type {Workspace} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import {localDay} from '../../core/time.js'

/** The form that `/plan` reads a plan in. */
export const PLANNING_FACT =
  'When asked for a change, study the repository and end your reply with the plan, a step a line, each with its risk and ' +
  'the steps that it depends on:\n1. [low] What to do, and how to check it (after: none)\n2. [high] … (after: 1)'

export type Attendance = Pick<RunOptions, 'interactive' | 'programAnswers'>

function whoAnswers({interactive, programAnswers}: Attendance): string[] {
  if (interactive || programAnswers === 'approvals and questions') return []
  return programAnswers
    ? ['A call that needs approval is put to the user. Questions go unanswered, so decide and finish.']
    : ['Nobody is watching: approval cannot be given and questions go unanswered, so decide and finish.']
}

/** What every agent is told about its surroundings. */
export function surroundings({cwd, roots, gitRoot}: Workspace, permissions: string, attendance: Attendance): Facts {
  const others = roots.filter((root) => root !== cwd)
  return {
    environment: [
      `Working directory: ${cwd} (${gitRoot ? 'a git repository' : 'not a git repository'})`,
      ...(others.length > 0 ? [`You may also work in: ${others.join(', ')}`] : []),
      `Platform: ${process.platform}. Date: ${localDay(new Date())}.`,
      permissions,
      ...whoAnswers(attendance),
    ].join('\n'),
  }
}
