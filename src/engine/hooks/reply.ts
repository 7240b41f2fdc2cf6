import type {HookOutcome} from '../../core/hooks.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import {clip, oneLine} from '../../core/text.js'
import type {Hook} from './config.js'
import {EVENTS} from './events.js'
import {fieldsOf, flawOf, ignoredFields, slipAmong} from './reply-fields.js'
import {replacementText} from './updated-output.js'

const MAX_HOOK_TEXT = 10_000
export const WITHHELD = '(The call ran, but its result is withheld, since a hook that checks it failed.)'

/** How one hook's process ended. */
export interface HookRun {
  hook: Hook
  code: number | null
  stdout: string
  stderr: string
  /** Set when it gave no answer: it could not start, timed out or was killed. */
  failure?: string
  /** What it wrote to CLAUDE_ENV_FILE. */
  envLines?: string
  ignored?: string[]
}

/** A reply behind other output, such as a start-up file's greeting. */
const BURIED_REPLY = /^\s*[[{][^\n]*(\n[^\n]*)?"(decision|continue|hookSpecificOutput)"/m

const textOf = (value: unknown): string => (typeof value === 'string' ? clip(value.trim(), MAX_HOOK_TEXT) : '')
const labelOf = ({event, command}: Hook): string => `The ${event} hook \`${oneLine(command, 80)}\``

function block(outcome: HookOutcome, hook: Hook, reason: string): void {
  const text = reason || `${labelOf(hook)} objected, and gave no reason.`
  const {exit2} = EVENTS[hook.event]
  if (exit2 === 'block') outcome.blocked ??= text
  else if (exit2 === 'warn') outcome.warnings.push(reason ? `${labelOf(hook)} said: ${reason}` : text)
}

function readDecision(outcome: HookOutcome, hook: Hook, fields: JsonObject): void {
  const decision = textOf(fields.behavior ?? fields.permissionDecision ?? fields.decision).toLowerCase()
  const reason = textOf(fields.message ?? fields.permissionDecisionReason ?? fields.reason)
  if (['deny', 'block'].includes(decision)) {
    block(outcome, hook, reason)
    if (fields.interrupt === true) outcome.halt ??= outcome.blocked
  } else if (decision)
    outcome.permission = {
      decision: ['allow', 'approve'].includes(decision) ? 'allow' : 'ask',
      reason: reason || `${labelOf(hook)} said ${decision}`,
    }
  if (isJsonObject(fields.updatedInput)) outcome.updatedInput = fields.updatedInput
}

/** Returns the reply's flaw, if it has one. What can be understood of it counts all the same. */
function readJson(outcome: HookOutcome, hook: Hook, reply: JsonObject, payload: JsonObject): string | undefined {
  const fields = fieldsOf(reply, hook.event)
  const ignored = ignoredFields(fields, hook)
  if (fields.updatedMCPToolOutput !== undefined && !String(payload.tool_name).startsWith('mcp__'))
    ignored.push('updatedMCPToolOutput')
  for (const name of new Set(ignored)) {
    delete fields[name]
    outcome.ignored?.push(`${labelOf(hook)} replied with "${oneLine(name, 60)}", which has no effect here.`)
  }
  if (fields.continue === false) outcome.halt = textOf(fields.stopReason) || `${labelOf(hook)} stopped the run.`
  if (textOf(fields.systemMessage)) outcome.warnings.push(textOf(fields.systemMessage))
  if (textOf(fields.additionalContext)) outcome.context.push(textOf(fields.additionalContext))
  if ([reply.decision, fields.decision].some((word) => /^(block|deny)$/i.test(textOf(word))))
    block(outcome, hook, textOf(fields.permissionDecisionReason ?? fields.reason))
  if (hook.event === 'PreToolUse' || hook.event === 'PermissionRequest') readDecision(outcome, hook, fields)
  const updated = fields.updatedToolOutput ?? fields.updatedMCPToolOutput
  const shown = isJsonObject(payload.tool_response) ? payload.tool_response : {error: payload.error}
  if (updated !== undefined) outcome.updatedOutput = replacementText(updated, shown)
  const flaw = flawOf(fields) ?? slipAmong(ignored, hook)
  return flaw && `is not valid, as ${flaw}`
}

/** Returns the flaw of output that was meant as a reply. */
function readText(outcome: HookOutcome, {hook, code}: HookRun, text: string): string | undefined {
  const isStrict = hook.onFailure === 'block'
  const looksLikeJson = text.startsWith('{')
  if (code === 0 && EVENTS[hook.event].stdoutIsContext && !(isStrict && looksLikeJson))
    outcome.context.push(textOf(text))
  else if (looksLikeJson || (hook.http && isStrict)) return 'is not valid JSON'
  else if (BURIED_REPLY.test(textOf(text))) return 'is not one JSON object alone'
  return undefined
}

function readFailure(outcome: HookOutcome, {hook, code, stderr, failure}: HookRun): void {
  const detail = oneLine(stderr, 500)
  const text = `${labelOf(hook)} ${failure ?? `exited with ${code}`}${detail ? ` (${detail})` : ''}.`
  const isGuard = hook.event === 'PreToolUse' || (hook.event === 'UserPromptSubmit' && hook.inProcess !== undefined)
  const blocks = hook.onFailure ? hook.onFailure === 'block' : isGuard && failure !== undefined
  if (!blocks || EVENTS[hook.event].exit2 !== 'block') outcome.warnings.push(`${text} It is set in ${hook.file}.`)
  else {
    outcome.blocked ??= `${text} This stays blocked until the user repairs the hook.`
    // It may have been there to redact.
    if (hook.event.startsWith('PostToolUse')) outcome.updatedOutput ??= WITHHELD
    const remedy = hook.inProcess
      ? `Repair the plugin, or run "cc plugins uninstall ${hook.inProcess.bundle.plugin}".`
      : `Repair it in ${hook.file}, or give it "onFailure": "continue".`
    outcome.warnings.push(`${text} ${remedy}`)
  }
}

/** What one hook's exit code and output mean, given its input. `updatedInput` is still in the hook's shape. */
export function outcomeOf(run: HookRun, payload: JsonObject): HookOutcome {
  const {hook, code, failure} = run
  const outcome: HookOutcome = {context: [], warnings: [], ignored: [...(run.ignored ?? [])]}
  const stdout = failure ? '' : run.stdout.trim()
  const reply = stdout.startsWith('{') ? tryParseJson(stdout) : undefined
  const flaw = isJsonObject(reply) ? readJson(outcome, hook, reply, payload) : stdout && readText(outcome, run, stdout)
  if (flaw && hook.onFailure === 'block') readFailure(outcome, {...run, failure: `printed a reply that ${flaw}`})
  else if (flaw)
    outcome.warnings.push(`${labelOf(hook)} printed a reply that ${flaw}${reply ? '' : ', so it counts as no reply'}.`)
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
  const ignored = outcomes.flatMap((outcome) => outcome.ignored ?? [])
  return {
    blocked,
    halt: joined('halt'),
    context: outcomes.flatMap(({context}) => context),
    warnings: outcomes.flatMap(({warnings}) => warnings),
    ignored: ignored.length > 0 ? ignored : undefined,
    updatedOutput: outcomes.findLast(({updatedOutput}) => updatedOutput !== undefined)?.updatedOutput,
    permission: blocked ? undefined : (permissions.find(({decision}) => decision === 'ask') ?? permissions[0]),
    updatedInput: blocked ? undefined : outcomes.find(({updatedInput}) => updatedInput)?.updatedInput,
  }
}
