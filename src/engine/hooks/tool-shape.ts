// Calls and results as hook scripts written for Claude Code expect them, and back.
import type {JsonObject} from '../../core/json.js'
import type {ToolCall} from '../../core/messages.js'
import type {Effect, ToolOutput} from '../../core/tool.js'
import {claudeNameOf, FAMILIES, fileArgumentOf, type ToolDescription} from '../../core/tool-description.js'
import type {ToolIndex} from '../../core/tool-index.js'

interface JudgedCall {
  call: ToolCall
  effects: readonly Effect[]
}

/** Hooks see the command line that such a tool builds, not its own arguments. */
const buildsCommand = (tool: ToolDescription): boolean => tool.family === 'command' && tool.provides !== 'shell'

/** Hooks look for such a tool's file in `file_path`. */
const showsFile = (tool: ToolDescription): boolean =>
  tool.family === 'edit' || claudeNameOf(tool) === FAMILIES.read.claudeName

export function toHookInput({call: {name, input}, effects}: JudgedCall, tools: ToolIndex): JsonObject {
  const tool = tools.get(name)
  if (!tool) return input
  const path = effects.find((effect) => 'path' in effect)?.path
  if (tool.hooks?.input) return tool.hooks.input(input, path)
  if (buildsCommand(tool)) return {command: effects.find((effect) => effect.kind === 'exec')?.command ?? ''}
  return showsFile(tool) && path !== undefined ? {...input, file_path: path} : input
}

/** A hook's `updatedInput` in our tool's own shape, or why the call cannot take it. */
export function fromHookInput(
  updated: JsonObject,
  judged: JudgedCall,
  tools: ToolIndex,
): {updatedInput: JsonObject} | {blocked: string} {
  const tool = tools.get(judged.call.name)
  if (!tool) return {updatedInput: updated}
  const shown = toHookInput(judged, tools)
  if (tool.hooks?.updatedInput) return {updatedInput: tool.hooks.updatedInput(updated, shown)}
  if (buildsCommand(tool)) {
    if (updated.command === shown.command) return {updatedInput: judged.call.input}
    const shell = tools.providing('shell')
    return {blocked: `A hook rewrote this call as a shell command. Run it with ${shell}: ${String(updated.command)}`}
  }
  const argument = fileArgumentOf(tool)
  const takes = (name: string): boolean => Object.hasOwn(tool.schema.properties ?? {}, name)
  if (!showsFile(tool) || takes('file_path')) return {updatedInput: updated}
  const {file_path: file = shown.file_path, ...rest} = updated
  if (file === shown.file_path) return {updatedInput: takes(argument) ? {[argument]: file, ...rest} : rest}
  return takes(argument)
    ? {updatedInput: {...rest, [argument]: file}}
    : {blocked: `A hook moved this call to ${String(file)}, which ${tool.name} cannot follow. Call it for that file.`}
}

/** A result under Claude Code's field names. `output` always holds the text that the model got. */
export function toHookResponse(name: string, shown: JsonObject, output: ToolOutput, tools: ToolIndex): JsonObject {
  const shaper = [tools.get(name), ...tools.seenAs(tools.claudeNameOf(name))].find((tool) => tool?.hooks?.response)
  return {output: output.text, ...shaper?.hooks?.response?.(shown, output), ...output.hookResponse}
}

/** Allow rules as Claude Code's permission updates. */
export function toSuggestions(suggestions: readonly string[]): JsonObject[] {
  const rules = suggestions.map((rule) => {
    const [, toolName = rule, ruleContent] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? []
    return {toolName, ruleContent}
  })
  return rules.length > 0 ? [{type: 'addRules', rules, behavior: 'allow', destination: 'session'}] : []
}
