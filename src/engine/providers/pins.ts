// The provider and the URL that managed settings bind.
import type {Layer} from '../../config/layers.js'
import {policyLayers, policyRefusal} from '../../config/policy.js'
import type {Project} from '../../config/project.js'
import {type Settings, valueIn} from '../../config/settings.js'
import type {Env} from '../../core/host.js'
import {isJsonObject} from '../../core/json.js'
import {cloudSwitchIn} from './cloud-switch.js'
import {PER_PROVIDER, PROVIDER} from './settings.js'
import {findOwnerless, findStored, storedText} from './stored.js'
import type {ProviderRow} from './table.js'

export interface Pin {
  value: string
  layer: Layer
}

/** The variables that one file sets. */
export function envIn({values: {env}}: Layer): Env {
  return Object.fromEntries(Object.entries(isJsonObject(env) ? env : {}).map(([name, value]) => [name, String(value)]))
}

export function pinnedProvider(settings: Settings): Pin | undefined {
  for (const layer of policyLayers(settings)) {
    const value = valueIn(layer, PROVIDER)?.trim().toLowerCase() || cloudSwitchIn(envIn(layer))?.provider
    if (value) return {value, layer}
  }
  return undefined
}

/** An `llm.baseUrl` for which the policy names no provider binds them all. */
export function pinnedUrl(settings: Settings, row: ProviderRow): Pin | undefined {
  const layers = policyLayers(settings)
  const stored = findStored(layers, row, 'baseUrl', row)
  const forAll = findOwnerless(layers, 'baseUrl')
  for (const layer of layers) {
    const own = layer === stored?.layer ? storedText(stored) : undefined
    const general = layer === forAll || pinnedProvider(settings)?.value === row.name
    const value =
      own || (general && valueIn(layer, PER_PROVIDER.baseUrl)?.trim()) || envIn(layer)[row.urlVariable ?? '']?.trim()
    if (value) return {value, layer}
  }
  return undefined
}

/** Throws if the policy does not allow this provider, which `source` asks for. */
export function checkProvider({settings}: Project, row: Pick<ProviderRow, 'name' | 'plugin'>, source: string): void {
  const pin = pinnedProvider(settings)
  if (pin && pin.value !== row.name)
    throw policyRefusal(pin.layer.file, `allows only the provider ${pin.value}, not ${row.name}`, `Drop ${source}`)
  // A plugin's code can send a prompt anywhere, whatever URL it is given. An added policy cannot vouch for it.
  const unanswered =
    !pin || pin.layer.isAdded ? policyLayers(settings, pin?.layer).filter((layer) => layer !== pin?.layer) : []
  const url = row.plugin && findOwnerless(unanswered, 'baseUrl')
  if (url)
    throw policyRefusal(url.file, `pins a URL, which ${row.name}, a plugin's provider, need not use`, `Drop ${source}`)
}
