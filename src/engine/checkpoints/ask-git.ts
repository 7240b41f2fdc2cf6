import type {Env} from '../../core/host.js'
import {git} from '../../platform/git.js'

export const GIT_TIMEOUT_MS = 30_000

/** A question about a work tree, for which git starts no program that the repository names. */
export function askGit(top: string, env: Env, ...args: string[]): Promise<string> {
  const limits = {timeoutMs: GIT_TIMEOUT_MS, maxBytes: Number.POSITIVE_INFINITY}
  return git(args, {cwd: top, env, config: ['core.fsmonitor=false'], ...limits})
}
