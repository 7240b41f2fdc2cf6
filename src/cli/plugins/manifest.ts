import type {Interfaces} from '@oclif/core'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import {PLUGIN_API_VERSION} from '../../plugin/types.js'

export const MANIFEST = 'oclif.manifest.json'

type Check = (value: unknown) => boolean

const isText: Check = (value) => typeof value === 'string'
const isName: Check = (value) =>
  typeof value === 'string' && /^\/?[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_:.-]*$/u.test(value)
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check)
const tableOf = (check: Check) => (value: unknown) => isJsonObject(value) && Object.values(value).every(check)
const optional = (check: Check) => (value: unknown) => value === undefined || check(value)

/** It runs for every flag of every plugin at each start, so it makes no list of its own. */
const shaped = (fields: Record<string, Check>) => (value: unknown) => {
  if (!isJsonObject(value)) return false
  for (const key in fields) if (!fields[key]?.(value[key])) return false
  return true
}

/** As much of a command as help, completion and the table read. */
const isInput = shaped({description: optional(isText), summary: optional(isText), options: optional(Array.isArray)})
const isInputTable = tableOf(isInput)
const isCommand = shaped({
  id: isText,
  description: optional(isText),
  summary: optional(isText),
  aliases: optional(listOf(isText)),
  hiddenAliases: optional(listOf(isText)),
  flags: optional(isInputTable),
  args: optional((args) => (Array.isArray(args) ? args.every(isInput) : isInputTable(args))),
})

export function parseManifest(text: string): Interfaces.Manifest {
  const manifest = tryParseJson(text)
  if (!shaped({version: isText, commands: tableOf(isCommand)})(manifest)) throw new Error(`its ${MANIFEST} is corrupt`)
  return manifest as unknown as Interfaces.Manifest
}

type Field = [key: string, check: Check, expected: string]

const isSwitch: Check = (value) => typeof value === 'boolean'
const isCount: Check = (value) => Number.isInteger(value) && Number(value) > 0
const isToolName: Check = (value) => typeof value === 'string' && /^(?!mcp__)[A-Za-z_][\w-]{0,63}$/i.test(value)
const API_VERSION: Field = [
  'apiVersion',
  (version) => Number(version) <= PLUGIN_API_VERSION,
  `at most ${PLUGIN_API_VERSION} for this cc`,
]

const SLASH_FIELDS: Field[] = [
  ['kind', (kind) => ['local', 'local-ui', 'prompt'].includes(kind as string), '"local", "local-ui" or "prompt"'],
  ['name', isName, 'one word'],
  ['aliases', listOf(isName), 'a list of words'],
  ['category', isText, 'text'],
  ['argumentHint', isText, 'text'],
  API_VERSION,
]

const TOOL_FIELDS: Field[] = [
  ['name', isToolName, 'at most 64 letters, digits, _ and -, and not begin with mcp__'],
  ['description', isText, 'text'],
  ['readOnly', isSwitch, 'true or false'],
  ['timeout', isCount, 'a whole number of seconds'],
  API_VERSION,
]

const PROVIDER_FIELDS: Field[] = [
  ['module', isText, 'the path of a file'],
  ['label', isText, 'text'],
  ['wire', (wire) => ['anthropic', 'responses', 'chat'].includes(wire as string), '"anthropic", "responses" or "chat"'],
  ['baseUrl', (url) => /^https?:/.test(String(url)) && URL.canParse(String(url)), 'a URL'],
  ['urlVariable', isText, 'text'],
  ['keyVariables', listOf(isText), 'a list of names'],
  ['needsKey', isSwitch, 'true or false'],
  ['defaultModel', isText, 'text'],
  ['models', listOf(isText), 'a list of names'],
  ['contextWindow', isCount, 'a whole number of tokens'],
]

function fieldFault(value: JsonObject, fields: Field[]): string | undefined {
  const failed = fields.find((field) => value[field[0]] !== undefined && !field[1](value[field[0]]))
  return failed && `${failed[0]} must be ${failed[2]}`
}

function strayField(value: JsonObject, fields: Field[]): string | undefined {
  const known = fields.map(([key]) => key)
  const stray = Object.keys(value).find((key) => !known.includes(key))
  return stray && `${stray} is none of ${known.join(', ')}`
}

/** What is wrong with a `static slash`, if anything. */
export function slashFault(slash: unknown): string | undefined {
  if (slash === undefined || typeof slash === 'boolean') return undefined
  if (!isJsonObject(slash)) return 'slash must be an object or true'
  const fault = fieldFault(slash, SLASH_FIELDS)
  return fault && `slash.${fault}`
}

/** What is wrong with a command's `static tool`, if anything. */
export function toolFault(id: string, tool: unknown): string | undefined {
  if (tool === undefined || tool === false) return undefined
  if (tool !== true && !isJsonObject(tool)) return 'tool must be an object or true'
  const fields = {name: id.replaceAll(':', '_'), ...(tool === true ? {} : tool)}
  const fault = fieldFault(fields, TOOL_FIELDS) ?? strayField(fields, TOOL_FIELDS)
  return fault && `tool.${fault}`
}

/** Ends the sentence "the provider NAME …" with what is wrong with its declaration, if anything. */
export function providerFault(name: string, declared: unknown): string | undefined {
  if (!/^[a-z][\w-]*$/.test(name)) return 'must be named with letters, digits, _ and -'
  if (!isJsonObject(declared) || !declared.module)
    return 'must name its file, as "./dist/provider.js" or under "module"'
  const fault = fieldFault(declared, PROVIDER_FIELDS) ?? strayField(declared, PROVIDER_FIELDS)
  return fault && `is declared wrongly: ${fault}`
}
