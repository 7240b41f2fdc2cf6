import {isJsonObject, type JsonObject, valueAt} from '../core/json.js'
import type {Layer} from './layers.js'
import {MAY_HIDE_RULES, splitSettings} from './trust-settings.js'

const RESTRICTING = ['permissions', 'sandbox', 'autoMode', 'deniedMcpServers', 'disabledMcpjsonServers']

export const modeOf = ({values}: Layer): string => String(valueAt(values, 'permissions.defaultMode')).toLowerCase()

/**
 * What a layer of another folder brings: its restrictions, and its hooks if those are trusted.
 * Its model, provider and grants stay with its own folder.
 */
export function restrictionsOf(layer: Layer, others: readonly Layer[], withHooks: boolean): Layer {
  const {kept} = splitSettings(layer.values)
  const values: JsonObject = Object.fromEntries(
    Object.entries(kept).filter(([key]) => RESTRICTING.includes(key) || MAY_HIDE_RULES.test(key)),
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
