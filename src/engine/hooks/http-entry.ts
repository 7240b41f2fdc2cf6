import type {Settings} from '../../config/settings.js'
import {isJsonObject, isTextList, type JsonObject} from '../../core/json.js'
import type {SettingDefinition} from '../../core/setting.js'
import {HTTP_HOOK_URLS, HTTP_HOOK_VARIABLES} from './settings.js'

export interface HttpTarget {
  url: string
  headers: Record<string, string>
  /** The only variables that a header may name. */
  variables: string[]
}

/** Undefined when no file sets the list. No other file can add to a managed one. */
function allowList(settings: Settings, setting: SettingDefinition<string[] | undefined>): string[] | undefined {
  const all = settings.all(setting)
  const managed = all.filter(({layer}) => layer.scope === 'managed')
  return all.length === 0 ? undefined : (managed.length > 0 ? managed : all).flatMap(({value}) => value ?? [])
}

/** A `*` in the host never reaches into the path. */
function fits(pattern: string, {protocol, host, pathname, search}: URL): boolean {
  const [, origin = '', rest = ''] = /^(.*?:\/\/[^/]*|[^/]*)(.*)$/s.exec(pattern) ?? []
  const glob = (text: string, flags = ''): RegExp =>
    new RegExp(`^${text.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, flags)
  const anyPath = origin.endsWith('*') ? '*' : '/'
  return glob(origin, 'i').test(`${protocol}//${host}`) && glob(rest || anyPath).test(pathname + search)
}

export function httpFaultOf(
  {url, headers = {}, allowedEnvVars = []}: JsonObject,
  settings: Settings,
): string | undefined {
  if (typeof url !== 'string' || !/^https?:\/\//i.test(url.trim()) || !URL.canParse(url))
    return 'an http hook needs a "url" that begins with http(s)://.'
  if (!isJsonObject(headers) || !isTextList(Object.values(headers))) return '"headers" must map names to text.'
  if (!isTextList(allowedEnvVars)) return '"allowedEnvVars" must be a list of names.'
  if (allowList(settings, HTTP_HOOK_URLS)?.some((pattern) => fits(pattern, new URL(url))) === false)
    return `its "url" is not among the ${HTTP_HOOK_URLS.key} of ${settings.find(HTTP_HOOK_URLS)?.layer.file}.`
  return undefined
}

/** `command` is what messages call the hook, without the parts of a URL that tend to hold keys. */
export function httpPartsOf(entry: JsonObject, settings: Settings): {command: string; http: HttpTarget} {
  const {origin, pathname, href} = new URL(entry.url as string)
  const allowed = allowList(settings, HTTP_HOOK_VARIABLES)
  const variables = ((entry.allowedEnvVars ?? []) as string[]).filter((name) => allowed?.includes(name) ?? true)
  const headers = (entry.headers ?? {}) as HttpTarget['headers']
  return {command: `POST ${origin}${pathname}`, http: {url: href, headers, variables}}
}
