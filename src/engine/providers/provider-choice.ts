import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import {cloudSwitchesIn, cloudSwitchIn} from './cloud-switch.js'
import {checkProvider, pinnedProvider} from './pins.js'
import {CLAUDE_KEY_HELPER, PER_PROVIDER} from './settings.js'
import {findOwnerless, storedProvider} from './stored.js'
import {findProvider, type ProviderRow, providerNamed, unknownProvider} from './table.js'

export function defaultProvider({env, settings}: Project): ProviderRow {
  const anthropic = providerNamed('anthropic')
  const hasKey = anthropic.keyVariables.some((name) => env[name]?.trim()) || settings.get(CLAUDE_KEY_HELPER)?.trim()
  return hasKey ? anthropic : providerNamed('ollama')
}

/** To guess whose key or URL it is could send a key to the wrong server. A policy's URL is for every provider. */
function refuseOwnerless({settings}: Project): void {
  for (const key of ['apiKey', 'apiKeyHelper', 'baseUrl'] as const) {
    const layer = findOwnerless(settings.layers, key)
    if (layer && !(key === 'baseUrl' && layer.scope === 'managed'))
      throw settingError(
        layer,
        PER_PROVIDER[key],
        `"llm.${key}" does not say whose it is. Set "llm.provider" beside it.`,
      )
  }
}

function switchedProvider(project: Project): {row: ProviderRow; variable: string} | undefined {
  for (const {provider, variable} of cloudSwitchesIn(project.env))
    checkProvider(project, findProvider(provider, project) ?? {name: provider}, variable)
  const cloud = cloudSwitchIn(project.env)
  if (!cloud) return undefined
  const row = findProvider(cloud.provider, project)
  if (!row) throw new UsageError(`${cloud.variable} is set. ${unknownProvider(cloud.provider, project)}`)
  return {row, variable: cloud.variable}
}

/** The provider of a run that names none in a flag. */
export function chooseProvider(project: Project): {row: ProviderRow; isNamed: boolean; notice?: string} {
  const cloud = switchedProvider(project)
  const pin = pinnedProvider(project.settings)
  if (pin) {
    const row = findProvider(pin.value, project)
    if (!row) throw settingError(pin.layer, ['llm', 'provider'], unknownProvider(pin.value, project))
    checkProvider(project, row, 'CC_MANAGED_SETTINGS')
    return {row, isNamed: true}
  }
  const stored = storedProvider(project)
  // The variables say where Claude is served, so they have no bearing on another maker's models.
  if (cloud && (stored?.name ?? 'anthropic') === 'anthropic') return {row: cloud.row, isNamed: true}
  if (!stored) refuseOwnerless(project)
  const row = stored ?? defaultProvider(project)
  checkProvider(project, row, 'llm.provider from your settings')
  const isOutranked = cloud && cloud.row.name !== row.name
  const notice = isOutranked ? `${cloud.variable} is set, but llm.provider chooses ${row.name}.` : undefined
  return {row, isNamed: stored !== undefined, notice}
}
