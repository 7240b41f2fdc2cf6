import {UsageError} from '../../../core/errors.js'
import type {Env} from '../../../core/host.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import type {HostedServer} from '../../../core/run-options.js'

const TRANSPORTS = ['stdio', 'http', 'sse', 'ws'] as const
export const RESERVED_NAMES: readonly string[] = ['ide', 'pdh']

export interface StdioEndpoint {
  transport: 'stdio'
  command: string
  args: string[]
  env: Record<string, string>
  cwd?: string
}

export interface RemoteEndpoint {
  transport: 'http' | 'sse' | 'ws'
  url: string
  headers: Record<string, string>
  /** A bridge on this machine: it takes no stored login. */
  local?: boolean
  oauth?: {clientId?: string; callbackPort?: number}
}

export type Endpoint = StdioEndpoint | RemoteEndpoint

/** One server, with its `${VAR}` references as they were written. */
export interface Definition {
  name: string
  /** For a bridge, the editor's or device's own name. */
  title?: string
  /** The file or flag that it came from. */
  source: string
  endpoint: Endpoint
  /** The server runs in the program that drives us, and its endpoint only names it. */
  hosted?: HostedServer
  /** Where a stdio server starts. */
  folder: string
  callTimeoutMs?: number
  /** Its forms are sent back with their defaults, and nobody is asked. */
  acceptsDefaults?: boolean
  /** Why it does not connect by itself. */
  idle?: string
  /** Not even `/mcp connect` may start it. */
  barred?: boolean
}

const TRANSPORT_ALIASES = new Map([
  ['streamablehttp', 'http'],
  ['https', 'http'],
  ['wss', 'ws'],
  ['websocket', 'ws'],
])

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value)

function textMap(entry: JsonObject, key: string): Record<string, string> {
  const map = entry[key] ?? {}
  if (!isJsonObject(map) || !Object.values(map).every(isScalar))
    throw new UsageError(`"${key}" must map names to text, such as {"NAME": "value"}.`)
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, String(value)]))
}

function transportOf({type, transport, url, command}: JsonObject): Endpoint['transport'] {
  const written = type ?? transport
  if (written === undefined) {
    if (command !== undefined || typeof url !== 'string') return 'stdio'
    return /^wss?:/i.test(url) ? 'ws' : /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http'
  }
  const word = String(written).toLowerCase().replace(/[-_ ]/g, '')
  const known = TRANSPORTS.find((name) => name === (TRANSPORT_ALIASES.get(word) ?? word))
  if (!known) throw new UsageError(`"${written}" is not a transport. Use one of ${TRANSPORTS.join(', ')}.`)
  return known
}

/** Reads one entry of `mcpServers`. */
export function parseEndpoint(entry: unknown): Endpoint {
  if (!isJsonObject(entry)) throw new UsageError('it must be an object with a "command" or a "url".')
  const transport = transportOf(entry)
  const {command, url, cwd} = entry
  if (transport === 'stdio') {
    const args = entry.args ?? []
    if (typeof command !== 'string' || !command.trim()) throw new UsageError('it needs a "command" or a "url".')
    if (!Array.isArray(args) || !args.every(isScalar))
      throw new UsageError('"args" must be a list, such as ["a", "b"].')
    const folder = typeof cwd === 'string' ? cwd : undefined
    return {transport, command, args: args.map(String), env: textMap(entry, 'env'), cwd: folder}
  }
  if (typeof url !== 'string' || !/^((https?|wss?):\/\/|\$\{)/i.test(url.trim()))
    throw new UsageError(`it needs a "url" that begins with ${transport === 'ws' ? 'ws' : 'http'}(s)://.`)
  const {clientId, callbackPort} = isJsonObject(entry.oauth) ? entry.oauth : {}
  const oauth = {
    clientId: typeof clientId === 'string' ? clientId : undefined,
    callbackPort: Number(callbackPort) || undefined,
  }
  return {transport, url: url.trim(), headers: textMap(entry, 'headers'), oauth}
}

/** Fills in `${VAR}` and `${VAR:-default}`. A variable that is not set is reported, and stays as written. */
export function expandEndpoint(endpoint: Endpoint, env: Env, onUnset: (variable: string) => void): Endpoint {
  const expand = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (written, name: string, fallback?: string) => {
      const value = fallback === undefined ? env[name] : env[name] || fallback
      if (value === undefined) onUnset(name)
      return value ?? written
    })
  const expandAll = (map: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([name, value]) => [name, expand(value)]))
  if (endpoint.transport !== 'stdio')
    return {...endpoint, url: expand(endpoint.url), headers: expandAll(endpoint.headers)}
  const {command, args, cwd} = endpoint
  return {
    ...endpoint,
    command: expand(command),
    args: args.map(expand),
    env: expandAll(endpoint.env),
    cwd: cwd && expand(cwd),
  }
}

/** The command or address, without the parts of a URL that tend to hold keys. */
export function targetOf(endpoint: Endpoint): string {
  if (endpoint.transport === 'stdio') return [endpoint.command, ...endpoint.args].join(' ')
  return endpoint.url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '')
}
