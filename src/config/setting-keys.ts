// Finds the keys of a settings file that do nothing, and what was meant by them.

import {isJsonObject, type JsonObject, valueAt} from '../core/json.js'
import {appliesIn, type SettingDefinition, type SettingSchema} from '../core/setting.js'
import {isSlipOf} from '../core/slip.js'
import {looseName} from '../core/text.js'
import {COSMETIC_KEYS, METADATA_KEYS, UNHONOURED_KEYS} from './foreign-settings.js'
import type {JsonPath} from './json-file.js'
import type {Scope} from './layers.js'

export interface KeyProblem {
  /** A `near-miss` of a restriction stops a run, every run names what is `unhonoured`, and `doctor` names the rest. */
  kind: 'near-miss' | 'unhonoured' | 'unknown'
  path: JsonPath
  message: string
  /** The dotted key that was probably meant. */
  meant?: string
}

/** Words too common to mean the sandbox's outside it. */
const COMMON_NAME = /^sandbox\.(enabled|network|filesystem)$/
const SCOPE_WORDS = {managed: 'managed settings', config: "cc's own config.json"}

const nameOf = (key: string): string => key.slice(key.lastIndexOf('.') + 1)
const groupOf = (key: string): string => key.slice(0, key.lastIndexOf('.') + 1)
const withGroups = (key: string): string[] =>
  key.includes('.') ? [...withGroups(groupOf(key).slice(0, -1)), key] : [key]
const isOff = (value: unknown): boolean => [undefined, null, false, '', '0', 'false'].includes(value as null)

/** The name that was meant: one that differs only in case and separators, or else by a slip. */
function meantAmong(typed: string, keys: readonly string[], part = (key: string): string => key): string | undefined {
  const names = keys.map((key) => looseName(part(key)))
  const wanted = looseName(typed)
  return keys[names.indexOf(wanted)] ?? keys[names.findIndex((name) => isSlipOf(wanted, name))]
}

/** How a dotted key is written in a file. */
const nested = (key: string): string => key.split('.').reduceRight((inner, name) => `{"${name}": ${inner}}`, '…')

class KeyChecker {
  private readonly byKey: Map<string, SettingDefinition>
  /** These two hold the groups as well as the settings in them. */
  private readonly known: string[]
  private readonly restricting: string[]

  constructor(
    private readonly definitions: readonly SettingDefinition[],
    private readonly scope: Scope,
  ) {
    this.byKey = new Map(definitions.map((definition) => [definition.key, definition]))
    this.known = [...new Set([...this.byKey.keys(), ...UNHONOURED_KEYS.keys()].flatMap(withGroups))]
    this.restricting = [...new Set(definitions.flatMap(({key, restricts}) => (restricts ? withGroups(key) : [])))]
  }

  inGroup(values: JsonObject, group: string[]): KeyProblem[] {
    return Object.entries(values).flatMap(([name, value]) => {
      const path = [...group, name]
      const key = path.join('.')
      if (name.startsWith('//') || name === '$comment' || METADATA_KEYS.includes(key)) return []
      if (name.includes('.') || !this.known.includes(key)) return [this.unknown(path, value)]
      const definition = this.byKey.get(key)
      if (definition) return this.inSetting(definition, path, value)
      if (value === null || UNHONOURED_KEYS.has(key)) return []
      return isJsonObject(value) ? this.inGroup(value, path) : this.notAGroup(path, value)
    })
  }

  unhonoured(values: JsonObject): KeyProblem[] {
    return [...UNHONOURED_KEYS]
      .filter(([key]) => !this.byKey.has(key) && !isOff(valueAt(values, key)))
      .map(([key, advice]) => ({
        kind: 'unhonoured',
        path: key.split('.'),
        message: `"${key}" is a Claude Code setting that cc does not honour. ${advice}`,
      }))
  }

  private inSetting(definition: SettingDefinition, path: string[], value: unknown): KeyProblem[] {
    const {key, scope, restricts} = definition
    if (!scope || appliesIn(definition, this.scope) || isOff(value))
      return inValue(definition, definition.schema, path, value)
    const message = `"${key}" has an effect only in ${SCOPE_WORDS[scope]}. Move it there.`
    return [{kind: restricts ? 'unhonoured' : 'unknown', path, message}]
  }

  private notAGroup(path: string[], value: unknown): KeyProblem[] {
    const key = path.join('.')
    const members = this.definitions.filter((definition) => definition.key.startsWith(`${key}.`))
    if (members.some((member) => member.shorthand && groupOf(member.key) === `${key}.`)) return []
    const example = members.find(({restricts}) => restricts)
    const inner = (example ?? members[0])?.key.slice(key.length + 1) ?? 'name'
    const message = `"${key}" must be an object, such as ${nested(inner)}.`
    if (!example) return [{kind: 'unknown', path, message}]
    // A switch holds no rule that could be lost, but `"permissions": false` may be meant to forbid everything.
    const isSwitch = typeof value === 'boolean' && key !== 'permissions'
    return [{kind: isSwitch ? 'unhonoured' : 'near-miss', path, message, meant: key}]
  }

