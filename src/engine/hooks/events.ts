import type {HookEvent} from '../../core/hooks.js'

export type EventName = HookEvent['name'] | 'PostToolUseFailure'

interface EventRules {
  /** What exit 2 does: blocks the event, warns the user, or nothing. */
  exit2: 'block' | 'warn' | 'ignore'
  timeoutSeconds: number
  /** Whether plain output goes to the model. */
  stdoutIsContext?: boolean
}

export const EVENTS: Readonly<Record<EventName, EventRules>> = {
  PreToolUse: {exit2: 'block', timeoutSeconds: 600},
  PermissionRequest: {exit2: 'block', timeoutSeconds: 600},
  PostToolUse: {exit2: 'block', timeoutSeconds: 600},
  PostToolUseFailure: {exit2: 'block', timeoutSeconds: 600},
  UserPromptSubmit: {exit2: 'block', timeoutSeconds: 30, stdoutIsContext: true},
  SessionStart: {exit2: 'warn', timeoutSeconds: 600, stdoutIsContext: true},
  SessionEnd: {exit2: 'warn', timeoutSeconds: 1.5},
  Stop: {exit2: 'block', timeoutSeconds: 600},
  SubagentStart: {exit2: 'warn', timeoutSeconds: 600},
  SubagentStop: {exit2: 'block', timeoutSeconds: 600},
  PreCompact: {exit2: 'block', timeoutSeconds: 600},
  Notification: {exit2: 'ignore', timeoutSeconds: 600},
}

export const EVENT_NAMES = Object.keys(EVENTS) as EventName[]

/** The event for a name in any letter case, with or without `-` and `_`. */
export function findEvent(written: string): EventName | undefined {
  const key = written.toLowerCase().replace(/[-_]/g, '')
  return EVENT_NAMES.find((name) => name.toLowerCase() === key)
}

export function eventNameOf(event: HookEvent): EventName {
  return event.name === 'PostToolUse' && event.output.isError ? 'PostToolUseFailure' : event.name
}
