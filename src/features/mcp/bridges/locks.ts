import path from 'node:path'
import {messageOf} from '../../../core/errors.js'
import type {Host} from '../../../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../../core/json.js'
import {listFolder, readUserFile, resolveLinks, statOf} from '../../../platform/files.js'
import {isLoopback} from '../../../platform/http.js'
import {isAlive} from '../../../platform/lock-owner.js'
import {parseEndpoint, type RemoteEndpoint} from '../config/definition.js'
import {BRIDGES, type BridgeKind} from './kinds.js'

const MAX_LOCK_BYTES = 64 * 1024

/** What a running editor or device app wrote about itself. */
export interface Lock {
  file: string
  /** The editor's or device's name. */
  title: string
  port?: number
  pid?: number
  folders: string[]
  startedAt: number
  /** Absent when the lock is skipped. It holds the token. */
  endpoint?: RemoteEndpoint
  /** Why it is skipped. */
  problem?: string
}

export function lockFolders(kind: BridgeKind, {places}: Host): string[] {
  return BRIDGES[kind].homes.map((home) => path.join(places[home], BRIDGES[kind].folder))
}

function endpointOf(kind: BridgeKind, file: string, fields: JsonObject, {env}: Host): RemoteEndpoint {
  const port = Number(fields.port ?? Number.parseInt(path.basename(file), 10))
  if (file.endsWith('.lock')) {
    const headers = {'x-claude-code-ide-authorization': String(fields.authToken ?? '')}
    if (fields.transport === 'ws') return {transport: 'ws', url: `ws://127.0.0.1:${port}`, headers}
    return {transport: 'sse', url: `http://127.0.0.1:${port}/sse`, headers}
  }
  const {portVariables, tokenVariable} = BRIDGES[kind]
  const token =
    fields.token ?? (portVariables.some((name) => Number(env[name]) === port) ? env[tokenVariable] : undefined)
  const url = fields.url ?? `http://127.0.0.1:${port}/${fields.transport === 'sse' ? 'sse' : 'mcp'}`
  const endpoint = parseEndpoint({
    type: fields.transport,
    url,
    headers: token ? {Authorization: `Bearer ${token}`} : {},
  })
  if (endpoint.transport === 'stdio') throw new Error('it names no address')
  return endpoint
}

function readLock(kind: BridgeKind, file: string, host: Host): Lock {
  const lock: Lock = {file, title: kind, folders: [], startedAt: 0}
  try {
    const fields = tryParseJson(readUserFile(file, MAX_LOCK_BYTES) ?? '')
    if (!isJsonObject(fields)) throw new Error('it is not a JSON object')
    const started = fields.started_at
    Object.assign(lock, {
      title: String(fields.ideName ?? fields.ide ?? fields.device ?? kind),
      pid: Number(fields.pid) || undefined,
      startedAt: (typeof started === 'number' ? started : Date.parse(String(started))) || (statOf(file)?.mtimeMs ?? 0),
      folders: [fields.workspaceFolders]
        .flat()
        .flatMap((folder) => (typeof folder === 'string' && path.isAbsolute(folder) ? resolveLinks(folder) : [])),
    })
    if (kind === 'pdh' && (fields.kind ?? 'pdh-bridge') !== 'pdh-bridge') throw new Error('it is not a PDH bridge')
    const endpoint = endpointOf(kind, file, fields, host)
    // A reference to a variable could move the address after it was judged.
    if (!isLoopback(new URL(endpoint.url)) || endpoint.url.includes('${'))
      throw new Error('its address is not on loopback')
    lock.port = Number(new URL(endpoint.url).port)
    if (lock.pid !== undefined && !isAlive(lock.pid)) throw new Error(`it is stale: process ${lock.pid} has ended`)
    return {...lock, endpoint: {...endpoint, local: true}}
  } catch (error) {
    return {...lock, problem: messageOf(error).replace(/\.$/, '')}
  }
}

/** Every lock file of a kind, newest first. */
export function readLocks(kind: BridgeKind, host: Host): Lock[] {
  return lockFolders(kind, host)
    .flatMap((folder) => listFolder(folder).map(({name}) => path.join(folder, name)))
    .filter((file) => /\.(json|lock)$/.test(file))
    .map((file) => readLock(kind, file, host))
    .sort((a, b) => b.startedAt - a.startedAt)
}
