import type {Project} from '../../config/project.js'
import {unlessAborted} from '../../core/abort.js'
import {messageOf} from '../../core/errors.js'
import type {HookCallback, HookEvent, HookOutcome, HookSession} from '../../core/hooks.js'
import {isJsonObject} from '../../core/json.js'
import {decodeText} from '../../platform/files.js'
import {runProcess} from '../../platform/process.js'
import type {PluginHost} from '../plugins/host.js'
import type {Hook} from './config.js'
import {runInProcess} from './in-process.js'
import {payloadOf} from './payload.js'
import {type HookRun, mergeOutcomes, outcomeOf} from './reply.js'
import {fromHookInput} from './tool-shape.js'

/** The shell's codes for a command that is not executable, and for one that is not there. */
const COULD_NOT_START = [126, 127]
/** The shell reports a command that a signal ended as 128 and the signal's number. */
const KILLED_CODES = {from: 129, to: 159}

function failureOf(code: number | null, timedOut: boolean, hook: Hook): string | undefined {
  if (timedOut) return `timed out after ${hook.timeoutSeconds} s`
  if (code === null || (code >= KILLED_CODES.from && code <= KILLED_CODES.to)) return 'was killed by a signal'
  return COULD_NOT_START.includes(code) ? 'could not be started' : undefined
}

/** A function's reply stands for a command's output, and its exception for a command that could not start. */
async function callHook(hook: Hook, call: HookCallback, input: string, signal: AbortSignal): Promise<HookRun> {
  const late = new AbortController()
  const timer = setTimeout(() => late.abort(), hook.timeoutSeconds * 1000)
  const until = AbortSignal.any([signal, late.signal])
  try {
    const reply = (await unlessAborted(until, () => call(JSON.parse(input), until))) ?? {}
    if (!isJsonObject(reply)) throw new Error(`it returned ${JSON.stringify(reply)}, not an object or nothing`)
    return {hook, code: 0, stdout: JSON.stringify(reply), stderr: ''}
  } catch (error) {
    if (late.signal.aborted) return {hook, code: null, stdout: '', stderr: '', failure: failureOf(null, true, hook)}
    return {hook, code: null, stdout: '', stderr: messageOf(error), failure: 'failed'}
  } finally {
    clearTimeout(timer)
  }
}

async function runHook(hook: Hook, input: string, project: Project, signal: AbortSignal): Promise<HookRun> {
  if (hook.call) return callHook(hook, hook.call, input, signal)
  const cwd = hook.folder ?? project.workspace.cwd
  const projectRoot = hook.folder ?? project.workspace.projectRoot
  const expand = (word: string): string => word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => projectRoot)
  const [file, args] = hook.args ? [expand(hook.command), hook.args.map(expand)] : ['/bin/sh', ['-c', hook.command]]
  const env = {...project.env, CLAUDE_PROJECT_DIR: projectRoot}
  try {
    const result = await runProcess(file, args, {cwd, env, input, signal, timeoutMs: hook.timeoutSeconds * 1000})
    const failure = failureOf(result.code, result.timedOut, hook)
    return {hook, code: result.code, stdout: decodeText(result.stdout), stderr: decodeText(result.stderr), failure}
  } catch (error) {
    return {hook, code: null, stdout: '', stderr: messageOf(error), failure: 'could not be started'}
  }
}

/** Runs hooks side by side, and merges their replies. */
export async function runHooks(
  hooks: Hook[],
  {event, session, project, plugins}: {event: HookEvent; session: HookSession; project: Project; plugins: PluginHost},
  signal: AbortSignal,
): Promise<{runs: HookRun[]; outcome: HookOutcome}> {
  const input = `${JSON.stringify(payloadOf(event, session, project))}\n`
  const runs = await Promise.all(
    hooks.map((hook) =>
      hook.inProcess
        ? runInProcess(hook, hook.inProcess, JSON.parse(input), {plugins, signal})
        : runHook(hook, input, project, signal),
    ),
  )
  signal.throwIfAborted()
  const outcomes = runs
    .map(outcomeOf)
    .map(({updatedInput, ...outcome}) =>
      updatedInput && 'call' in event
        ? {...fromHookInput(updatedInput, event, project.catalog.tools), ...outcome}
        : outcome,
    )
  return {runs, outcome: mergeOutcomes(outcomes)}
}
