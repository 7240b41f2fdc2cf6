import {isJsonObject, type JsonObject, valueAt} from '../core/json.js'
import type {SettingDefinition} from '../core/setting.js'
import type {Layer} from './layers.js'
import {splitSettings} from './trust-settings.js'

export const modeOf = ({values}: Layer): string => String(valueAt(values, 'permissions.defaultMode')).toLowerCase()

/**
 * What a layer of another folder brings: its restrictions, and its hooks if those are trusted.
 * Its model, provider and grants stay with its own folder.
 */
export function restrictionsOf(
  layer: Layer,
  others: readonly Layer[],
  withHooks: boolean,
  definitions: readonly SettingDefinition[],
): Layer {
  const {kept} = splitSettings(layer.values, definitions)
  const restricts = (key: string): boolean =>
    definitions.some((known) => known.restricts && `${known.key}.`.startsWith(`${key}.`))
  // Its `disableAllHooks` can only be off here, and would outrank the user's own.
  const values: JsonObject = Object.fromEntries(
    Object.entries(kept).filter(([key]) => restricts(key) && key !== 'disableAllHooks'),
  )
  // These layers outrank the project's own, so a mode stays only when it cannot loosen another.
  const tightens =
    modeOf(layer) === 'plan' || (modeOf(layer) === 'dontask' && others.every((other) => modeOf(other) !== 'plan'))
  if (!tightens && isJsonObject(values.permissions)) delete values.permissions.defaultMode
  const {allowedMcpServers, hooks} = layer.values
  if (allowedMcpServers !== undefined) values.allowedMcpServers = allowedMcpServers
  if (withHooks && hooks !== undefined) values.hooks = hooks
  return {...layer, values, trusted: false}
}