  private unknown(path: string[], value: unknown): KeyProblem {
    const key = path.join('.')
    if (COSMETIC_KEYS.includes(key))
      return {kind: 'unknown', path, message: `"${key}" is a Claude Code setting that has no effect in cc.`}
    const meant = this.meantBy(key, value)
    const name = `"${path.at(-1)}" is not a setting${path.length > 1 ? ` of "${path.slice(0, -1).join('.')}"` : ''}`
    if (!meant) return {kind: 'unknown', path, message: `${name}, so it has no effect. Check its name, or remove it.`}
    if (UNHONOURED_KEYS.has(meant) && !this.byKey.has(meant))
      return {kind: 'unhonoured', path, meant, message: `${name}, and cc does not honour Claude Code's "${meant}".`}
    const advice = `Write "${meant}"${meant.includes('.') ? `, as ${nested(meant)}` : ''}.`
    return this.restricting.includes(meant)
      ? {kind: 'near-miss', path, meant, message: `${name}, so what it restricts would be allowed. ${advice}`}
      : {kind: 'unknown', path, meant, message: `${name}, so it has no effect. ${advice}`}
  }

  private meantBy(key: string, value: unknown): string | undefined {
    const mistaken = this.definitions.find(({mistakenFor = []}) => meantAmong(key, mistakenFor))
    const inSandbox = key.startsWith('sandbox.')
    const misplaced = this.restricting.filter((known) => inSandbox || !COMMON_NAME.test(known))
    return this.respelled(key) ?? mistaken?.key ?? meantAmong(nameOf(key), misplaced, nameOf) ?? this.wrappedIn(value)
  }

  /** Mends a key part by part, since `config set` and dotted names can be wrong in several. */
  private respelled(key: string): string | undefined {
    let meant: string | undefined
    for (const name of key.split('.')) {
      const group = meant === undefined ? '' : `${meant}.`
      const siblings = this.known.filter((known) => groupOf(known) === group)
      if (siblings.length === 0) break
      meant = meantAmong(name, siblings, nameOf)
      if (!meant) break
    }
    return meant
  }

  /** A restriction inside an object that nothing reads, as in `{"settings": {"permissions": {"deny": …}}}`. */
  private wrappedIn(value: unknown): string | undefined {
    if (!isJsonObject(value)) return undefined
    const held = this.definitions.find(({key, restricts}) => restricts && key.includes('.') && valueAt(value, key))
    return held?.key ?? Object.values(value).map(this.wrappedIn, this).find(Boolean)
  }
}

/** The keys inside a setting's own value that its schema does not name. */
function inValue(definition: SettingDefinition, whole: SettingSchema, path: JsonPath, value: unknown): KeyProblem[] {
  const forms = (whole.anyOf ?? [whole]) as SettingSchema[]
  if (Array.isArray(value)) {
    const items = forms.find((form) => form.items)?.items as SettingSchema | undefined
    return items ? value.flatMap((item, at) => inValue(definition, items, [...path, at], item)) : []
  }
  const {properties = {}, additionalProperties} = forms.find((form) => form.additionalProperties !== undefined) ?? {}
  if (!isJsonObject(value) || additionalProperties === undefined || additionalProperties === true) return []
  return Object.entries(value).flatMap(([name, inner]): KeyProblem[] => {
    const schema = Object.hasOwn(properties, name) ? properties[name] : additionalProperties
    if (schema) return inValue(definition, schema as SettingSchema, [...path, name], inner)
    const meant = meantAmong(name, Object.keys(properties))
    const advice = meant ? `Write "${meant}".` : `Its keys are ${Object.keys(properties).join(', ')}.`
    const harm = meant ? 'near-miss' : 'unhonoured'
    const message = `"${name}" means nothing in "${definition.key}". ${advice}`
    return [{kind: definition.restricts ? harm : 'unknown', path: [...path, name], meant: definition.key, message}]
  })
}

/** The keys of one file that do nothing. */
export function keyProblems(values: JsonObject, scope: Scope, definitions: readonly SettingDefinition[]): KeyProblem[] {
  const inScope = definitions.map((each) => (each.binds && scope === 'managed' ? {...each, restricts: true} : each))
  const checker = new KeyChecker(inScope, scope)
  return [...checker.inGroup(values, []), ...checker.unhonoured(values)]
}
