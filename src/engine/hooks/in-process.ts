import {messageOf} from '../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import type {PluginHost} from '../plugins/host.js'
import type {Hook} from './config.js'
import type {HookRun} from './reply.js'

/** Runs a plugin's hook, and gives what it returns as a command's output. Any failure counts as no answer. */
export async function runInProcess(
  hook: Hook,
  {bundle, module}: NonNullable<Hook['inProcess']>,
  payload: JsonObject,
  {plugins, signal}: {plugins: PluginHost; signal: AbortSignal},
): Promise<HookRun> {
  const failed = (failure: string, stderr = ''): HookRun => ({hook, code: null, stdout: '', stderr, failure})
  const expiry = new AbortController()
  const timer = setTimeout(() => expiry.abort(), hook.timeoutSeconds * 1000)
  const until = AbortSignal.any([signal, expiry.signal])
  try {
    const context = (await plugins.contexts())(bundle, until)
    const call = (exported: unknown): unknown => {
      if (typeof exported !== 'function') throw new Error('its default export is not a function')
      return exported(payload, context)
    }
    const reply = (await module.run(call, {signal: until, warn: plugins.warn})) ?? {}
    if (!isJsonObject(reply)) return failed('returned something other than a reply object or nothing')
    return {hook, code: 0, stdout: JSON.stringify(reply), stderr: ''}
  } catch (error) {
    return expiry.signal.aborted
      ? failed(`timed out after ${hook.timeoutSeconds} s`)
      : failed('failed', messageOf(error))
  } finally {
    clearTimeout(timer)
  }
}
