import {UsageError} from '../core/errors.js'
import {valueAt} from '../core/json.js'
import {type JsonPath, lineOf} from './json-file.js'
import type {Layer} from './layers.js'

export interface Setting<Value = unknown> {
  value: Value
  layer: Layer
}

/** An error that names the file and line of a setting. */
export function settingError(layer: Layer, path: JsonPath, problem: string): UsageError {
  return new UsageError(`${layer.file}:${lineOf(layer.text, path)}: ${problem}`)
}

/** Layered settings, looked up by dotted key. Each value comes with the file that it is from. */
export class Settings {
  constructor(readonly layers: readonly Layer[]) {}

  /** The key's value in every layer that has one, highest first. */
  all(key: string): Setting[] {
    return this.layers.flatMap((layer) => {
      const value = valueAt(layer.values, key)
      return value === undefined || value === null ? [] : [{value, layer}]
    })
  }

  get(key: string): Setting | undefined {
    return this.all(key)[0]
  }

  string(key: string): string | undefined {
    return this.typed(key, 'string', 'text in quotes') as string | undefined
  }

  boolean(key: string): boolean | undefined {
    return this.typed(key, 'boolean', 'true or false') as boolean | undefined
  }

  number(key: string): number | undefined {
    return this.typed(key, 'number', 'a number') as number | undefined
  }

  /** Lists merge across layers. */
  strings(key: string): Setting<string>[] {
    return this.all(key).flatMap(({value, layer}) => {
      if (Array.isArray(value) && value.every((item) => typeof item === 'string'))
        return value.map((item) => ({value: item, layer}))
      throw settingError(layer, key.split('.'), `"${key}" must be a list of strings, such as ["a", "b"].`)
    })
  }

  private typed(key: string, type: string, expected: string): unknown {
    const found = this.get(key)
    if (found && typeof found.value !== type)
      throw settingError(found.layer, key.split('.'), `"${key}" must be ${expected}.`)
    return found?.value
  }
}
