import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {HookEvent, SessionEndReason, SessionSource} from '../../core/hooks.js'
import {sampleCall} from '../../core/sample-call.js'
import {EVENT_NAMES, findEvent} from './events.js'

/** What `cc hook test` was given. */
export interface Sample {
  event: string
  /** What matchers are tested on: a tool, or the event's source, reason, trigger or type. */
  subject: string | undefined
  input: string | undefined
}

function toolFields({event, subject, input}: Sample, project: Project) {
  if (!subject) throw new UsageError(`Name a tool, as in: cc hook test ${event} Bash`)
  return sampleCall(subject, input, project)
}

/** An event to try hooks on. No tool is run for it. */
export function sampleEvent(sample: Sample, project: Project): HookEvent {
  const {subject, input} = sample
  const name = findEvent(sample.event)
  const lastMessage = input ?? 'Done.'
  switch (name) {
    case 'PreToolUse':
      return {name, ...toolFields(sample, project)}
    case 'PermissionRequest':
      return {name, ...toolFields(sample, project), suggestions: []}
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const output = {text: '', isError: name === 'PostToolUseFailure'}
      return {name: 'PostToolUse', ...toolFields(sample, project), output, durationMs: 0}
    }
    case 'UserPromptSubmit':
      return {name, prompt: input ?? subject ?? 'Hello'}
    case 'SessionStart':
      return {name, source: (subject ?? 'startup') as SessionSource}
    case 'SessionEnd':
      return {name, reason: (subject ?? 'other') as SessionEndReason}
    case 'Stop':
      return {name, active: false, lastMessage}
    case 'SubagentStart':
      return {name, agentId: 'hook_test', agentType: subject ?? 'general'}
    case 'SubagentStop':
      return {name, active: false, lastMessage, agentId: 'hook_test', agentType: subject ?? 'general'}
    case 'PreCompact':
      return {name, trigger: subject === 'auto' ? 'auto' : 'manual', instructions: input ?? ''}
    case 'Notification':
      return {name, type: subject === 'idle_prompt' ? subject : 'permission_prompt', message: input ?? 'cc is waiting'}
    case undefined:
      throw new UsageError(`There is no hook event "${sample.event}". The events are: ${EVENT_NAMES.join(', ')}.`)
  }
}
