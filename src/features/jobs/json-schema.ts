// A user's JSON Schema, of draft 6, 7, 2019-09 or 2020-12. The validator knows the keywords of them all.
import {dereference, type OutputUnit, type Schema, Validator, validate} from '@cfworker/json-schema'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {formatBounds} from './format-bounds.js'

const KNOWN_DRAFT = /^$|draft-0[67]|2019-09|2020-12/
const TYPE = {enum: ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string']}
const SUBSCHEMA = {$ref: '#'}
const NAMES = {type: 'array', items: {type: 'string'}, uniqueItems: true}
const COUNT = {type: 'integer', minimum: 0}
const ONE =
  'additionalItems additionalProperties contains else if not propertyNames then unevaluatedItems unevaluatedProperties'
const LISTS = 'allOf anyOf oneOf prefixItems'
const MAPS = '$defs definitions dependentSchemas patternProperties properties'
const keywords = (names: string, schema: object): JsonObject =>
  Object.fromEntries(names.split(' ').map((name) => [name, schema]))

/** The validator takes any schema on trust, and a keyword of the wrong type would check nothing. */
const SCHEMA_OF_SCHEMAS = {
  type: ['object', 'boolean'],
  properties: {
    ...keywords(ONE, SUBSCHEMA),
    ...keywords(LISTS, {type: 'array', minItems: 1, items: SUBSCHEMA}),
    ...keywords(MAPS, {type: 'object', additionalProperties: SUBSCHEMA}),
    ...keywords('$id $ref $anchor $dynamicRef $dynamicAnchor format title description', {type: 'string'}),
    ...keywords('minimum maximum exclusiveMinimum exclusiveMaximum', {type: 'number'}),
    ...keywords('minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties', COUNT),
    ...keywords('uniqueItems nullable', {type: 'boolean'}),
    type: {if: {type: 'array'}, else: TYPE, items: TYPE, minItems: 1},
    items: {if: {type: 'array'}, else: SUBSCHEMA, items: SUBSCHEMA},
    enum: {type: 'array', minItems: 1},
    required: NAMES,
    multipleOf: {type: 'number', exclusiveMinimum: 0},
    pattern: {type: 'string'},
    dependentRequired: {type: 'object', additionalProperties: NAMES},
    dependencies: {type: 'object', additionalProperties: {anyOf: [NAMES, SUBSCHEMA]}},
  },
}

const META_SCHEMA =
  /^https?:\/\/json-schema\.org\/((draft-0[67]|draft\/(2019-09|2020-12))\/)?(schema|meta\/[\w-]+)(?=#|$)/
/** The parts of the published meta-schemas that a `$ref` can name. */
const META_PARTS = {
  schemaArray: {type: 'array', minItems: 1, items: SUBSCHEMA},
  nonNegativeInteger: COUNT,
  nonNegativeIntegerDefault0: COUNT,
  simpleTypes: TYPE,
  stringArray: NAMES,
}

/** Ours stands in for a published meta-schema. JSON makes the copy, since the validator marks each part with its place. */
const metaSchemaAt = ($id: string): Schema =>
  JSON.parse(JSON.stringify({...SCHEMA_OF_SCHEMAS, $id, definitions: META_PARTS, $defs: META_PARTS})) as Schema

const TIME = String.raw`([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([zZ]|[+-]\d\d(:?\d\d)?)?$`
const whenNumber = (schema: Schema): Schema => ({anyOf: [{not: {type: 'number'}}, schema]})

/** OpenAPI's formats, and times with no zone, in keywords that the validator has. */
const FORMATS = new Map<unknown, Schema>([
  ['int32', whenNumber({type: 'integer', minimum: -(2 ** 31), maximum: 2 ** 31 - 1})],
  ['int64', whenNumber({type: 'integer'})],
  ['byte', {pattern: '^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$'}],
  ['iso-time', {pattern: `^${TIME}`}],
  ['iso-date-time', {pattern: String.raw`^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[tT ]${TIME}`}],
])

/** The schema and every schema inside it. */
function partsOf(schema: unknown): Schema[] {
  if (!isJsonObject(schema)) return []
  const under = (names: string): unknown[] => names.split(' ').flatMap((name) => schema[name] ?? [])
  const named = under(`${MAPS} dependencies`).flatMap((map) => Object.values(map as JsonObject))
  return [schema, ...[...under(`${ONE} ${LISTS} items`), ...named].flatMap(partsOf)]
}

/** Rewrites what the validator would pass over. Throws for what it cannot check. */
function translate(part: Schema): void {
  for (const pattern of [part.pattern ?? '', ...Object.keys(part.patternProperties ?? {})]) RegExp(pattern, 'u')
  for (const bound of formatBounds(part)) part.allOf = [...(part.allOf ?? []), bound]
  if (part.nullable && part.type) part.type = [part.type, 'null' as const].flat()
  // Within one document, a dynamic reference is a plain one.
  if (part.$dynamicAnchor) part.$anchor ??= part.$dynamicAnchor
  if (part.$dynamicRef) part.$ref ??= part.$dynamicRef
  const format = FORMATS.get(part.format)
  if (format) part.allOf = [...(part.allOf ?? []), structuredClone(format)]
}

function faultsIn(errors: OutputUnit[]): string[] {
  const isSummary = ({keywordLocation}: OutputUnit): boolean =>
    errors.some((other) => other.keywordLocation.startsWith(`${keywordLocation}/`))
  return errors
    .filter((unit) => unit.keyword === 'anyOf' || unit.keyword === 'oneOf' || !isSummary(unit))
    .filter(({error}) => !/^(Property "|Items did not|A subschema)/.test(error))
    .map(({instanceLocation, error}) => {
      const fault = error
        .replace(/^Instance type "\w+" is invalid\. Expected/, 'must be')
        .replace(/^Instance does not match any of/, 'must be one of')
        .replace(/^Instance does not match (?=["\d[{-]|true|false|null)(?!"(then|else)" schema)/, 'must be ')
        .replace(/^Instance does not have required/, 'must have the')
        .replace(/^String does not match format "(must be .*)"/, '$1')
        .replace('False boolean schema', 'is not allowed')
      return `${decodeURI(instanceLocation.slice(1)) || '/'} ${fault.replace(/^Instance /, '').replace(/\.$/, '')}`
    })
}

/** Gives a function that lists what is wrong with a value. Throws if the schema is not one. */
export function compileSchema(written: JsonObject): (value: unknown) => string[] {
  const draft = String(written.$schema ?? '')
  if (!KNOWN_DRAFT.test(draft)) throw new Error(`"$schema" names ${draft}, and only drafts 7 and 2020-12 are read`)
  const {errors} = new Validator(structuredClone(SCHEMA_OF_SCHEMAS) as Schema, '2020-12').validate(written)
  if (errors.length > 0) throw new Error(faultsIn(errors).at(-1))
  const schema = structuredClone(written) as Schema
  const parts = partsOf(schema)
  parts.forEach(translate)
  const lookup = dereference(schema)
  for (const {__absolute_ref__: target = ''} of parts) {
    const id = META_SCHEMA.exec(target)?.[0]
    if (id && !lookup[id]) Object.assign(lookup, {...dereference(metaSchemaAt(id)), ...lookup})
  }
  const lost = parts.find(({$ref, __absolute_ref__: target = ''}) => $ref && lookup[target] === undefined)
  if (lost) throw new Error(`"$ref" names ${lost.$ref}, which is not in it`)
  return (value) => faultsIn(validate(value, schema, '2020-12', lookup, false).errors)
}
