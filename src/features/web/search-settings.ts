import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import {isJsonObject} from '../../core/json.js'
import {BACK_ENDS, type BackEnd} from './back-ends.js'
import {WEB_SEARCH} from './settings.js'

const DEFAULT_RESULTS = 8
const MAX_RESULTS = 20

export interface SearchChoice {
  name: string
  backEnd: BackEnd
  origin: string
  key: string
  count: number
}

/** The highest file's `webSearch` is taken whole, so that one file's key never goes to another's URL. */
export function chooseSearch({settings, env}: Project): SearchChoice {
  const setting = settings.find(WEB_SEARCH)
  const values = isJsonObject(setting?.value) ? setting.value : {provider: setting?.value}
  const wrong = (problem: string): UsageError =>
    setting ? settingError(setting.layer, WEB_SEARCH, problem) : new UsageError(problem)
  const textAt = (name: string): string => {
    const value = values[name] ?? ''
    if (typeof value !== 'string') throw wrong(`webSearch.${name} must be text in quotes.`)
    return value.trim()
  }
  const asked = textAt('provider').toLowerCase() || 'auto'
  const keyOf = (name: string): string =>
    [
      textAt(`${name}ApiKey`),
      name === asked ? textAt('apiKey') : '',
      ...(BACK_ENDS[name]?.keyNames ?? []).map((variable) => env[variable]?.trim()),
    ].find(Boolean) ?? ''
  const names = Object.keys(BACK_ENDS)
  if (asked === 'auto' && textAt('apiKey')) throw wrong('Set webSearch.provider to the back end that apiKey is for.')
  const name = asked === 'auto' ? (names.find(keyOf) ?? (textAt('instanceUrl') ? 'searxng' : 'duckduckgo')) : asked
  const backEnd = names.includes(name) ? BACK_ENDS[name] : undefined
  if (!backEnd) throw wrong(`"${asked}" is not a search back end. Use auto, ${names.join(', ')}.`)
  const key = keyOf(name)
  if (backEnd.keyNames.length > 0 && !key)
    throw wrong(`${name} needs a key. Set ${backEnd.keyNames[0]}, or webSearch.apiKey.`)
  const origin = textAt('baseUrl') || (backEnd.origin ?? textAt('instanceUrl'))
  if (!/^https?:\/\//i.test(origin) || !URL.canParse(origin))
    throw wrong(
      `Set webSearch.${backEnd.origin ? 'baseUrl' : 'instanceUrl'} to a URL that begins with http:// or https://.`,
    )
  const count = Number(values.maxResults ?? DEFAULT_RESULTS)
  if (!Number.isInteger(count) || count < 1)
    throw wrong(`webSearch.maxResults must be a whole number from 1 to ${MAX_RESULTS}.`)
  return {name, backEnd, origin: origin.replace(/\/+$/, ''), key, count: Math.min(count, MAX_RESULTS)}
}
