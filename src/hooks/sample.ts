import {UsageError} from '../core/errors.js'
import type {HookEvent, SessionEndReason, SessionSource} from '../core/hooks.js'
import type {Workspace} from '../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../core/json.js'
import type {ToolCall} from '../core/messages.js'
import type {Tool} from '../core/tool.js'
import {BUILT_IN_TOOL_NAMES, namesTool} from '../core/tool-names.js'
import {EVENT_NAMES, findEvent} from './events.js'

/** What `cc hook test` was given. */
export interface Sample {
  event: string
  /** What matchers are tested on: a tool, or the event's source, reason, trigger or type. */
  subject: string | undefined
  input: string | undefined
}

/** The first field is the one that a plain-text input fills. */
const SAMPLE_INPUTS: Readonly<Record<string, JsonObject>> = {
  run_shell: {command: 'echo hello'},
  read_file: {file_path: 'example.txt'},
  write_file: {file_path: 'example.txt', content: 'hello\n'},
  edit_file: {file_path: 'example.txt', old_string: 'hello', new_string: 'goodbye'},
  delete_file: {file_path: 'example.txt'},
  notebook_edit: {notebook_path: 'example.ipynb', new_source: ''},
  list_dir: {path: '.'},
  search_files: {pattern: 'hello'},
  find_files: {pattern: '*.txt'},
  web_fetch: {url: 'https://example.com/'},
  web_search: {query: 'hello'},
  spawn_sub_agent: {prompt: 'Say hello', subagent_type: 'general'},
  run_skill: {name: 'debugging'},
}

function callOf({event, subject, input}: Sample): ToolCall {
  if (!subject) throw new UsageError(`Name a tool, as in: cc hook test ${event} Bash`)
  const name = subject.startsWith('mcp__') ? subject : BUILT_IN_TOOL_NAMES.find((tool) => namesTool(subject, tool))
  if (!name) throw new UsageError(`There is no tool "${subject}". The tools are: ${BUILT_IN_TOOL_NAMES.join(', ')}.`)
  const sample = SAMPLE_INPUTS[name] ?? {}
  const [main] = Object.keys(sample)
  const given = input === undefined ? {} : main && !input.startsWith('{') ? {[main]: input} : tryParseJson(input)
  if (!isJsonObject(given))
    throw new UsageError(`The input for ${name} must be a JSON object, such as {"key": "value"}.`)
  return {type: 'tool_call', id: 'hook_test', name, input: {...sample, ...given}}
}

function toolFields(sample: Sample, tools: readonly Tool[], workspace: Workspace) {
  const call = callOf(sample)
  const tool = tools.find(({name}) => name === call.name)
  const missing = ((tool?.schema.required ?? []) as string[]).filter((key) => call.input[key] === undefined)
  if (missing.length > 0) throw new UsageError(`${call.name} needs an input: JSON with ${missing.join(' and ')}.`)
  return {call, effects: tool?.effects(call.input, workspace) ?? []}
}

/** An event to try hooks on. No tool is run for it. */
export function sampleEvent(sample: Sample, tools: readonly Tool[], workspace: Workspace): HookEvent {
  const {subject, input} = sample
  const name = findEvent(sample.event)
  const lastMessage = input ?? 'Done.'
  switch (name) {
    case 'PreToolUse':
      return {name, ...toolFields(sample, tools, workspace)}
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const output = {text: '', isError: name === 'PostToolUseFailure'}
      return {name: 'PostToolUse', ...toolFields(sample, tools, workspace), output, durationMs: 0}
    }
    case 'UserPromptSubmit':
      return {name, prompt: input ?? subject ?? 'Hello'}
    case 'SessionStart':
      return {name, source: (subject ?? 'startup') as SessionSource}
    case 'SessionEnd':
      return {name, reason: (subject ?? 'other') as SessionEndReason}
    case 'Stop':
      return {name, active: false, lastMessage}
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
