import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {HookEvent, HookOutcome, HookSession} from '../../core/hooks.js'
import {decodeText} from '../../platform/files.js'
import {runProcess} from '../../platform/process.js'
import type {PluginHost} from '../plugins/host.js'
import type {Hook} from './config.js'
import {variablesSetBy, withEnvFile} from './env-file.js'
import {callHook, runInProcess} from './functions.js'
import {payloadOf} from './payload.js'
import {type HookRun, mergeOutcomes, outcomeOf, WITHHELD} from './reply.js'
import {complainsOfMissingScript, startFolderOf, variablesOf} from './scripts.js'
import {failedRun, timeOutOf} from './time-limit.js'
import {fromHookInput} from './tool-shape.js'

/** The shell's codes for a command that is not executable, and for one that is not there. */
const COULD_NOT_START = [126, 127]
/** The shell reports a command that a signal ended as 128 and the signal's number. */
const KILLED_CODES = {from: 129, to: 159}

function failureOf(code: number | null, timedOut: boolean, hook: Hook): string | undefined {
  if (timedOut) return timeOutOf(hook)
  if (code === null || (code >= KILLED_CODES.from && code <= KILLED_CODES.to)) return 'was killed by a signal'
  return COULD_NOT_START.includes(code) ? 'could not be started' : undefined
}

async function runCommand(hook: Hook, input: string, project: Project, signal: AbortSignal): Promise<HookRun> {
  const cwd = startFolderOf(hook, project)
  const env = variablesOf(hook, project)
  const expand = (word: string): string =>
    word.replace(/\$\{(CLAUDE_(?:PROJECT_DIR|SKILL_DIR|PLUGIN_\w+))\}/g, (written, name) => env[name] ?? written)
  const [file, args] = hook.args ? [expand(hook.command), hook.args.map(expand)] : ['/bin/sh', ['-c', hook.command]]
  try {
    const result = await runProcess(file, args, {cwd, env, input, signal, timeoutMs: hook.timeoutSeconds * 1000})
    const {code} = result
    const stderr = decodeText(result.stderr)
    const isMissing = code === 1 && complainsOfMissingScript(stderr, hook, project)
    const failure = isMissing ? 'could not be started' : failureOf(code, result.timedOut, hook)
    return {hook, code, stdout: decodeText(result.stdout), stderr, failure}
  } catch (error) {
    return failedRun(hook, 'could not be started', messageOf(error))
  }
}

interface Occasion {
  event: HookEvent
  session: HookSession
  project: Project
  plugins: PluginHost
}

async function runHook(hook: Hook, input: string, {project, plugins}: Occasion, signal: AbortSignal): Promise<HookRun> {
  if (hook.call) return callHook(hook, hook.call, JSON.parse(input), signal)
  if (hook.inProcess) return runInProcess(hook, hook.inProcess, JSON.parse(input), {plugins, signal})
  if (hook.http) return (await import('./http.js')).postHook(hook, hook.http, input, {project, signal})
  if (hook.event !== 'SessionStart') return runCommand(hook, input, project, signal)
  return withEnvFile(async (file) => {
    const variables = {...hook.variables, CLAUDE_ENV_FILE: file}
    return {...(await runCommand({...hook, variables}, input, project, signal)), hook}
  })
}

async function answerOf(hook: Hook, occasion: Occasion, signal: AbortSignal): Promise<[HookRun, HookOutcome]> {
  const {event, session, project} = occasion
  const input = `${JSON.stringify(payloadOf(event, session, project))}\n`
  const run = await runHook(hook, input, occasion, signal)
  const {updatedInput, ...outcome} = outcomeOf(run, JSON.parse(input))
  const rewrite = updatedInput && 'call' in event && fromHookInput(updatedInput, event, project.catalog.tools)
  return [run, {...rewrite, ...outcome}]
}

/** Two hooks that redact different things would undo each other, so each later one is run again on the text so far. */
async function chainRewrites(
  answers: [HookRun, HookOutcome][],
  occasion: Occasion,
  signal: AbortSignal,
): Promise<void> {
  const {event} = occasion
  if (event.name !== 'PostToolUse') return
  let text: string | undefined
  for (const [{hook}, outcome] of answers) {
    if (outcome.updatedOutput === undefined) continue
    if (text !== undefined) {
      const output = {text, isError: event.output.isError}
      const [{code}, again] = await answerOf(hook, {...occasion, event: {...event, output}}, signal)
      outcome.updatedOutput = again.updatedOutput ?? (code === 0 ? text : WITHHELD)
    }
    text = outcome.updatedOutput
  }
}

/** Runs hooks side by side, and merges their replies. */
export async function runHooks(
  hooks: Hook[],
  occasion: Occasion,
  signal: AbortSignal,
): Promise<{runs: HookRun[]; outcome: HookOutcome}> {
  const answers = await Promise.all(hooks.map((hook) => answerOf(hook, occasion, signal)))
  await chainRewrites(answers, occasion, signal)
  signal.throwIfAborted()
  const runs = answers.map(([{envLines: _, ...run}]) => run)
  const outcome = mergeOutcomes(answers.map(([, each]) => each))
  // The highest settings file comes last, and so wins.
  const lines = answers.flatMap(([{envLines}]) => envLines || []).reverse()
  if (lines.length === 0) return {runs, outcome}
  const {variables, warnings} = await variablesSetBy(lines.join('\n'), occasion.project, signal)
  return {runs, outcome: {...outcome, variables, warnings: [...outcome.warnings, ...warnings]}}
}
