// Builders for the JSON Schema of a tool's input. They keep literal types, from which the input's type is derived.
import type {FromSchema, JSONSchema} from 'json-schema-to-ts'

export type Schema = Exclude<JSONSchema, boolean>
export type InputOf<Of extends Schema> = FromSchema<Of>

type Properties = Record<string, Schema>
type ObjectSchema<Required, Optional> = {
  type: 'object'
  properties: Required & Optional
  required: (keyof Required & string)[]
}

export const STRING = {type: 'string'} as const
export const BOOLEAN = {type: 'boolean'} as const

export const described = <Of extends Schema>(schema: Of, description: string): Of => ({...schema, description})

export function integer(minimum: number, maximum?: number): {type: 'integer'; minimum: number} {
  return {type: 'integer', minimum, ...(maximum === undefined ? {} : {maximum})}
}

export function oneOf<const Word extends string>(...words: Word[]): {type: 'string'; enum: Word[]} {
  return {type: 'string', enum: words}
}

export const listOf = <Of extends Schema>(items: Of): {type: 'array'; items: Of} => ({type: 'array', items})

export function object<const Required extends Properties, const Optional extends Properties = Record<never, never>>(
  required: Required,
  optional?: Optional,
): ObjectSchema<Required, Optional> {
  const names = Object.keys(required)
  const schema = {type: 'object', properties: {...required, ...optional}, ...(names.length > 0 && {required: names})}
  return schema as ObjectSchema<Required, Optional>
}
