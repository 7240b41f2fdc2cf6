import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../../core/json.js'
import {looseName} from '../../../core/text.js'
import {type Dialect, SYNONYMS} from './dialects.js'

export const isAmong = (name: string, names: string): boolean =>
  names.split(' ').some((other) => other !== '' && looseName(other) === looseName(name))

export const propertiesOf = (schema: JsonObject): JsonObject =>
  isJsonObject(schema.properties) ? schema.properties : {}

/**
 * Gives arguments our names. If two names give one argument different values, the second stays as written,
 * and is reported as unknown.
 */
export function renamed(input: JsonObject, schema: JsonObject, others: Dialect['arguments'] = {}): JsonObject {
  const own = Object.keys(propertiesOf(schema))
  const result = new Map(Object.entries(input))
  for (const [key, value] of Object.entries(input)) {
    if (own.includes(key)) continue
    const name = [...own, ...Object.keys(others)].find((each) => isAmong(key, `${each} ${others[each] ?? ''}`))
    if (name === undefined || name === key || (result.get(name) ?? value) !== value) continue
    result.delete(key)
    result.set(name, value)
  }
  return Object.fromEntries(result)
}

/** The one type that a schema allows besides null, if there is just one. */
function soleBranch(schema: JsonObject): JsonObject {
  const branches = Array.isArray(schema.type) ? schema.type.map((type) => ({...schema, type})) : schema.anyOf
  const real = Array.isArray(branches) ? branches.filter(isJsonObject).filter(({type}) => type !== 'null') : []
  return real.length === 1 && real[0] ? real[0] : schema
}

function fromText(text: string, {type, enum: words}: JsonObject): unknown {
  if (Array.isArray(words) && !words.includes(text) && (type === 'string' || type === undefined))
    return words.find((word) => isAmong(text, `${word} ${SYNONYMS[word] ?? ''}`)) ?? text
  const parsed = tryParseJson(type === 'boolean' ? text.toLowerCase() : text)
  const fits =
    type === 'integer'
      ? Number.isSafeInteger(parsed)
      : type === 'array'
        ? Array.isArray(parsed)
        : type === 'object'
          ? isJsonObject(parsed)
          : (type === 'number' || type === 'boolean') && typeof parsed === type
  return fits ? parsed : text
}

/** A value in the type that its schema asks for, where that is plain. Without `others`, no name is touched. */
export function coerced(given: unknown, wanted: unknown, others?: Dialect['arguments']): unknown {
  if (!isJsonObject(wanted)) return given
  const schema = soleBranch(wanted)
  const value = typeof given === 'string' ? fromText(given, schema) : given
  if (Array.isArray(value)) return value.map((item) => coerced(item, schema.items, others))
  if (!isJsonObject(value)) return value
  const properties = propertiesOf(schema)
  const entries = Object.entries(others ? renamed(value, schema, others) : value)
  // A number is plain as an id or a page, but as a file's content or a command it is more likely a mistake.
  const isNumberedId = (key: string, item: unknown): boolean =>
    /id$|number$|^pages?$/i.test(key) && Number.isSafeInteger(item) && valueAt(properties[key], 'type') === 'string'
  return Object.fromEntries(
    entries.map(([key, item]) => [
      key,
      isNumberedId(key, item) ? String(item) : coerced(item, properties[key], others),
    ]),
  )
}
