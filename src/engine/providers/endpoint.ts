import {policyRefusal} from '../../config/policy.js'
import type {Project} from '../../config/project.js'
import {valueIn} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import type {ModelChoice} from './choice.js'
import {gatewayCloudIn} from './cloud-switch.js'
import {headersOf} from './defined.js'
import {envIn, pinnedUrl} from './pins.js'
import {CLAUDE_KEY_HELPER, PROVIDER} from './settings.js'
import {findStored, type ProviderKey, type Stored, storedText, storedValue} from './stored.js'
import {NO_SERVER, type ProviderRow, providerNamed} from './table.js'

export interface HelperCommand {
  command: string
  /** The setting and its file. */
  source: string
  isManaged: boolean
}

/** Where requests go, and with which key. */
export interface Endpoint {
  row: ProviderRow
  baseUrl: string
  /** Whether this is not the provider's own server. Such a one may need no key. */
  isCustom: boolean
  /** `source` is a variable's name or a file's path. */
  key?: {value: string; source: string}
  /** With one, `key` is replaced by what it prints, before the first request and whenever that is stale. */
  helper?: HelperCommand
  /** From the settings. */
  headers?: ReturnType<typeof headersOf>
  contextWindow?: number
  maxOutputTokens?: number
  env: Env
}

/** OLLAMA_HOST is also the server's own setting, so it is often a bare host, port or listening address. */
function ollamaUrl(written: string): string {
  const withHost = written.replace(/^(https?:\/\/)?(0\.0\.0\.0|(?=:\d))/, '$1127.0.0.1')
  if (withHost.includes('://')) return withHost
  return `http://${withHost.replace(/^([^/]*?)(:\d+)?(?=\/|$)/, (_all, host, port = ':11434') => host + port)}`
}

/** The base that the provider's paths are added to, from any of the ways that people write it. */
export function normaliseUrl(row: ProviderRow, written: string, source: string): string {
  const text = row.wire === 'ollama' ? ollamaUrl(written.trim()) : written.trim()
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new UsageError(`${source} is not a URL. Give one that begins with https:// or http://.`)
  const url = new URL(text)
  // The portal shows a deployment's URL, with a version that the v1 API does not take.
  if (row.name === 'azure') return `${url.origin}${url.pathname.replace(/\/(openai(\/.*)?|v1\/?)?$/, '')}/openai/v1`
  if (url.search) throw new UsageError(`${source} has a query after "?", which a base URL cannot carry. Remove it.`)
  url.hash = ''
  const base = url.href.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages|api\/chat)$/, '')
  if (row.wire === 'anthropic' && row.name !== 'vertex') return base.replace(/\/v1$/, '')
  if (row.wire === 'ollama') return base.replace(/\/(v1|api)$/, '')
  if (row.name === 'gemini') return base.replace(/\/v1beta$/, '$&/openai')
  return base
}

/** The server, without any user name, password or path, for messages. */
export function serverOf({baseUrl, row}: Endpoint): string {
  return baseUrl === NO_SERVER ? row.label : new URL(baseUrl).origin
}

/** The higher of this provider's `llm.apiKeyHelper` and Claude Code's `apiKeyHelper`, if that is meant for it. */
function helperOf({settings}: Project, row: ProviderRow): HelperCommand | undefined {
  const stored = findStored(settings.layers, row, 'apiKeyHelper')
  for (const layer of settings.layers.filter(({trusted}) => trusted)) {
    const general = valueIn(layer, CLAUDE_KEY_HELPER)?.trim()
    const isOwn =
      general &&
      (valueIn(layer, PROVIDER)?.trim().toLowerCase() || gatewayCloudIn(envIn(layer)) || 'anthropic') === row.name
    const command = layer === stored?.layer ? storedText(stored) : isOwn && general
    if (command) return {command, source: `apiKeyHelper in ${layer.file}`, isManaged: layer.scope === 'managed'}
  }
  return undefined
}

/** The policy's URL, if it has one. A flag or a variable that asks for another is refused. */
function urlInPolicy({settings}: Project, row: ProviderRow, given: Endpoint['key']): string | undefined {
  const pin = pinnedUrl(settings, row)
  if (!pin) return undefined
  const url = normaliseUrl(row, pin.value, `The URL in ${pin.layer.file}`)
  if (given && normaliseUrl(row, given.value, given.source) !== url)
    throw policyRefusal(pin.layer.file, `pins the URL at ${new URL(url).origin}`, `Drop ${given.source}`)
  return url
}

