import type {Facts} from '../../core/extension.js'
import type {Workspace} from '../../core/host.js'
import type {Mode} from '../../core/permissions.js'
import {localDay} from '../../core/time.js'

const MODE_FACTS: Record<Mode, string> = {
  plan: 'Permission mode: plan. Only reading is allowed; change nothing.',
  default: 'Permission mode: default. Commands that are not read-only need a rule or approval.',
  acceptEdits:
    'Permission mode: acceptEdits. Edits, builds and tests are allowed; pushing, installing from the network and deleting need approval.',
  workspace: 'Permission mode: workspace. Edits, builds, tests and installs are allowed; pushing needs approval.',
  bypassPermissions:
    'Permission mode: bypassPermissions. Calls run without approval, so take care with what cannot be undone.',
}

/** The form that `/plan` reads a plan in. */
export const PLANNING_FACT =
  'When asked for a change, study the repository and end your reply with the plan, a step a line, each with its risk and ' +
  'the steps that it depends on:\n1. [low] What to do, and how to check it (after: none)\n2. [high] … (after: 1)'

/** What every agent is told about its surroundings. */
export function surroundings({cwd, roots, gitRoot}: Workspace, mode: Mode, attended: boolean): Facts {
  const others = roots.filter((root) => root !== cwd)
  return {
    environment: [
      `Working directory: ${cwd} (${gitRoot ? 'a git repository' : 'not a git repository'})`,
      ...(others.length > 0 ? [`You may also work in: ${others.join(', ')}`] : []),
      `Platform: ${process.platform}. Date: ${localDay(new Date())}.`,
      MODE_FACTS[mode],
      ...(attended
        ? []
        : ['Nobody is watching: approval cannot be given and questions go unanswered, so decide and finish.']),
    ].join('\n'),
  }
}
