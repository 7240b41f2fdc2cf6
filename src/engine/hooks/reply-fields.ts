// Which fields of a hook's JSON reply have an effect, and what they must hold.
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {isSlipOf} from '../../core/slip.js'
import type {Hook} from './config.js'
import {EVENTS, type EventName} from './events.js'

/** A hook's output is never shown, so `suppressOutput` always holds. */
const ALWAYS = ['systemMessage', 'suppressOutput', 'hookSpecificOutput', 'hookEventName']
const DECIDING = ['continue', 'stopReason', 'decision', 'reason']
const PERMISSION = ['permissionDecision', 'permissionDecisionReason']
const OUTPUT = ['updatedToolOutput', 'updatedMCPToolOutput']
const CONTEXT = 'additionalContext'

const OWN_FIELDS: Partial<Record<EventName, string[]>> = {
  PreToolUse: [CONTEXT, ...PERMISSION, 'updatedInput'],
  PermissionRequest: ['behavior', 'message', 'interrupt', 'updatedInput'],
  PostToolUse: [CONTEXT, ...OUTPUT],
  PostToolUseFailure: [CONTEXT, ...OUTPUT],
  UserPromptSubmit: [CONTEXT],
  SessionStart: [CONTEXT],
  SubagentStart: [CONTEXT],
}

const isOneOf = (value: unknown, words: string[]): boolean => words.includes(String(value).trim().toLowerCase())
const given = (fields: unknown): JsonObject =>
  Object.fromEntries(Object.entries(isJsonObject(fields) ? fields : {}).filter(([, value]) => value !== null))

/** A reply's fields on one level, since scripts put them on either. Null is the same as nothing. */
export function fieldsOf(reply: JsonObject, event: EventName): JsonObject {
  const fields = {...given(reply), ...given(reply.hookSpecificOutput)}
  if (event !== 'PermissionRequest' || !isJsonObject(fields.decision)) return fields
  const {decision, ...rest} = fields
  return {...rest, behavior: '', ...given(decision)}
}

export function ignoredFields(fields: JsonObject, {event, background}: Hook): string[] {
  const decides = EVENTS[event].exit2 !== 'ignore'
  const known = background ? [CONTEXT] : [...(decides ? DECIDING : []), ...(OWN_FIELDS[event] ?? [])]
  return Object.keys(fields).filter((name) => !ALWAYS.includes(name) && !known.includes(name))
}

/** A misspelt field would have decided something, so it breaks the reply of a hook that must not fail in silence. */
export function slipAmong(ignored: string[], {event, onFailure}: Hook): string | undefined {
  if (onFailure !== 'block') return undefined
  const keyOf = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')
  for (const name of ignored) {
    const meant = ['hookSpecificOutput', ...DECIDING, ...(OWN_FIELDS[event] ?? [])].find(
      (known) => known !== name && (keyOf(known) === keyOf(name) || isSlipOf(keyOf(name), keyOf(known))),
    )
    if (meant) return `"${name}" should be "${meant}"`
  }
  return undefined
}

/** Why a reply cannot mean what its author meant. */
export function flawOf(fields: JsonObject): string | undefined {
  const {decision, permissionDecision, behavior} = fields
  for (const name of ['hookSpecificOutput', 'updatedInput'])
    if (name in fields && !isJsonObject(fields[name])) return `"${name}" is not an object`
  for (const name of [CONTEXT, 'systemMessage'])
    if (name in fields && typeof fields[name] !== 'string') return `"${name}" is not text`
  if ('continue' in fields && typeof fields.continue !== 'boolean') return '"continue" is not true or false'
  if (behavior !== undefined && !isOneOf(behavior, ['allow', 'deny'])) return '"behavior" is not "allow" or "deny"'
  const words = ['', 'allow', 'approve', 'ask', 'defer', 'deny', 'block']
  const odd = [decision, permissionDecision].find((word) => word !== undefined && !isOneOf(word, words))
  return odd === undefined ? undefined : `${JSON.stringify(odd)} is not a decision`
}
