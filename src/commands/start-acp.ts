import {UsageError} from '../core/errors.js'
import type {Call} from '../engine/commands/index.js'
import {type RunFlags, runOptionsOf} from '../features/jobs/index.js'
import {serveAcp} from '../frontends/acp/index.js'

export function startAcp({flags, setup, projectOptions}: Call<RunFlags>): Promise<number> {
  if (process.stdin.isTTY)
    throw new UsageError('"cc acp" is for an editor to start. To talk to the agent here, run "cc agent".')
  const run = runOptionsOf(flags, projectOptions, true)
  // The editor at the other end takes the approvals, so no second one is looked for.
  return serveAcp({setup, run: {...run, ide: run.ide ?? false}})
}
