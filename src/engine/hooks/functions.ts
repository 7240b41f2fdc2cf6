// Hooks that are functions: a plugin's, or those of the program that drives the run.
import {unlessAborted} from '../../core/abort.js'
import type {HookCallback} from '../../core/hooks.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import type {PluginHost} from '../plugins/host.js'
import type {Hook} from './config.js'
import type {HookRun} from './reply.js'
import {failedRun, withinTimeLimit} from './time-limit.js'

const replied = (hook: Hook, reply: JsonObject): HookRun => ({hook, code: 0, stdout: JSON.stringify(reply), stderr: ''})

/** A function's reply stands for a command's output, and its exception for a command that could not start. */
export function callHook(hook: Hook, call: HookCallback, payload: JsonObject, signal: AbortSignal): Promise<HookRun> {
  return withinTimeLimit(hook, signal, 'failed', async (until) => {
    const reply = (await unlessAborted(until, () => call(payload, until))) ?? {}
    if (!isJsonObject(reply)) throw new Error(`it returned ${JSON.stringify(reply)}, not an object or nothing`)
    return replied(hook, reply)
  })
}

/** Runs a plugin's hook, and gives what it returns as a command's output. Any failure counts as no answer. */
export function runInProcess(
  hook: Hook,
  {bundle, module}: NonNullable<Hook['inProcess']>,
  payload: JsonObject,
  {plugins, signal}: {plugins: PluginHost; signal: AbortSignal},
): Promise<HookRun> {
  return withinTimeLimit(hook, signal, 'failed', async (until) => {
    const context = (await plugins.contexts())(bundle, until)
    const call = (exported: unknown): unknown => {
      if (typeof exported !== 'function') throw new Error('its default export is not a function')
      return exported(payload, context)
    }
    const reply = (await module.run(call, {signal: until, warn: plugins.warn})) ?? {}
    return isJsonObject(reply)
      ? replied(hook, reply)
      : failedRun(hook, 'returned something other than a reply object or nothing')
  })
}
