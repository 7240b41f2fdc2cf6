import path from 'node:path'
import type {ProjectOptions} from '../core/run-options.js'
import type {Setup} from '../engine/open.js'
import {conditionsOf, runOptionsOf, timeoutOf, withRollback} from '../features/jobs/index.js'
import {openReport} from '../features/sessions/index.js'
import type {UnattendedOptions} from '../frontends/headless/unattended.js'
import type {AgentFlags} from './agent-flags.js'

/** Reads the flags for `cc agent -p` and for the library alike. Paths start at `cwd`, never at the process's. */
export async function unattendedOptionsOf(
  flags: AgentFlags,
  setup: Setup,
  projectOptions: ProjectOptions,
): Promise<UnattendedOptions> {
  const absolute = (file: string): string => path.resolve(projectOptions.cwd, file)
  return {
    setup,
    run: withRollback(runOptionsOf(flags, projectOptions), flags),
    timeoutMs: timeoutOf(flags),
    conditions: await conditionsOf(flags, projectOptions.cwd),
    images: (flags.image ?? []).map(absolute),
    report: flags.report === undefined ? undefined : await openReport(absolute(flags.report)),
    worktree: flags.worktree === true,
  }
}
