import type {JsonEdit} from '../../config/json-file.js'
import type {Layer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {Settings, settingError} from '../../config/settings.js'
import {isJsonObject, type JsonObject, valueAt} from '../../core/json.js'
import {findProvider, type ProviderRow, providerNamed, unknownProvider} from './table.js'

/** The keys under `llm` that belong to one provider. */
export const PROVIDER_KEYS = [
  'model',
  'apiKey',
  'baseUrl',
  'visionModel',
  'fallbackModels',
  'contextWindow',
  'maxOutputTokens',
] as const
export type ProviderKey = (typeof PROVIDER_KEYS)[number]

/** A stored value, with the one-layer settings and dotted key that read it with a type check. */
export interface Stored {
  settings: Settings
  layer: Layer
  key: string
}

const isSet = (layer: Layer, key: string): boolean => ![undefined, null, ''].includes(valueAt(layer.values, key) as '')

/** The provider that the highest of these layers names. */
export function storedProvider(layers: readonly Layer[]): ProviderRow | undefined {
  const layer = layers.find((candidate) => candidate.trusted && isSet(candidate, 'llm.provider'))
  if (!layer) return undefined
  const name = new Settings([layer]).string('llm.provider') ?? ''
  const row = findProvider(name)
  if (!row) throw settingError(layer, ['llm', 'provider'], unknownProvider(name))
  return row
}

/** The first file that has one of these keys, though neither it nor a file below it names a provider. */
export function findOwnerless(layers: readonly Layer[], key: ProviderKey): Layer | undefined {
  return layers.find((layer, at) => layer.trusted && isSet(layer, `llm.${key}`) && !storedProvider(layers.slice(at)))
}

/**
 * The highest value that was stored for this provider: beside an `llm.provider` that names it, in the same file
 * or a lower one, or under `llm.providers.NAME`. `ownerless` takes the values that were stored with no provider.
 */
export function findStored(
  layers: readonly Layer[],
  row: ProviderRow,
  name: ProviderKey,
  ownerless?: ProviderRow,
): Stored | undefined {
  for (const [at, layer] of layers.entries()) {
    if (!layer.trusted) continue
    const isOwn = isSet(layer, `llm.${name}`) && (storedProvider(layers.slice(at)) ?? ownerless) === row
    const key = isOwn ? `llm.${name}` : `llm.providers.${row.name}.${name}`
    if (isSet(layer, key)) return {settings: new Settings([layer]), layer, key}
  }
  return undefined
}

export function storedText(stored: Stored | undefined): string | undefined {
  return stored?.settings.string(stored.key)?.trim() || undefined
}

export function storedTokenCount(stored: Stored | undefined): number | undefined {
  const count = stored?.settings.number(stored.key)
  if (stored && !(Number.isInteger(count) && Number(count) > 0))
    throw settingError(stored.layer, stored.key.split('.'), `"${stored.key}" must be a whole number of tokens.`)
  return count
}

/** Sets or unsets `llm.provider`. The last one's values move under `llm.providers`, and this one's come back. */
export function switchProvider(current: JsonObject, name: string | undefined): JsonEdit[] {
  const last = valueAt(current, 'llm.provider')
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
  return name && isJsonObject(parked) ? [...edits, {path: ['llm', 'providers', name], value: undefined}] : edits
}

/** Makes a provider the default in config.json, with any of its model, key and URL. Returns the file's path. */
export function storeProvider(
  project: Project,
  {provider, ...values}: {provider: string; model?: string; apiKey?: string; baseUrl?: string},
): Promise<string> {
  const {name} = providerNamed(provider)
  const given = Object.entries(values).filter(([, value]) => value !== undefined)
  return project.edit('config', (current) => [
    ...switchProvider(current, name),
    ...given.map(([key, value]) => ({path: ['llm', key], value: value.trim()})),
  ])
}
