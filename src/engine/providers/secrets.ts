import {isJsonObject} from '../../core/json.js'
import type {Endpoint} from './endpoint.js'
import {PROVIDER_KEY_VARIABLES} from './table.js'

/** Shorter values are stand-ins such as "ollama" or "none", and hiding them would garble ordinary words. */
const SHORTEST_KEY = 8
/** In a conversation even a longer stand-in, such as "placeholder", may be an ordinary word. */
export const SHORTEST_REAL_KEY = 20
const SECRET_NAME = /key$|token$|secret|passw(or)?d|authorization|credential|cookie|custom_headers/i

export function maskKey(key: string): string {
  return key.length >= 20 ? `****${key.slice(-4)}` : '****'
}

/** A setting's value with every key, token and password in it masked. */
export function maskSetting(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => maskSetting(name, item))
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskSetting(`${name}.${key}`, item)]))
  if (value === null || value === '' || typeof value === 'boolean') return value
  if (SECRET_NAME.test(name) || /(^|\.)(\w*keys|headers)\./i.test(name)) return maskKey(String(value))
  return typeof value === 'string'
    ? value.replace(/(?<=:\/\/)[^/\s]+(?=@)|(?<=[?&]\w*(key|token)=)[^&\s]+/gi, '****')
    : value
}

type KeySource = Pick<Endpoint, 'env' | 'key' | 'headers'>

export function keysOf({env, key, headers}: KeySource, shortest: number): string[] {
  const inHeaders = Object.entries(headers?.values ?? {}).flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? value.replace(/^(Bearer|Basic) /i, '') : [],
  )
  const keys = [key?.value, ...inHeaders, ...PROVIDER_KEY_VARIABLES.map((name) => env[name]?.trim())]
  return keys.filter((one): one is string => one !== undefined && one.length >= shortest)
}

export function withoutKeys(text: string, keys: readonly string[]): string {
  return keys.reduce((rest, key) => rest.replaceAll(key, '****'), text)
}

/** Takes an endpoint's keys out of what its server said, which may quote one. */
export function hideKeys(text: string, source: KeySource): string {
  return withoutKeys(text, keysOf(source, SHORTEST_KEY))
}
