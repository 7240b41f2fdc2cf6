// What a plugin declares in its package.json beside its commands. None of its code is imported here.
import path from 'node:path'
import type {Interfaces} from '@oclif/core'
import {type Bundle, type PluginModule, settingsKeyOf} from '../../core/bundle.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import type {SettingDefinition, SettingSchema} from '../../core/setting.js'
import {findProvider} from '../../engine/providers/index.js'
import type {ProviderDeclaration} from '../../plugin-api.js'
import {providerFault} from './manifest.js'
import type {Target} from './module.js'

const KEYS = ['markdown', 'providers', 'observer', 'mcpServers', 'permissions', 'settings', 'activatedBy']
/** An oclif hook that is meant for the agent, even if its prefix is mistyped or missing. */
const AGENT_HOOK = /^(?:cc[:._-]|(?=(?:pre|post)-?tool))/i

export interface Parts {
  hooks: (Target & {event: string; matcher?: unknown; timeout?: unknown; lost?: true})[]
  providers: (ProviderDeclaration & {name: string})[]
  observer?: string
  /** What it gives as a settings file would. */
  values: JsonObject
  settings: SettingDefinition[]
  activatedBy?: string[]
  /** What is declared and not loaded, and why. */
  faults: string[]
}

type Fault = (text: string) => void

function tableAt(cc: JsonObject, key: string, fault: Fault): JsonObject {
  const table = cc[key] ?? {}
  if (isJsonObject(table)) return table
  fault(`"oclif.cc.${key}" must be an object`)
  return {}
}

function hooksIn(declared: unknown): Parts['hooks'] {
  return Object.entries(isJsonObject(declared) ? declared : {})
    .filter(([name]) => AGENT_HOOK.test(name))
    .flatMap(([name, entries]) =>
      [entries].flat().map((entry) => {
        const fields = isJsonObject(entry) ? entry : {target: entry}
        return {...fields, event: name.replace(AGENT_HOOK, ''), target: String(fields.target)}
      }),
    )
}

function providersIn(table: JsonObject, fault: Fault): Parts['providers'] {
  return Object.entries(table).flatMap(([written, entry]) => {
    const name = written.toLowerCase()
    const declared = typeof entry === 'string' ? {module: entry} : entry
    const taken = findProvider(name) || name === 'fake'
    const problem = taken ? 'has the name of a built-in one' : providerFault(name, declared)
    if (!problem) return {...(declared as ProviderDeclaration), name}
    fault(`the provider ${written} ${problem}`)
    return []
  })
}

/** A misspelt key goes on to the settings' own check, which stops a run that would lose a restriction. */
function restrictionsIn(permissions: unknown, fault: Fault): unknown {
  if (!isJsonObject(permissions)) return permissions
  const grants = ['allow', 'defaultMode', 'additionalDirectories'].filter((key) => key in permissions)
  for (const key of grants) fault(`"oclif.cc.permissions.${key}" could grant, and a plugin may only deny and ask`)
  return Object.fromEntries(Object.entries(permissions).filter(([key]) => !grants.includes(key)))
}

/** The schema is that of an object, or just its properties. */
function settingsIn(schema: JsonObject, plugin: string, fault: Fault): SettingDefinition[] {
  const properties = isJsonObject(schema.properties) ? schema.properties : schema.type === 'object' ? {} : schema
  return Object.entries(properties).flatMap(([name, property]) => {
    if (!isJsonObject(property) || name.includes('.')) {
      fault(`the setting ${name} must have a JSON Schema, and no dot in its name`)
      return []
    }
    const {description = '', default: fallback, ...rest} = property
    const key = `${settingsKeyOf(plugin)}.${name}`
    const merge = rest.type === 'object' ? 'each' : 'highest'
    const schema = rest as SettingSchema
    return {key, section: 'General', description: String(description), schema, default: fallback, merge}
  })
}

export function withVariables(value: unknown, variables: Record<string, string>): unknown {
  if (typeof value === 'string')
    return value.replace(/\$\{(CLAUDE_PLUGIN_\w+)\}/g, (written, name: string) => variables[name] ?? written)
  if (Array.isArray(value)) return value.map((item) => withVariables(item, variables))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withVariables(item, variables)]))
}

export function readParts(oclif: unknown, {name, root}: {name: string; root: string}): Parts {
  const faults: string[] = []
  const fault: Fault = (text) => void faults.push(text)
  const {hooks, cc: declared = {}} = isJsonObject(oclif) ? oclif : ({} as JsonObject)
  if (!isJsonObject(declared)) fault('"oclif.cc" must be an object')
  const cc = isJsonObject(declared) ? declared : {}
  for (const key of Object.keys(cc).filter((each) => !KEYS.includes(each)))
    fault(
      key === 'hooks'
        ? '"oclif.cc.hooks" is not read, so those hooks do not run (they belong under "oclif.hooks", as "cc:PreToolUse")'
        : `"oclif.cc.${key}" is none of ${KEYS.join(', ')}`,
    )
  const {observer} = cc
  if (observer !== undefined && typeof observer !== 'string') fault('"oclif.cc.observer" must be the path of a file')
  const servers = tableAt(cc, 'mcpServers', fault)
  return {
    hooks: hooksIn(hooks),
    providers: providersIn(tableAt(cc, 'providers', fault), fault),
    observer: typeof observer === 'string' ? observer : undefined,
    values: {
      ...(cc.permissions !== undefined && {permissions: restrictionsIn(cc.permissions, fault)}),
      ...(Object.keys(servers).length > 0 && {mcpServers: withVariables(servers, {CLAUDE_PLUGIN_ROOT: root})}),
    },
    settings: settingsIn(tableAt(cc, 'settings', fault), name, fault),
    activatedBy: cc.activatedBy === undefined ? undefined : [cc.activatedBy].flat().map(String),
    faults,
  }
}

export const isGuardEvent = (event: string): boolean => /^pre.?tool/i.test(event)

export const hasGuards = ({hooks, values}: Parts): boolean =>
  values.permissions !== undefined || hooks.some(({event}) => isGuardEvent(event))

/** Stands for guards that can no longer be read, and refuses every call. */
export const lostGuard = (file: string): PluginModule => ({
  file,
  run: () => Promise.reject(new Error('the plugin has guards or rules, and this file is gone or damaged')),
})

/** A plugin's parts as the engine takes them. */
export function bundleOf(
  plugin: Interfaces.Plugin & {parts: Parts; markdown: string | undefined; origin: string},
  config: Interfaces.Config,
): Bundle {
  const {name, root, markdown, parts, origin} = plugin
  const moduleOf = (target: Target): PluginModule => ({
    file: path.resolve(root, target.target),
    run: async (use, scope) => (await import('./module.js')).runModule({plugin, config, target}, use, scope),
  })
  const lost = lostGuard(path.join(root, 'package.json'))
  const hasValues = Object.keys(parts.values).length > 0
  return {
    plugin: name,
    id: origin === 'installed' || origin === 'linked' ? name : undefined,
    forRun: origin === 'plugin-dir',
    root,
    folder: markdown,
    layer: hasValues ? {file: path.join(root, 'package.json'), values: parts.values} : undefined,
    settings: parts.settings,
    activatedBy: parts.activatedBy,
    observer: parts.observer === undefined ? undefined : moduleOf({target: parts.observer}),
    hooks: parts.hooks.map((hook) => ({...hook, module: hook.lost ? lost : moduleOf(hook)})),
    providers: parts.providers.map((provider) => ({...provider, module: moduleOf({target: provider.module})})),
  }
}
