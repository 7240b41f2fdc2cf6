import type {JsonObject} from './json.js'

export const STRING = {type: 'string'}
export const BOOLEAN = {type: 'boolean'}

export const described = (schema: JsonObject, description: string): JsonObject => ({...schema, description})
export const integer = (minimum: number, maximum?: number): JsonObject => ({
  type: 'integer',
  minimum,
  ...(maximum === undefined ? {} : {maximum}),
})
export const oneOf = (...words: string[]): JsonObject => ({type: 'string', enum: words})
export const listOf = (items: JsonObject): JsonObject => ({type: 'array', items})

export function object(required: JsonObject, optional: JsonObject = {}): JsonObject {
  const names = Object.keys(required)
  return {type: 'object', properties: {...required, ...optional}, ...(names.length > 0 ? {required: names} : {})}
}
