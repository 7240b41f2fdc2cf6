import type {HookOutcome} from '../../core/hooks.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import {clip, oneLine} from '../../core/text.js'
import type {Hook} from './config.js'
import {EVENTS} from './events.js'

export const MAX_HOOK_TEXT = 10_000

/** How one hook's process ended. */
export interface HookRun {
  hook: Hook
  code: number | null
  stdout: string
  stderr: string
  /** Set when it gave no answer: it could not start, timed out or was killed. */
  failure?: string
}

const textOf = (value: unknown): string => (typeof value === 'string' ? clip(value.trim(), MAX_HOOK_TEXT) : '')
const labelOf = ({event, command}: Hook): string => `The ${event} hook \`${oneLine(command, 80)}\``

function block(outcome: HookOutcome, hook: Hook, reason: string): void {
  const text = reason || `${labelOf(hook)} objected, and gave no reason.`
  const {exit2} = EVENTS[hook.event]
  if (exit2 === 'block') outcome.blocked ??= text
  else if (exit2 === 'warn') outcome.warnings.push(reason ? `${labelOf(hook)} said: ${reason}` : text)
}

function readDecision(outcome: HookOutcome, hook: Hook, reply: JsonObject, specific: JsonObject): void {
  const decision = textOf(specific.permissionDecision ?? reply.permissionDecision ?? reply.decision).toLowerCase()
  const reason = textOf(specific.permissionDecisionReason ?? reply.permissionDecisionReason ?? reply.reason)
  if (['deny', 'block'].includes(decision)) block(outcome, hook, reason)
  else if (decision)
    outcome.permission = {
      decision: ['allow', 'approve'].includes(decision) ? 'allow' : 'ask',
      reason: reason || `${labelOf(hook)} said ${decision}`,
    }
  if (isJsonObject(specific.updatedInput)) outcome.updatedInput = specific.updatedInput
}

function readJson(outcome: HookOutcome, hook: Hook, reply: JsonObject): void {
  const specific = isJsonObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {}
  if (reply.continue === false) outcome.halt = textOf(reply.stopReason) || `${labelOf(hook)} stopped the run.`
  if (textOf(reply.systemMessage)) outcome.warnings.push(textOf(reply.systemMessage))
  const context = textOf(specific.additionalContext ?? reply.additionalContext)
  if (context) outcome.context.push(context)
  if (textOf(reply.decision).toLowerCase() === 'block') block(outcome, hook, textOf(reply.reason))
  if (hook.event === 'PreToolUse') readDecision(outcome, hook, reply, specific)
}

function readFailure(outcome: HookOutcome, {hook, code, stderr, failure}: HookRun): void {
  const detail = oneLine(stderr, 500)
  const text = `${labelOf(hook)} ${failure ?? `exited with ${code}`}${detail ? ` (${detail})` : ''}.`
  const isGuard = hook.event === 'PreToolUse' || (hook.event === 'UserPromptSubmit' && hook.inProcess !== undefined)
  const blocks = hook.onFailure ? hook.onFailure === 'block' : isGuard && failure !== undefined
  if (!blocks || EVENTS[hook.event].exit2 !== 'block') outcome.warnings.push(`${text} It is set in ${hook.file}.`)
  else {
    outcome.blocked ??= `${text} This stays blocked until the user repairs the hook.`
    const remedy = hook.inProcess
      ? `Repair the plugin, or run "cc plugins uninstall ${hook.inProcess.bundle.plugin}".`
      : `Repair it in ${hook.file}, or give it "onFailure": "continue".`
    outcome.warnings.push(`${text} ${remedy}`)
  }
}

/** What one hook's exit code and output mean. `updatedInput` is still in the hook's shape. */
export function outcomeOf(run: HookRun): HookOutcome {
  const {hook, code, failure} = run
  const outcome: HookOutcome = {context: [], warnings: []}
  const stdout = failure ? '' : run.stdout.trim()
  const reply = stdout.startsWith('{') ? tryParseJson(stdout) : undefined
  if (isJsonObject(reply)) readJson(outcome, hook, reply)
  else if (code === 0 && stdout && EVENTS[hook.event].stdoutIsContext) outcome.context.push(textOf(stdout))
  else if (stdout.startsWith('{'))
    outcome.warnings.push(`${labelOf(hook)} printed a reply that is not valid JSON, so it counts as no reply.`)
  if (code === 2 && !failure) block(outcome, hook, textOf(run.stderr))
  else if (code !== 0 || failure) readFailure(outcome, run)
  return outcome
}

/** The strictest answer wins, and of several rewrites the one from the highest settings file. */
export function mergeOutcomes(outcomes: HookOutcome[]): HookOutcome {
  const joined = (key: 'blocked' | 'halt'): string | undefined =>
    [...new Set(outcomes.flatMap((outcome) => outcome[key] ?? []))].join('\n') || undefined
  const permissions = outcomes.flatMap(({permission}) => permission ?? [])
  const blocked = joined('blocked')
  return {
    blocked,
    halt: joined('halt'),
    context: outcomes.flatMap(({context}) => context),
    warnings: outcomes.flatMap(({warnings}) => warnings),
    permission: blocked ? undefined : (permissions.find(({decision}) => decision === 'ask') ?? permissions[0]),
    updatedInput: blocked ? undefined : outcomes.find(({updatedInput}) => updatedInput)?.updatedInput,
  }
}
