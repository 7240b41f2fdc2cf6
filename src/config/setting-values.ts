import type {Schema} from '@cfworker/json-schema'
import type {SettingDefinition, SettingSchema} from '../core/setting.js'
import {looseName} from '../core/text.js'

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text in quotes',
  boolean: 'true or false',
  number: 'a number',
  integer: 'a whole number',
  array: 'a list',
  object: 'an object in { }',
}

/** A choice is taken in any letter case, and given back as the schema spells it. */
export function canonical({schema}: SettingDefinition, value: unknown): unknown {
  if (typeof value !== 'string') return value
  return schema.enum?.find((name) => typeof name === 'string' && looseName(name) === looseName(value)) ?? value
}

/** Spares nearly every run the validator, which takes some milliseconds to load. */
function plainlyFits({type, enum: choices, items, ...rest}: SettingSchema, value: unknown): boolean {
  if (Object.keys(rest).length > 0) return false
  if (choices) return choices.includes(value)
  if (!Array.isArray(value)) return value !== null && type === typeof value
  return type === 'array' && value.every((item) => plainlyFits((items ?? {}) as SettingSchema, item))
}

function fits(schema: SettingSchema, value: unknown): boolean {
  if (plainlyFits(schema, value)) return true
  // Settings are read synchronously, so the validator is required and not imported.
  const load = process.getBuiltinModule('node:module').createRequire(import.meta.url)
  const {Validator} = load('@cfworker/json-schema') as typeof import('@cfworker/json-schema')
  return new Validator(structuredClone(schema) as Schema, '2020-12').validate(value).valid
}

function inWords(schema: SettingSchema): string {
  if (schema.enum) return `one of ${schema.enum.join(', ')}`
  if (schema.anyOf) return (schema.anyOf as SettingSchema[]).map(inWords).join(', or ')
  if ((schema.items as SettingSchema | undefined)?.type === 'string') return 'a list of strings, such as ["a", "b"]'
  return [schema.type]
    .flat()
    .map((type) => TYPE_WORDS[String(type)] ?? 'as the manual describes it')
    .join(', or ')
}

/** What is wrong with a value that is written under `key`, if anything. */
export function valueProblem(definition: SettingDefinition, value: unknown, key = definition.key): string | undefined {
  if (fits(definition.schema, canonical(definition, value))) return undefined
  if (key !== definition.key)
    return `"${key}" must be true, false, or an object such as {"${definition.key.slice(key.length + 1)}": true}.`
  const given = definition.schema.enum && typeof value === 'string' ? `, not ${JSON.stringify(value.slice(0, 40))}` : ''
  return `"${key}" must be ${definition.expected ?? inWords(definition.schema)}${given}.`
}
