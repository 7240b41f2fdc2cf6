import {isJsonObject, type JsonObject} from '../../../core/json.js'
import {propertyName} from '../names.js'

/** Below this depth a schema takes any value; the server still checks its input. */
const MAX_SCHEMA_DEPTH = 20

const COMBINERS = ['allOf', 'anyOf', 'oneOf']
const ONE_SCHEMA = ['items', 'additionalProperties', 'not', 'contains', 'if', 'then', 'else', 'propertyNames']
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions']
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const KEPT_AT_ROOT = ['description', 'additionalProperties', 'patternProperties', '$defs', 'definitions']

const objectAt = (node: JsonObject, key: string): JsonObject => (isJsonObject(node[key]) ? node[key] : {})
const listAt = (node: JsonObject, key: string): unknown[] => (Array.isArray(node[key]) ? node[key] : [])

/** Rewrites what older drafts and loose generators produce as JSON Schema 2020-12. */
function tidy(schema: unknown, depth: number): JsonObject {
  if (!isJsonObject(schema) || depth > MAX_SCHEMA_DEPTH) return {}
  const {$schema, $id, ...node} = schema
  const child = (value: unknown): unknown => (typeof value === 'boolean' ? value : tidy(value, depth + 1))
  if (Array.isArray(node.items)) Object.assign(node, {prefixItems: node.items, items: {}})
  for (const key of ONE_SCHEMA) if (key in node) node[key] = child(node[key])
  for (const key of [...COMBINERS, 'prefixItems']) if (key in node) node[key] = listAt(node, key).map(child)
  for (const key of SCHEMA_MAPS)
    if (key in node)
      node[key] = Object.fromEntries(Object.entries(objectAt(node, key)).map(([name, value]) => [name, child(value)]))
  for (const key of ['required', 'enum']) if (!Array.isArray(node[key])) delete node[key]
  for (const key of ['exclusiveMinimum', 'exclusiveMaximum']) if (typeof node[key] !== 'number') delete node[key]
  for (const key of ['description', 'title']) if (typeof node[key] !== 'string') delete node[key]
  const types = [node.type].flat()
  if (!types.every((type) => TYPES.includes(type as string))) delete node.type
  if (types.includes('array')) node.items ??= {}
  return node
}

interface Shape {
  properties: Map<string, unknown[]>
  required: unknown[]
}

/** The one object that a schema's references and combinations allow, or a wider one. */
function shapeOf(node: unknown, root: JsonObject, visited: Set<unknown>): Shape {
  const shape: Shape = {properties: new Map(), required: []}
  if (!isJsonObject(node) || visited.has(node)) return shape
  visited.add(node)
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(node.$ref)) ?? []
  const shapes = (nodes: unknown[]): Shape[] => nodes.map((other) => shapeOf(other, root, visited))
  const always = shapes([objectAt(root, section)[name], ...listAt(node, 'allOf')])
  const choices = shapes([...listAt(node, 'anyOf'), ...listAt(node, 'oneOf')])
  for (const {properties} of [...always, ...choices])
    for (const [key, schemas] of properties)
      shape.properties.set(key, [...(shape.properties.get(key) ?? []), ...schemas])
  for (const [key, schema] of Object.entries(objectAt(node, 'properties'))) shape.properties.set(key, [schema])
  const inEveryChoice = choices[0]?.required.filter((key) => choices.every(({required}) => required.includes(key)))
  shape.required = [...listAt(node, 'required'), ...always.flatMap(({required}) => required), ...(inEveryChoice ?? [])]
  return shape
}

export interface AdaptedSchema {
  schema: JsonObject
  /** The model's arguments under the names that the server gave them. */
  restore(input: JsonObject): JsonObject
}

/** A tool's input schema as every provider takes it: one plain object at the root, with plain property names. */
export function adaptSchema(written: unknown): AdaptedSchema {
  const root = tidy(written, 0)
  const shape = shapeOf(root, root, new Set())
  const taken = new Set(shape.properties.keys())
  const originals = new Map([...shape.properties.keys()].map((key) => [propertyName(key, taken), key]))
  const properties = [...originals].map(([name, original]) => {
    const variants = [...new Map(shape.properties.get(original)?.map((one) => [JSON.stringify(one), one])).values()]
    return [name, variants.length === 1 ? variants[0] : {anyOf: variants}]
  })
  const required = [...originals].filter(([, original]) => shape.required.includes(original)).map(([name]) => name)
  const schema = {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && {required}),
    ...Object.fromEntries(Object.entries(root).filter(([key]) => KEPT_AT_ROOT.includes(key))),
  }
  const wellFormed = (_: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value)
  return {
    schema: JSON.parse(JSON.stringify(schema, wellFormed)),
    restore: (input) =>
      Object.fromEntries(Object.entries(input).map(([key, value]) => [originals.get(key) ?? key, value])),
  }
}
