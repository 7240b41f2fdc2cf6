import {isJsonObject, isTextList, type JsonObject, valueAt} from '../../../core/json.js'

const COMBINERS = ['oneOf', 'anyOf', 'allOf']
const MAX_REFERENCE_DEPTH = 3
/** What a plain schema says in its description, having no keyword for it. */
const TOLD = ['default', 'format', 'pattern', 'minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems']

const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isJsonObject) : [])

function referent(schema: JsonObject, root: JsonObject): JsonObject {
  const {$ref, ...rest} = schema
  const target = typeof $ref === 'string' ? valueAt(root, $ref.replace('#/', '').replaceAll('/', '.')) : undefined
  return isJsonObject(target) ? {...target, ...rest} : rest
}

/** One tool with a choice at the root of its schema would get the whole request refused, so the choices are merged. */
export function objectSchema(schema: JsonObject): JsonObject & {type: 'object'} {
  const branches = COMBINERS.flatMap((name) => objectsIn(schema[name])).map((branch) => referent(branch, schema))
  const properties = Object.assign({}, ...[...branches, schema].map((part) => part.properties))
  const kept = Object.entries(schema).filter(([name]) => !COMBINERS.includes(name))
  return {...Object.fromEntries(kept), type: 'object', properties}
}

function plain(given: JsonObject, root: JsonObject, depth: number): JsonObject {
  if (given.$ref && depth >= MAX_REFERENCE_DEPTH) return {type: 'object'}
  const inner = (schema: unknown): JsonObject =>
    plain(isJsonObject(schema) ? schema : {}, root, depth + (given.$ref ? 1 : 0))
  const own = referent(given, root)
  const schema: JsonObject = Object.assign({}, ...objectsIn(own.allOf).map(inner), own)
  const values = schema.const === undefined ? schema.enum : [schema.const]
  const isWords = isTextList(values)
  const told = [...TOLD.map((name) => [name, schema[name]]), ['one of', isWords ? undefined : values]]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `(${name} ${JSON.stringify(value)})`)
  const choices = objectsIn(schema.anyOf ?? schema.oneOf).filter(({type}) => type !== 'null')
  const type = [schema.type].flat().find((name) => name !== 'null') ?? (isWords ? 'string' : undefined)
  const properties = isJsonObject(schema.properties) ? Object.entries(schema.properties) : undefined
  return {
    type,
    description: [schema.description, ...told].filter(Boolean).join(' ') || undefined,
    enum: isWords ? values : undefined,
    items: type === 'array' ? inner(schema.items) : undefined,
    anyOf: choices.length > 0 ? choices.map(inner) : undefined,
    properties: properties && Object.fromEntries(properties.map(([name, value]) => [name, inner(value)])),
    required: properties && schema.required,
  }
}

/** The subset of JSON Schema that Gemini takes and Ollama keeps. Calls are still checked against the whole schema. */
export function plainSchema(schema: JsonObject): JsonObject {
  return plain(objectSchema(schema), schema, 0)
}
