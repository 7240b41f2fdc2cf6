import type {JsonEdit} from '../../config/json-file.js'
import type {settingsFile} from '../../config/layers.js'
import {Project} from '../../config/project.js'
import {ENV} from '../../config/project-settings.js'
import {keyProblems} from '../../config/setting-keys.js'
import {canonical, valueProblem} from '../../config/setting-values.js'
import {type Settings, writtenIn} from '../../config/settings.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import type {SettingDefinition, SettingSchema} from '../../core/setting.js'
import {loadHooks} from '../../engine/hooks/index.js'
import {loadRules} from '../../engine/permissions/index.js'
import {PRICING, RATE_NAMES, userPrices} from '../../engine/pricing/index.js'
import {
  chooseModel,
  endpointOf,
  findOwnerless,
  maskSetting,
  openProvider,
  PER_PROVIDER,
  PROVIDER,
  PROVIDER_KEYS,
  PROVIDER_SETTINGS,
  providerNamed,
  switchProvider,
} from '../../engine/providers/index.js'

export type WritableScope = Parameters<typeof settingsFile>[0]

const LLM_KEYS = [...PROVIDER_SETTINGS, PRICING].flatMap(({key}) => key.match(/^llm\.(.*)/)?.[1] ?? [])

function spelled(typed: string, names: readonly string[], parent: string): string {
  const name = names.find((known) => known.toLowerCase() === typed.toLowerCase().replace(/[-_]/g, ''))
  if (!name) throw new UsageError(`There is no setting ${parent}.${typed}. Choose one of ${names.join(', ')}.`)
  return name
}

/** The parts of a dotted key. Under `llm` a slip is mended or refused, and a model's name may hold dots. */
export function settingPath(typed: string, project: Project): string[] {
  const parts = typed.trim().split('.')
  if (parts.some((part) => ['', '__proto__'].includes(part)))
    throw new UsageError(`"${typed}" is not the name of a setting. Write it like llm.model.`)
  const [top = '', second, third, ...rest] = parts
  if (top.toLowerCase() !== 'llm') return parts
  if (second === undefined) return ['llm']
  const path = ['llm', spelled(second, LLM_KEYS, 'llm')]
  if (third === undefined) return path
  if (path[1] === 'providers')
    return [
      ...path,
      providerNamed(third, project).name,
      ...rest.map((key) => spelled(key, PROVIDER_KEYS, `llm.providers.${third}`)),
    ]
  const rate = RATE_NAMES.includes(rest.at(-1) ?? '') ? rest.splice(-1) : []
  return [...path, [third, ...rest].join('.'), ...rate]
}

export function valueUnder(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), root)
}

/** The definition that a key names, or is part of. */
export function definitionAt({definitions}: Settings, key: string): SettingDefinition | undefined {
  return definitions.find((definition) => `${key}.`.startsWith(`${definition.key}.`))
}

/** Whether the files' values for a key all apply, and not only the highest. */
export function isMerged(settings: Settings, key: string, value: unknown): boolean {
  const definition = definitionAt(settings, key)
  return (
    Array.isArray(value) &&
    !key.startsWith('llm.') &&
    (definition === undefined || (definition.merge ?? 'highest') !== 'highest')
  )
}

/** The schema of the value at a path, as far as a definition describes it. */
function schemaAt(settings: Settings, path: string[]): SettingSchema | undefined {
  const definition = definitionAt(settings, path.join('.'))
  let schema = definition?.schema
  for (const name of path.slice(definition?.key.split('.').length)) {
    const object = ((schema?.anyOf ?? [schema]) as (SettingSchema | undefined)[]).find(
      (form) => form?.type === 'object',
    )
    schema = (object?.properties?.[name] ?? (object?.additionalProperties || undefined)) as SettingSchema | undefined
  }
  return schema
}

