import {UsageError} from '../core/errors.js'
import {isJsonObject, type JsonObject, valueAt} from '../core/json.js'
import {appliesIn, type SettingDefinition} from '../core/setting.js'
import {type JsonPath, lineOf, parseJsonObject} from './json-file.js'
import type {Layer} from './layers.js'
import {type KeyProblem, keyProblems} from './setting-keys.js'
import {canonical, valueProblem} from './setting-values.js'

/** One file's value for a setting. */
export interface Setting<Value = unknown> {
  value: Value
  layer: Layer
}

/** An error that names the file and line of a setting. */
export function settingError(layer: Layer, at: JsonPath | SettingDefinition, problem: string): UsageError {
  return new UsageError(`${layer.file}:${lineOf(layer.text, Array.isArray(at) ? at : at.key.split('.'))}: ${problem}`)
}

/** The value as it is written, with the key that it is under. Null is the same as nothing. */
export function writtenIn(
  values: JsonObject,
  {key, shorthand}: SettingDefinition,
): {key: string; value: unknown} | undefined {
  const group = shorthand && key.replace(/\.[^.]*$/, '')
  const at = group && !isJsonObject(valueAt(values, group)) ? group : key
  const value = valueAt(values, at)
  return value === undefined || value === null ? undefined : {key: at, value}
}

/** One file's value, checked against the schema. Throws a UsageError that names the line. */
export function valueIn<Value>(layer: Layer, definition: SettingDefinition<Value>): Value | undefined {
  const written = writtenIn(layer.values, definition)
  if (!written || !appliesIn(definition, layer.scope)) return undefined
  if (definition.readerChecks) return written.value as Value
  const problem = valueProblem(definition, written.value, written.key)
  if (problem) throw settingError(layer, written.key.split('.'), problem)
  return canonical(definition, written.value) as Value
}

/** Nearly every plugin's layer has only these keys, and checking twenty of them would add a tenth to a start. */
function mayHaveSlips({scope, values: {permissions = {}, mcpServers: _, ...others}}: Layer): boolean {
  if (scope !== 'plugin' || !isJsonObject(permissions) || Object.keys(others).length > 0) return true
  return Object.keys(permissions).some((key) => key !== 'deny' && key !== 'ask')
}

/** Layered settings, read by their definitions. A value is checked when it is read, so an unused one stops nothing. */
export class Settings {
  private found?: KeyProblem[]

  constructor(
    readonly layers: readonly Layer[],
    /** Every setting that there is. */
    readonly definitions: readonly SettingDefinition[],
  ) {}

  /** The value in force: the files' values, merged as the definition says, or else the default. */
  get<Value, Default>(definition: SettingDefinition<Value, Default>): Value | Default {
    const {merge = 'highest', default: fallback} = definition
    if (merge === 'highest' || merge === 'each') return this.find(definition)?.value ?? (fallback as Default)
    const values = this.all(definition).map(({value}) => value)
    if (values.length === 0) return fallback as Default
    return (merge === 'list' ? values.flat() : values.includes(true as Value)) as Value
  }

  /** The highest file's value. */
  find<Value>(definition: SettingDefinition<Value>): Setting<Value> | undefined {
    const [highest] = this.read(definition)
    return highest
  }

  /** Every file's value, highest first. */
  all<Value>(definition: SettingDefinition<Value>): Setting<Value>[] {
    return [...this.read(definition)]
  }

  /** The keys that do nothing, each with its file and line. */
  problems(): readonly KeyProblem[] {
    // From the text, since a layer's values have lost what needs trust.
    this.found ??= [...new Map(this.layers.filter(mayHaveSlips).map((layer) => [layer.file, layer])).values()].flatMap(
      (layer) =>
        keyProblems(parseJsonObject(layer.text, layer.file), layer.scope, this.definitions).map((problem) => ({
          ...problem,
          message: settingError(layer, problem.path, problem.message).message,
        })),
    )
    return this.found
  }

  /** Throws a UsageError if a file seems to mean a restriction, or this one, and spells it wrongly. */
  refuseNearMisses(definition?: SettingDefinition): void {
    const miss = this.problems().find(
      ({kind, meant}) => kind === 'near-miss' && (!definition || `${definition.key}.`.startsWith(`${meant}.`)),
    )
    if (miss) throw new UsageError(miss.message)
  }

  private *read<Value>(definition: SettingDefinition<Value>): Generator<Setting<Value>> {
    if (definition.restricts) this.refuseNearMisses(definition)
    for (const layer of this.layers) {
      const value = valueIn(layer, definition)
      if (value !== undefined) yield {value, layer}
    }
  }
}