export function endpointOf(project: Project, choice: Pick<ModelChoice, 'provider' | 'baseUrl'>): Endpoint {
  const {env, settings} = project
  const row = providerNamed(choice.provider, project)
  const stored = <Key extends ProviderKey>(key: Key, ownerless?: ProviderRow): Stored<Key> | undefined =>
    findStored(settings.layers, row, key, ownerless)
  const found = (value: string | undefined, source = ''): Endpoint['key'] =>
    value?.trim() ? {value: value.trim(), source} : undefined
  const fromFile = (key: 'apiKey'): Endpoint['key'] => found(storedText(stored(key)), stored(key)?.layer.file)

  const given = found(choice.baseUrl, '--base-url') ?? found(env[row.urlVariable ?? ''], row.urlVariable)
  const url = given ?? found(storedText(stored('baseUrl')), `llm.baseUrl in ${stored('baseUrl')?.layer.file}`)
  const baseUrl = urlInPolicy(project, row, given) ?? (url ? normaliseUrl(row, url.value, url.source) : row.baseUrl)
  const isCustom = new URL(baseUrl).origin !== new URL(row.baseUrl).origin
  const fromEnv = row.keyVariables.map((name) => found(env[name], name)).find(Boolean)
  // A gateway's URL and key were stored as a pair, and the variable holds the key for the provider itself.
  const key = isCustom && !given ? (fromFile('apiKey') ?? fromEnv) : (fromEnv ?? fromFile('apiKey'))
  const helper = helperOf(project, row)
  return {
    row,
    baseUrl,
    isCustom,
    ...(helper && (helper.isManaged || !key) ? {helper} : {key}),
    headers: headersOf(project, row.name),
    contextWindow: storedValue(stored('contextWindow', row)),
    maxOutputTokens: storedValue(stored('maxOutputTokens', row)),
    env,
  }
}

/** Why no request can be made, for want of a URL, a header or a usable key, and what to do about it. */
export function keyProblem({row, key, helper, baseUrl, isCustom, headers}: Endpoint): string | undefined {
  if (headers?.problem) return headers.problem
  if (baseUrl === NO_SERVER && !row.plugin)
    return `There is no URL for ${row.label}. Set ${row.urlVariable ?? `llm.providers.${row.name}.baseUrl`}, or pass --base-url.`
  if (key && /[^\x20-\x7e]/.test(key.value))
    return `The key in ${key.source} holds a line break or a character that no key has. Copy it again.`
  const isStandIn = isCustom && (row.baseUrl !== NO_SERVER || row.plugin)
  if (key || helper || isStandIn || !row.needsKey) return undefined
  const store = `cc config set llm.providers.${row.name}.apiKey -`
  return `There is no key for ${row.label}. Set ${row.keyVariables[0]}, or pipe one into "${store}".`
}

/** What every request carries beyond its format's own headers. */
export function extraHeaders({row, key, helper, headers}: Endpoint): Record<string, string> {
  // An Entra token goes as the bearer alone.
  const isAzureKey = row.name === 'azure' && key && !helper && key.source !== 'AZURE_OPENAI_AD_TOKEN'
  return {...(isAzureKey && {'api-key': key.value}), ...headers?.values}
}

/** The headers in ANTHROPIC_CUSTOM_HEADERS. */
export function customHeadersIn(env: Env): Record<string, string> {
  const lines = [...(env.ANTHROPIC_CUSTOM_HEADERS ?? '').matchAll(/^\s*([\w-]+)\s*:(.*)$/gm)]
  return Object.fromEntries(lines.map(([, name = '', value = '']) => [name.toLowerCase(), value]))
}

/** Gateways that speak the Messages API read a key from either header, so it goes in this one as well as the bearer. */
export function anthropicHeaders({row, key, env}: Endpoint): Record<string, string> {
  // ANTHROPIC_CUSTOM_HEADERS may hold one gateway's token, so a provider that the settings define does not get them.
  const custom = row.name === 'anthropic' || row.plugin ? customHeadersIn(env) : {}
  return {...(key && key.source !== 'ANTHROPIC_AUTH_TOKEN' && {'x-api-key': key.value}), ...custom}
}
