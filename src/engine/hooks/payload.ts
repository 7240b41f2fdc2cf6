import type {Project} from '../../config/project.js'
import type {HookEvent, HookSession} from '../../core/hooks.js'
import type {JsonObject} from '../../core/json.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {eventNameOf} from './events.js'
import {toHookInput, toHookResponse, toSuggestions} from './tool-shape.js'

function toolFields(event: Extract<HookEvent, {call: unknown}>, tools: ToolIndex): JsonObject {
  const {call} = event
  const input = toHookInput(event, tools)
  const fields = {
    tool_name: tools.claudeNameOf(call.name),
    tool_input: input,
    tool_use_id: call.id,
    cc_tool_name: call.name,
  }
  if (event.name === 'PreToolUse') return fields
  if (event.name === 'PermissionRequest') return {...fields, permission_suggestions: toSuggestions(event.suggestions)}
  const result = event.output.isError
    ? {error: event.output.text, is_interrupt: false}
    : {tool_response: toHookResponse(call.name, input, event.output, tools)}
  return {...fields, ...result, duration_ms: Math.round(event.durationMs)}
}

function ownFields(event: HookEvent, tools: ToolIndex): JsonObject {
  switch (event.name) {
    case 'PreToolUse':
    case 'PermissionRequest':
    case 'PostToolUse':
      return toolFields(event, tools)
    case 'UserPromptSubmit':
      return {prompt: event.prompt}
    case 'SessionStart':
      return {source: event.source}
    case 'SessionEnd':
      return {reason: event.reason}
    case 'Stop':
      return {stop_hook_active: event.active, last_assistant_message: event.lastMessage}
    case 'SubagentStart':
      return {agent_id: event.agentId, agent_type: event.agentType}
    case 'SubagentStop':
      return {...ownFields({...event, name: 'Stop'}, tools), agent_id: event.agentId, agent_type: event.agentType}
    case 'PreCompact':
      return {trigger: event.trigger, custom_instructions: event.instructions}
    case 'Notification':
      return {message: event.message, notification_type: event.type}
  }
}

/** What a hook reads on stdin. */
export function payloadOf(event: HookEvent, session: HookSession, {workspace, catalog}: Project): JsonObject {
  return {
    session_id: session.sessionId,
    transcript_path: session.transcriptPath,
    cwd: workspace.cwd,
    permission_mode: session.mode,
    model: session.model,
    ...(session.agent && {agent_id: session.agent.id, agent_type: session.agent.type}),
    hook_event_name: eventNameOf(event),
    ...ownFields(event, catalog.tools),
  }
}
