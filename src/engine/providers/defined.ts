// Providers that the settings define, and the headers that they add to any provider's requests.
import type {Layer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {settingError, valueIn} from '../../config/settings.js'
import {isJsonObject, valueAt} from '../../core/json.js'
import type {SettingDefinition} from '../../core/setting.js'
import {DEFINITION, OTHER_PROVIDERS} from './settings.js'

const VARIABLE = /\$\{(\w+)\}/g

export interface Definition {
  name: string
  layer: Layer
  wire: 'anthropic' | 'responses' | 'chat' | 'ollama'
  keyVariable?: string
}

function under<Value>(name: string, setting: SettingDefinition<Value>): SettingDefinition<Value> {
  return {...setting, key: `${OTHER_PROVIDERS.key}.${name}.${setting.key}`}
}

/** Each entry of `llm.providers` that names a `wire`, highest first. */
export function definitionsIn(layers: readonly Layer[]): Definition[] {
  return layers.flatMap((layer) => {
    const table = layer.trusted && valueAt(layer.values, OTHER_PROVIDERS.key)
    return Object.entries(isJsonObject(table) ? table : {}).flatMap(([name, entry]) => {
      if (valueAt(entry, 'wire') === undefined) return []
      if (!/^[a-z][a-z\d_-]*$/.test(name) || name === 'fake')
        throw settingError(
          layer,
          ['llm', 'providers', name],
          `Name the provider "${name}" with small letters, digits, _ and -, and not "fake".`,
        )
      const wire = valueIn(layer, under(name, DEFINITION.wire))
      const keyVariable = valueIn(layer, under(name, DEFINITION.keyVariable))?.replace(/^\$\{?|\}$/g, '')
      return wire ? {name, layer, wire, keyVariable} : []
    })
  })
}

/**
 * A higher file's header replaces a lower one's. `${NAME}` stands for a variable, so that a file need hold no secret.
 * Like a missing key, a `problem` stops requests only, and not the editing of settings.
 */
export function headersOf({settings, env}: Project, name: string): {values: Record<string, string>; problem?: string} {
  const setting = under(name, DEFINITION.headers)
  const winners = new Map(
    settings.layers
      .toReversed()
      .flatMap((layer) =>
        Object.entries((layer.trusted && valueIn(layer, setting)) || {}).map(
          ([header, written]) => [header.toLowerCase(), {header, written, layer}] as const,
        ),
      ),
  )
  const values: Record<string, string> = {}
  for (const [key, {header, written, layer}] of winners) {
    const faulty = (why: string): ReturnType<typeof headersOf> => ({
      values,
      problem: settingError(layer, setting, `The header "${header}" ${why}.`).message,
    })
    const unset = [...written.matchAll(VARIABLE)].find(([, variable = '']) => !env[variable]?.trim())
    if (unset) return faulty(`needs ${unset[1]}, which is not set. Set it`)
    const value = written.replace(VARIABLE, (_all, variable: string) => env[variable]?.trim() ?? '')
    if (!/^[\w-]+$/.test(header) || /[^\t\x20-\x7e]/.test(value))
      return faulty('holds a character that no header can. Write it in plain ASCII, on one line')
    values[key] = value
  }
  return {values}
}
