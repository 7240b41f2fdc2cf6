// The commands that declare `static tool`. Only manifests are read.
import type {Command, Interfaces} from '@oclif/core'
import {isJsonObject, type JsonObject, valueAt} from '../../core/json.js'
import {clip} from '../../core/text.js'
import type {Effect, ToolSpec} from '../../core/tool.js'
import {claudeNameOf} from '../../core/tool-description.js'
import {FEATURES} from '../../features/index.js'
import {schemaOf} from '../../plugin/tool-input.js'
import type {ToolOptions} from '../../plugin-api.js'

const MAX_DESCRIPTION_LENGTH = 2048
const TOOL_TIMEOUT_SECONDS = 120

export interface PluginTool extends ToolSpec {
  plugin: string
  command: Command.Loadable
  readOnly: boolean
  timeoutSeconds: number
  effects(): Effect[]
}

export interface PluginTools {
  tools: PluginTool[]
  /** Those that are not offered, since their names are taken. */
  clashes: {plugin: string; text: string}[]
}

function toolOf(command: Command.Loadable, plugin: string): PluginTool {
  const options: ToolOptions = isJsonObject(command.tool) ? command.tool : {}
  const {name = command.id.replaceAll(':', '_'), readOnly = false, timeout = TOOL_TIMEOUT_SECONDS} = options
  const own = [command.summary, command.description].filter(Boolean).join('\n')
  const description = options.description ?? own.replace(/<%=\s*config\.bin\s*%>/g, 'cc')
  return {
    name,
    description: clip(description || `${name}, from the plugin ${plugin}`, MAX_DESCRIPTION_LENGTH),
    schema: schemaOf(command),
    plugin,
    command,
    readOnly,
    timeoutSeconds: timeout,
    effects: () => [{kind: 'plugin', tool: name, readOnly}],
  }
}

function builtInNames(): Set<string> {
  const names = FEATURES.flatMap(({tools = []}) => tools).flatMap((tool) =>
    [tool.name, claudeNameOf(tool)].concat(tool.oldClaudeNames ?? [], tool.aliases ?? []),
  )
  return new Set(names.map((name) => name.toLowerCase()))
}

/** A name is its first owner's. One that rules give to a built-in tool, such as `Read`, would inherit their grants. */
export function toolsOf(plugins: readonly Interfaces.Plugin[]): PluginTools {
  const declared = plugins.flatMap(({name, commands}) =>
    commands.filter(({tool}) => tool).map((command) => toolOf(command, name)),
  )
  if (declared.length === 0) return {tools: [], clashes: []}
  const builtIn = builtInNames()
  const kept = new Map<string, PluginTool>()
  const clashes = declared.flatMap((tool) => {
    const {name, plugin, command} = tool
    const earlier = kept.get(name.toLowerCase())
    if (earlier?.command.id === command.id && earlier.plugin === plugin) return []
    const owner = builtIn.has(name.toLowerCase()) ? 'a built-in tool' : earlier && `the plugin ${earlier.plugin}`
    if (!owner) kept.set(name.toLowerCase(), tool)
    const text = `The tool ${name} of the plugin ${plugin} is not offered, because ${owner} has that name. Its author can set another in "static tool".`
    return owner ? {plugin, text} : []
  })
  return {tools: [...kept.values()], clashes}
}

/** The schema shows most numeric flags as text, so a number is as good there: a command line has only words. */
export function numbersAsText(input: JsonObject, {schema}: PluginTool): JsonObject {
  const fitted = (value: unknown, wanted: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => fitted(item, valueAt(wanted, 'items')))
    return typeof value === 'number' && valueAt(wanted, 'type') === 'string' ? String(value) : value
  }
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name, fitted(value, valueAt(schema.properties, name))]),
  )
}
