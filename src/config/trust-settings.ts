import {isJsonObject, type JsonObject} from '../core/json.js'
import type {SettingDefinition, TrustClass} from '../core/setting.js'
import {COSMETIC_KEYS, METADATA_KEYS} from './foreign-settings.js'

export interface SplitSettings {
  /** What applies without trust. */
  kept: JsonObject
  /** The rest, by dotted key. Stored trust is a digest of these. */
  grants: [key: string, value: unknown][]
}

function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).every(isEmpty))
}

function classOf(key: string, value: unknown, definitions: readonly SettingDefinition[]): TrustClass {
  const definition = definitions.find((known) => (known.shorthand ? known.key.replace(/\.[^.]*$/, '') : '') === key)
  const found = definitions.find((known) => known.key === key) ?? definition
  if (!found) return METADATA_KEYS.includes(key) || COSMETIC_KEYS.includes(key) ? 'harmless' : 'grant'
  return typeof found.trust === 'function' ? found.trust(value) : (found.trust ?? 'grant')
}

/** Parts one of a project's settings files into what it may do at once and what needs trust. */
export function splitSettings(
  values: JsonObject,
  definitions: readonly SettingDefinition[],
  group = '',
): SplitSettings {
  const result: SplitSettings = {kept: {}, grants: []}
  for (const [name, value] of Object.entries(values)) {
    const key = group + name
    const isPlainName = name !== '' && !name.includes('.')
    // A group in which everything needs trust is one grant.
    const isMixed = definitions.some((known) => known.key.startsWith(`${key}.`) && (known.trust ?? 'grant') !== 'grant')
    if (isPlainName && isMixed && isJsonObject(value)) {
      const inner = splitSettings(value, definitions, `${key}.`)
      result.kept[name] = inner.kept
      result.grants.push(...inner.grants)
      continue
    }
    const trust = isPlainName ? classOf(key, value, definitions) : 'grant'
    if (trust !== 'grant') result.kept[name] = value
    if (trust !== 'harmless' && !isEmpty(value)) result.grants.push([key, value])
  }
  return result
}
