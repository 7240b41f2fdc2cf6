import type {JsonObject} from '../../core/json.js'
import type {ToolSpec} from '../../core/tool.js'

const MAX_PROBLEMS_SHOWN = 3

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
      .filter(({keyword}) => keyword !== 'properties' && keyword !== 'items')
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(({instanceLocation, error}) => `${instanceLocation.slice(2) || 'arguments'}: ${error}`)
      .join(' ')
  } catch {
    // Only an MCP server's schema can be unusable, and that server checks its own input.
    return undefined
  }
}
