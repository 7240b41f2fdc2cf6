import type {OutputUnit} from '@cfworker/json-schema'
import type {JsonObject} from '../../core/json.js'
import type {ToolSpec} from '../../core/tool.js'

const MAX_PROBLEMS_SHOWN = 3
const TYPES: Readonly<Record<string, string>> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
}

/** The validator's own sentences speak of instances and properties. */
function inPlainWords({keyword, instanceLocation, error}: OutputUnit): string {
  const place = decodeURI(instanceLocation.slice(2))
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.')
  const quoted = [...error.matchAll(/"([^"]*)"/g)].map(([, word = '']) => word)
  if (keyword === 'required') return `${place && `${place}.`}${quoted[0]} is missing.`
  const name = place || 'The input'
  const [given, ...wanted] = quoted.map((type) => TYPES[type] ?? type)
  if (keyword === 'type') return `${name} must be ${wanted.join(' or ')}, not ${given}.`
  if (keyword === 'enum' && quoted.length > 0) return `${name} must be one of: ${quoted.join(', ')}.`
  if (keyword === 'false') return `${name} is not an argument of this tool.`
  return `${name}: ${error.replace(/^(Instance|String|Array)\b/, 'it')}`
}

/** Some models send null for an argument that they mean to leave out. */
export function withoutNulls(input: JsonObject, {schema}: ToolSpec): JsonObject {
  const properties = (schema.properties ?? {}) as Record<string, {type?: unknown} | undefined>
  const isStrayNull = ([key, value]: [string, unknown]): boolean =>
    value === null && typeof properties[key]?.type === 'string' && properties[key].type !== 'null'
  return Object.fromEntries(Object.entries(input).filter((entry) => !isStrayNull(entry)))
}

/** What is wrong with a call's arguments, if anything. */
export async function problemWith(input: JsonObject, {schema}: ToolSpec): Promise<string | undefined> {
  const {Validator} = await import('@cfworker/json-schema')
  try {
    // The validator marks the schema that it is given, and the one in the prefix must stay as it is.
    const {valid, errors} = new Validator(structuredClone(schema), '2020-12', false).validate(input)
    if (valid) return undefined
    return errors
      .filter(({keyword}) => !['properties', 'items', 'additionalProperties'].includes(keyword))
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(inPlainWords)
      .join(' ')
  } catch {
    // Only an MCP server's schema can be unusable, and that server checks its own input.
    return undefined
  }
}
