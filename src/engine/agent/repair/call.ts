import {isJsonObject, type JsonObject, tryParseJson} from '../../../core/json.js'
import type {ToolCall} from '../../../core/messages.js'
import {looseName} from '../../../core/text.js'
import type {Tool} from '../../../core/tool.js'
import {coerced, isAmong, propertiesOf, renamed} from './arguments.js'
import {DIALECTS, type Dialect, HARMLESS, REMARKS} from './dialects.js'

const WRAPPERS = ['arguments', 'parameters', 'params', 'args', 'input']

const dialectOf = (name: string): Dialect => (Object.hasOwn(DIALECTS, name) && DIALECTS[name]) || {}

/** The one of `names` that a model meant, if that is plain. */
export function toolMeant(written: string, names: readonly string[]): string | undefined {
  if (names.includes(written)) return written
  const bare = written.replace(/^(functions|tools|default_api)[.:]/, '')
  const alike = names.filter((name) => looseName(name) === looseName(bare))
  if (alike.length > 0) return alike.length === 1 ? alike[0] : undefined
  return names.find((name) => isAmong(bare, dialectOf(name).names ?? ''))
}

/** Some models put all the arguments inside one more. */
function unwrapped(input: JsonObject, {schema}: Tool): JsonObject {
  const [key = '', ...more] = Object.keys(input)
  if (more.length > 0 || !WRAPPERS.includes(key) || key in propertiesOf(schema)) return input
  const inner = typeof input[key] === 'string' ? tryParseJson(input[key]) : input[key]
  return isJsonObject(inner) ? inner : input
}

const isOpen = (schema: JsonObject): boolean =>
  !schema.properties || Boolean(schema.additionalProperties ?? schema.patternProperties)

/** Whether the tool itself deals with arguments that its schema does not list. */
const takesAny = ({server, schema}: Tool): boolean => server !== undefined || isOpen(schema)

/** The call in our own names and types. It is this call that hooks and rules judge, and that runs. */
export function repaired(call: ToolCall, tools: readonly Tool[], withheld: readonly string[], cwd: string): ToolCall {
  const name = toolMeant(call.name, [...tools.map((tool) => tool.name), ...withheld]) ?? call.name
  const tool = tools.find((each) => each.name === name)
  if (!tool || call.invalid) return {...call, name}
  if (takesAny(tool)) return {...call, name, input: coerced(call.input, tool.schema) as JsonObject}
  const {arguments: others = {}, adapt} = dialectOf(name)
  const given = renamed(unwrapped(call.input, tool), tool.schema, others)
  const adapted = adapt?.(given, {written: call.name, cwd}) ?? {input: given}
  const input = Object.fromEntries(Object.entries(adapted.input).filter(([, value]) => value !== undefined))
  if (adapted.name) return repaired({...call, name: adapted.name, input}, tools, withheld, cwd)
  return {...call, name, input: coerced(input, tool.schema, others) as JsonObject}
}

/** The arguments that a schema does not list, at any depth. One that is null is passed over. */
function unlistedIn(value: unknown, schema: unknown): string[] {
  if (!isJsonObject(schema)) return []
  if (Array.isArray(value)) return value.flatMap((item) => unlistedIn(item, schema.items))
  if (!isJsonObject(value) || isOpen(schema)) return []
  const properties = propertiesOf(schema)
  return Object.entries(value).flatMap(([key, item]) => {
    if (Object.hasOwn(properties, key)) return unlistedIn(item, properties[key])
    return item === null || REMARKS.includes(key) ? [] : [key]
  })
}

/** Names the arguments that the tool would not act on, and says whether they might have changed what it does. */
export function unknownArguments(input: JsonObject, tool: Tool): {text: string; matters: boolean} | undefined {
  const unknown = takesAny(tool) ? [] : [...new Set(unlistedIn(input, tool.schema))]
  if (unknown.length === 0) return undefined
  const names = unknown.map((key) => JSON.stringify(key.slice(0, 50))).join(', ')
  const known = Object.keys(propertiesOf(tool.schema)).join(', ') || 'none'
  return {
    text: `${tool.name} has no argument ${names}. It takes: ${known}.`,
    matters: unknown.some((key) => !HARMLESS.includes(key)),
  }
}