function valueFor(project: Project, path: string[], typed: string): unknown {
  const {settings} = project
  const key = path.join('.')
  if (key === PROVIDER.key) return providerNamed(typed, project).name
  const definition = definitionAt(settings, key)
  // Text stays text even when it looks like a number.
  if (schemaAt(settings, path)?.type === 'string' || (definition === ENV && path.length > 1)) return typed.trim()
  const parsed = tryParseJson(typed.replace(/^(true|false)$/i, (word) => word.toLowerCase()))
  if (parsed === undefined && /^\s*[[{]/.test(typed))
    throw new UsageError(
      `The value for ${key} is not valid JSON. Put it in single quotes, with its names in double ones.`,
    )
  return definition?.key === key ? canonical(definition, parsed ?? typed) : (parsed ?? typed)
}

/** What a run would refuse, with these settings laid over the others. */
function faultWith(project: Project, settings: JsonObject): string | undefined {
  try {
    // A variable would hide the setting that it outranks.
    const trial = new Project(
      {...project.host, env: {}},
      {...project.options, settings: JSON.stringify(settings)},
      project.catalog,
    )
    openProvider(chooseModel(trial, {}), trial)
    userPrices(trial.settings)
    loadRules(trial, {}, () => {})
    loadHooks(trial)
    return undefined
  } catch (error) {
    return messageOf(error).replace(/^--settings:\d+: | in --settings/, '')
  }
}

const nested = (keys: string[], leaf: unknown): JsonObject =>
  keys.reduceRight((inner, key) => Object.fromEntries([[key, inner]]), leaf) as JsonObject

/** Refuses a near miss of a restriction, and a value that does not fit. Returns what is wrong with any other key. */
function checkAgainstSchema({definitions}: Settings, scope: WritableScope, change: JsonObject): string[] {
  const problems = keyProblems(change, scope, definitions)
  const misfits = definitions.flatMap((definition) => {
    const written = writtenIn(change, definition)
    return (written && valueProblem(definition, written.value, written.key)) ?? []
  })
  const refusal = problems.find(({kind}) => kind === 'near-miss')?.message ?? misfits[0]
  if (refusal) throw new UsageError(`Not saved: ${refusal}`)
  return problems.map(({message}) => message)
}

function refuseUnusable(project: Project, path: string[], value: unknown): void {
  // One rate is tried as part of the price that it joins.
  const price = path.slice(0, 3)
  const isRate = path[1] === 'pricing' && path.length === 4
  const stored = project.settings.layers.map(({values}) => valueUnder(values, price)).find(isJsonObject)
  const change = isRate ? nested(price, {...stored, ...nested(path.slice(3), value)}) : nested(path, value)
  const provider = (path[1] === 'providers' && path[2]) || 'anthropic'
  const fault = faultWith(project, isJsonObject(change.llm) ? {llm: {provider, ...change.llm}} : change)
  if (fault && fault !== faultWith(project, {})) throw new UsageError(`Not saved: ${fault}`)
}

/** Why a value that was just stored is not the one in force. */
function caveatsFor(project: Project, path: string[], file: string): string[] {
  const key = path.join('.')
  const {layers} = project.settings
  const winner = layers.find(({values}) => valueUnder(values, path) !== undefined)
  if (!winner) return [`${key} has no effect until the project is trusted. Run "cc trust".`]
  if (winner.file !== file && !isMerged(project.settings, key, valueUnder(winner.values, path)))
    return [`${winner.file} also sets ${key}, and wins.`]
  if (findOwnerless(layers, 'apiKey') || findOwnerless(layers, 'baseUrl'))
    return ['A key or URL belongs to one provider. Name it with "cc config set llm.provider NAME".']
  const source =
    key === PER_PROVIDER.apiKey.key &&
    !faultWith(project, {}) &&
    endpointOf(project, chooseModel(project, {})).key?.source
  return source && source !== file ? [`The key in ${source} is used while it is set.`] : []
}

/** Stores a value, unless a run would refuse it. */
export async function setSetting(project: Project, scope: WritableScope, path: string[], typed: string) {
  const key = path.join('.')
  const value = valueFor(project, path, typed)
  const masked = maskSetting(key, value)
  if (scope === 'project' && JSON.stringify(masked) !== JSON.stringify(value))
    throw new UsageError(`${key} looks like a secret, and the project's settings are shared. Leave out --scope.`)
  const idle = checkAgainstSchema(project.settings, scope, nested(path, value))
  refuseUnusable(project, path, value)
  const file = await project.edit(scope, (current): JsonEdit[] => {
    const blocked = path.findIndex((_, at) => !isJsonObject(valueUnder(current, path.slice(0, at)) ?? {}))
    const parent = path.slice(0, blocked).join('.')
    if (blocked >= 0) throw new UsageError(`${parent} holds a plain value. Run "cc config unset ${parent}" first.`)
    return key === PROVIDER.key ? switchProvider(current, String(value)) : [{path, value}]
  })
  return {key, value: masked, file, caveats: idle.length > 0 ? idle : caveatsFor(project, path, file)}
}
