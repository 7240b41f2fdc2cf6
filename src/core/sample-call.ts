import type {Catalog} from './catalog.js'
import {UsageError} from './errors.js'
import type {Host, Workspace} from './host.js'
import {isJsonObject, type JsonObject, tryParseJson} from './json.js'
import type {ToolCall} from './messages.js'
import type {Effect} from './tool.js'
import {fileArgumentOf, type ToolDescription} from './tool-description.js'

const EMPTY_VALUES: Readonly<JsonObject> = {string: '', integer: 1, number: 1, boolean: false, array: [], object: {}}

/** A tool outside every family has nothing for a pattern to match, so it needs no sample. */
function sampleOf(tool: ToolDescription | undefined): JsonObject {
  if (tool?.sample || !tool?.family) return tool?.sample ?? {}
  const {properties = {}, required = []} = tool.schema as {properties?: Record<string, JsonObject>; required?: string[]}
  const values = required.map((name) => [name, EMPTY_VALUES[String(properties[name]?.type)] ?? ''])
  const file = fileArgumentOf(tool)
  if (!Object.hasOwn(properties, file)) return Object.fromEntries(values)
  return Object.fromEntries([[file, 'example.txt'], ...values.filter(([name]) => name !== file)])
}

function inputOf(name: string, sample: JsonObject, typed: string | undefined): JsonObject {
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

/** An MCP server is not started for a dry run, so its tools are known by their names alone. */
function mcpEffects(name: string): Effect[] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  return server && tool ? [{kind: 'mcp', server, tool}] : []
}

/** The call that a tool's name and a command, path or JSON stand for in a dry run. Nothing is run. */
export function sampleCall(
  written: string,
  typed: string | undefined,
  {catalog: {tools}, workspace, host}: {catalog: Catalog; workspace: Workspace; host: Host},
): {call: ToolCall; effects: Effect[]} {
  const tool = tools.find(written)
  if (!tool && mcpEffects(written).length === 0) {
    const names = tools.all.map(({name}) => name).join(', ')
    throw new UsageError(`There is no tool "${written}". The tools are: ${names}, mcp__<server>__<tool>.`)
  }
  const name = tool?.name ?? written
  const call: ToolCall = {type: 'tool_call', id: 'dry_run', name, input: inputOf(name, sampleOf(tool), typed)}
  return {call, effects: tool ? tool.effects(call.input, {workspace, home: host.places.home}) : mcpEffects(name)}
}
