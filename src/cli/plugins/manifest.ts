import type {Interfaces} from '@oclif/core'
import {isJsonObject, tryParseJson} from '../../core/json.js'
import {PLUGIN_API_VERSION} from '../../plugin-api.js'

export const MANIFEST = 'oclif.manifest.json'

type Check = (value: unknown) => boolean

const isText: Check = (value) => typeof value === 'string'
const isName: Check = (value) =>
  typeof value === 'string' && /^\/?[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_:.-]*$/u.test(value)
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check)
const tableOf = (check: Check) => (value: unknown) => isJsonObject(value) && Object.values(value).every(check)
const optional = (check: Check) => (value: unknown) => value === undefined || check(value)
const shaped = (fields: Record<string, Check>) => (value: unknown) =>
  isJsonObject(value) && Object.entries(fields).every(([key, check]) => check(value[key]))

/** As much of a command as help, completion and the table read. */
const isInput = shaped({description: optional(isText), summary: optional(isText), options: optional(Array.isArray)})
const isCommand = shaped({
  id: isText,
  description: optional(isText),
  summary: optional(isText),
  aliases: optional(listOf(isText)),
  hiddenAliases: optional(listOf(isText)),
  flags: optional(tableOf(isInput)),
  args: optional((args) => listOf(isInput)(args) || tableOf(isInput)(args)),
})

export function parseManifest(text: string): Interfaces.Manifest {
  const manifest = tryParseJson(text)
  if (!shaped({version: isText, commands: tableOf(isCommand)})(manifest)) throw new Error(`its ${MANIFEST} is corrupt`)
  return manifest as unknown as Interfaces.Manifest
}

const SLASH_FIELDS: [key: string, check: Check, expected: string][] = [
  ['kind', (kind) => ['local', 'local-ui', 'prompt'].includes(kind as string), '"local", "local-ui" or "prompt"'],
  ['name', isName, 'one word'],
  ['aliases', listOf(isName), 'a list of words'],
  ['category', isText, 'text'],
  ['argumentHint', isText, 'text'],
  ['apiVersion', (version) => Number(version) <= PLUGIN_API_VERSION, `at most ${PLUGIN_API_VERSION} for this cc`],
]

/** What is wrong with a `static slash`, if anything. */
export function slashFault(slash: unknown): string | undefined {
  if (slash === undefined || typeof slash === 'boolean') return undefined
  if (!isJsonObject(slash)) return 'slash must be an object or true'
  const [key, , expected] = SLASH_FIELDS.find(([field, check]) => !optional(check)(slash[field])) ?? []
  return key && `slash.${key} must be ${expected}`
}
