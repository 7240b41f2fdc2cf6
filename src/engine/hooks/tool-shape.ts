import type {JsonObject} from '../../core/json.js'
import type {ToolCall} from '../../core/messages.js'
import type {Effect, ToolOutput} from '../../core/tool.js'
import {claudeNameOf} from '../../core/tool-names.js'

/** Our tools that hooks see as Bash, although their input is no command line. */
const SEEN_AS_BASH = ['git', 'run_code']

/** A call's input as scripts written for Claude Code expect it. */
export function toHookInput({name, input}: ToolCall, effects: readonly Effect[]): JsonObject {
  const path = effects.find((effect) => 'path' in effect)?.path
  if (SEEN_AS_BASH.includes(name)) return {command: effects.find((effect) => effect.kind === 'exec')?.command ?? ''}
  if (name === 'run_skill') return {...input, skill: input.name}
  if (path === undefined) return input
  if (name === 'notebook_edit') return {...input, notebook_path: path, file_path: path}
  if (name === 'delete_file') return {...input, file_path: path, old_string: '', new_string: ''}
  return ['Read', 'Write', 'Edit'].includes(claudeNameOf(name)) ? {...input, file_path: path} : input
}

/** A hook's `updatedInput` in our tool's own shape, or why the call cannot take it. */
export function fromHookInput(
  updated: JsonObject,
  call: ToolCall,
  effects: readonly Effect[],
): {updatedInput: JsonObject} | {blocked: string} {
  const shown = toHookInput(call, effects)
  if (SEEN_AS_BASH.includes(call.name))
    return updated.command === shown.command
      ? {updatedInput: call.input}
      : {blocked: `A hook rewrote this call as a shell command. Run it with run_shell: ${String(updated.command)}`}
  const {file_path, skill, old_string, new_string, ...rest} = updated
  if (call.name === 'run_skill')
    return {updatedInput: {...rest, name: skill !== shown.skill && skill ? skill : (rest.name ?? skill)}}
  if (call.name === 'list_dir') return {updatedInput: {...rest, path: file_path ?? rest.path}}
  if (call.name === 'delete_file') return {updatedInput: {...rest, file_path}}
  if (call.name === 'notebook_edit' && file_path !== undefined)
    return {updatedInput: {...rest, notebook_path: file_path === shown.file_path ? rest.notebook_path : file_path}}
  return {updatedInput: updated}
}

/** A result under Claude Code's field names. `output` always holds the text that the model got. */
export function toHookResponse(tool: string, input: JsonObject, {text, change, hookResponse}: ToolOutput): JsonObject {
  const filePath = input.file_path
  const originalFile = change?.before ?? null
  const shapes: Record<string, JsonObject> = {
    Bash: {stdout: text, stderr: '', interrupted: false, isImage: false},
    Read: {type: 'text', file: {filePath, content: text}},
    Write: {
      type: originalFile === null ? 'create' : 'update',
      filePath,
      content: input.content,
      originalFile,
      success: true,
    },
    Edit: {filePath, oldString: input.old_string, newString: input.new_string, originalFile, success: true},
  }
  return {output: text, ...shapes[claudeNameOf(tool)], ...hookResponse}
}
