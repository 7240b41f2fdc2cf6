import {messageOf} from '../../core/errors.js'
import type {Hook} from './config.js'
import type {HookRun} from './reply.js'

export const timeOutOf = (hook: Hook): string => `timed out after ${hook.timeoutSeconds} s`

export function failedRun(hook: Hook, failure: string, stderr = ''): HookRun {
  return {hook, code: null, stdout: '', stderr, failure}
}

/** Runs a hook that is not a process. If `work` throws before its time is up, the run fails with `failure`. */
export async function withinTimeLimit(
  hook: Hook,
  signal: AbortSignal,
  failure: string,
  work: (until: AbortSignal) => Promise<HookRun>,
): Promise<HookRun> {
  const expiry = new AbortController()
  const timer = setTimeout(() => expiry.abort(), hook.timeoutSeconds * 1000)
  try {
    return await work(AbortSignal.any([signal, expiry.signal]))
  } catch (error) {
    return expiry.signal.aborted ? failedRun(hook, timeOutOf(hook)) : failedRun(hook, failure, messageOf(error))
  } finally {
    clearTimeout(timer)
  }
}
