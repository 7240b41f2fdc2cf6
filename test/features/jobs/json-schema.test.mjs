import {expect, test} from 'vitest'
import {compileSchema} from '../../../src/features/jobs/json-schema.js'

test.for([
  [{type: 'thing'}, /\/type must be one of/],
  [{properties: {a: {required: 'a'}}}, /\/properties\/a\/required must be "array"/],
  [{items: [{minimum: '1'}]}, /minimum must be "number"/],
  [{properties: {a: {$ref: '#/$defs/lost'}}}, /#\/\$defs\/lost/],
  [{formatMinimum: '2020-01-01'}, /needs a "format"/],
  [{$ref: 'https://example.test/schema'}, /example.test/],
  [{pattern: '('}, /regular expression/],
  [{$schema: 'http://json-schema.org/draft-04/schema#'}, /draft-04/],
])('the schema %j is refused', ([schema, message]) => {
  expect(() => compileSchema(schema)).toThrow(message)
})

test.for([
  [{format: 'email'}, 'a@b.test', 'a'],
  [{format: 'date-time'}, '2026-01-01T00:00:00Z', '2026-01-01T00:00:00'],
  [{format: 'iso-date-time'}, '2026-01-01T00:00:00', 'today'],
  [{format: 'date', formatMinimum: '2020-01-01'}, '2020-01-01', '2019-12-31'],
  [{format: 'date', formatExclusiveMaximum: '2020-01-01'}, '2019-12-31', '2020-01-01'],
  [{format: 'date-time', formatMaximum: '2020-01-01T00:00:00Z'}, '2020-01-01T01:00:00+02:00', '2020-01-01T01:00:00Z'],
  [{format: 'time', formatExclusiveMinimum: '09:00:00Z'}, '09:00:01Z', '09:00:00Z'],
  [{$ref: 'http://json-schema.org/draft-07/schema#'}, {items: {type: 'string'}}, {items: {type: 'thing'}}],
  [{items: {$ref: 'https://json-schema.org/draft/2020-12/schema'}}, [{not: {minimum: 1}}], [{not: {minimum: 'a'}}]],
  [{$ref: 'http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger'}, 0, -1],
  [{format: 'int32'}, 1, 2 ** 31],
  [{format: 'byte'}, 'YQ==', 'Y'],
  [{type: 'string', nullable: true}, null, 1],
  [{items: [{const: 1}], additionalItems: false}, [1], [1, 2]],
  [{$ref: '#/definitions/n', maximum: 1, definitions: {n: {type: 'number'}}}, 1, 2],
  [{$dynamicAnchor: 'n', type: 'array', items: {$dynamicRef: '#n'}}, [[]], [1]],
  [{properties: {id: {type: 'string'}, pattern: {}}, unevaluatedProperties: false}, {id: 'a'}, {b: 1}],
  [{not: {type: 'string'}}, 1, 'a'],
  [{uniqueItems: true, contains: {const: 1}}, [1], [2]],
])('%j tells a value that fits from one that does not', ([schema, good, bad]) => {
  const faultsOf = compileSchema(schema)
  expect(faultsOf(good)).toEqual([])
  expect(faultsOf(bad)).not.toEqual([])
})

test('each fault names its place', () => {
  const faultsOf = compileSchema({required: ['a'], properties: {n: {type: 'integer'}}, additionalProperties: false})
  expect(faultsOf({n: 'x', b: 1})).toEqual([
    '/ must have the property "a"',
    '/n must be "integer"',
    '/b is not allowed',
  ])
})
