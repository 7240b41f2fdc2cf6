import {UsageError} from './errors.js'
import type {Workspace} from './host.js'
import {isJsonObject, type JsonObject, tryParseJson} from './json.js'
import type {ToolCall} from './messages.js'
import type {Effect, Tool} from './tool.js'
import {BUILT_IN_TOOL_NAMES, namesTool} from './tool-names.js'

/** The first field is the one that a plain-text input fills: what rules are matched against. */
const SAMPLE_INPUTS: Readonly<Record<string, JsonObject>> = {
  run_shell: {command: 'echo hello'},
  git: {args: ['status']},
  run_code: {code: 'print("hello")', language: 'python'},
  read_file: {file_path: 'example.txt'},
  write_file: {file_path: 'example.txt', content: 'hello\n'},
  edit_file: {file_path: 'example.txt', old_string: 'hello', new_string: 'goodbye'},
  delete_file: {file_path: 'example.txt'},
  notebook_edit: {notebook_path: 'example.ipynb', new_source: ''},
  list_dir: {path: '.'},
  search_files: {path: '.', pattern: 'hello'},
  find_files: {path: '.', pattern: '*.txt'},
  web_fetch: {url: 'https://example.com/'},
  web_search: {query: 'hello'},
  spawn_sub_agent: {subagent_type: 'general', prompt: 'Say hello'},
  run_skill: {name: 'debugging'},
}

function inputOf(name: string, typed: string | undefined): JsonObject {
  const sample = SAMPLE_INPUTS[name] ?? {}
  if (typed === undefined) return sample
  const [main] = Object.keys(sample)
  // `{ a; b; }` is a shell line.
  if (main && !/^\s*\{\s*["}]/.test(typed)) {
    const words = (typed.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'))
    return {...sample, [main]: Array.isArray(sample[main]) ? words : typed}
  }
  const given = tryParseJson(typed)
  if (!isJsonObject(given))
    throw new UsageError(`The input for ${name} must be a JSON object, such as {"key": "value"}.`)
  const kindOf = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value)
  const wrong = Object.keys(sample).find((key) => key in given && kindOf(given[key]) !== kindOf(sample[key]))
  if (wrong) throw new UsageError(`"${wrong}" in the input for ${name} must be a ${kindOf(sample[wrong])}.`)
  return {...sample, ...given}
}

/** For the tools that exist only in a running agent. */
function effectsByName({name, input}: ToolCall): Effect[] {
  if (name === 'spawn_sub_agent') return [{kind: 'agent', type: String(input.subagent_type)}]
  if (name === 'run_skill') return [{kind: 'skill', name: String(input.name)}]
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  return server && tool ? [{kind: 'mcp', server, tool}] : []
}

/** The call that a tool's name and a command, path or JSON stand for in a dry run. Nothing is run. */
export function sampleCall(
  written: string,
  typed: string | undefined,
  tools: readonly Tool[],
  workspace: Workspace,
): {call: ToolCall; effects: Effect[]} {
  const name = /^mcp__.+__./.test(written) ? written : BUILT_IN_TOOL_NAMES.find((tool) => namesTool(written, tool))
  if (!name)
    throw new UsageError(
      `There is no tool "${written}". The tools are: ${BUILT_IN_TOOL_NAMES.join(', ')}, mcp__<server>__<tool>.`,
    )
  const call: ToolCall = {type: 'tool_call', id: 'dry_run', name, input: inputOf(name, typed)}
  return {
    call,
    effects: tools.find((tool) => tool.name === name)?.effects(call.input, workspace) ?? effectsByName(call),
  }
}
