import type {JsonEdit} from '../../config/json-file.js'
import type {Layer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {settingError, valueIn} from '../../config/settings.js'
import {isJsonObject, type JsonObject, valueAt} from '../../core/json.js'
import type {SettingDefinition} from '../../core/setting.js'
import {OTHER_PROVIDERS, PER_PROVIDER, PROVIDER} from './settings.js'
import {findProvider, type ProviderRow, providerNamed, unknownProvider} from './table.js'

/** The keys under `llm` that belong to one provider. */
export type ProviderKey = keyof typeof PER_PROVIDER
export const PROVIDER_KEYS = Object.keys(PER_PROVIDER) as ProviderKey[]

/** Where a provider's value is stored: the file, and the setting under the key that it has there. */
export interface Stored<Key extends ProviderKey = ProviderKey> {
  layer: Layer
  setting: (typeof PER_PROVIDER)[Key]
}

const isSet = (layer: Layer, {key}: SettingDefinition): boolean =>
  ![undefined, null, ''].includes(valueAt(layer.values, key) as '')

const namingLayer = (layers: readonly Layer[]): Layer | undefined =>
  layers.find((layer) => layer.trusted && isSet(layer, PROVIDER))

/** The provider's name in the highest of these layers that has one. */
function storedName(layers: readonly Layer[]): string | undefined {
  const layer = namingLayer(layers)
  return layer && valueIn(layer, PROVIDER)?.trim().toLowerCase()
}

/** The provider that the settings name. */
export function storedProvider(project: Project): ProviderRow | undefined {
  const layer = namingLayer(project.settings.layers)
  if (!layer) return undefined
  const name = valueIn(layer, PROVIDER) ?? ''
  const row = findProvider(name, project)
  if (!row) throw settingError(layer, PROVIDER, unknownProvider(name, project))
  return row
}

/** The first file that has one of these keys, though neither it nor a file below it names a provider. */
export function findOwnerless(layers: readonly Layer[], key: ProviderKey): Layer | undefined {
  return layers.find((layer, at) => layer.trusted && isSet(layer, PER_PROVIDER[key]) && !storedName(layers.slice(at)))
}

/**
 * The highest value that was stored for this provider: beside an `llm.provider` that names it, in the same file
 * or a lower one, or under `llm.providers.NAME`. `ownerless` takes the values that were stored with no provider.
 */
export function findStored<Key extends ProviderKey>(
  layers: readonly Layer[],
  row: ProviderRow,
  name: Key,
  ownerless?: ProviderRow,
): Stored<Key> | undefined {
  const own = PER_PROVIDER[name]
  for (const [at, layer] of layers.entries()) {
    if (!layer.trusted) continue
    const isOwn = isSet(layer, own) && (storedName(layers.slice(at)) ?? ownerless?.name) === row.name
    const setting = isOwn ? own : {...own, key: `${OTHER_PROVIDERS.key}.${row.name}.${name}`}
    if (isSet(layer, setting)) return {layer, setting}
  }
  return undefined
}

export function storedValue<Value>(
  stored: {layer: Layer; setting: SettingDefinition<Value>} | undefined,
): Value | undefined {
  return stored && valueIn(stored.layer, stored.setting)
}

export function storedText(stored: {layer: Layer; setting: SettingDefinition<string>} | undefined): string | undefined {
  return storedValue(stored)?.trim() || undefined
}

/** Sets or unsets `llm.provider`. The last one's values move under `llm.providers`, and this one's come back. */
export function switchProvider(current: JsonObject, name: string | undefined): JsonEdit[] {
  const last = valueAt(current, PROVIDER.key)
  const from = typeof last === 'string' && last !== '' ? (findProvider(last)?.name ?? last) : name
  const edits: JsonEdit[] = [{path: ['llm', 'provider'], value: name}]
  if (from === name || from === undefined) return edits
  const parked = name && valueAt(current, `llm.providers.${name}`)
  for (const key of PROVIDER_KEYS) {
    const leaving = valueAt(current, `llm.${key}`)
    const returning = valueAt(parked, key)
    if (leaving !== undefined) edits.push({path: ['llm', 'providers', from, key], value: leaving})
    if (leaving !== undefined || returning !== undefined) edits.push({path: ['llm', key], value: returning})
  }
  if (!name || !isJsonObject(parked)) return edits
  const staying = Object.entries(parked).filter(([key]) => !Object.hasOwn(PER_PROVIDER, key))
  return [...edits, {path: ['llm', 'providers', name], value: staying[0] && Object.fromEntries(staying)}]
}

/** Makes a provider the default in config.json, with any of its model, key and URL. Returns the file's path. */
export function storeProvider(
  project: Project,
  {provider, ...values}: {provider: string; model?: string; apiKey?: string; baseUrl?: string},
): Promise<string> {
  const {name} = providerNamed(provider, project)
  const given = Object.entries(values).filter(([, value]) => value !== undefined)
  return project.edit('config', (current) => [
    ...switchProvider(current, name),
    ...given.map(([key, value]) => ({path: ['llm', key], value: value.trim()})),
  ])
}
