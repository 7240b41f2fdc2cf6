import type {Project} from '../../../config/project.js'
import {formatTable} from '../../../core/table.js'
import {plural} from '../../../core/text.js'
import {targetOf} from '../config/definition.js'
import {Server} from '../server.js'
import {chooseBridge} from './discovery.js'
import {BRIDGES, type BridgeKind, isBridgeTerminal, noneRunning} from './kinds.js'
import {type Lock, lockFolders, readLocks} from './locks.js'

export interface Report {
  data: unknown
  text: string
  /** What to do, when the bridge does not work. */
  failure?: string
}

/** Never the token. */
function describeLock({title, port, pid, folders, endpoint, problem, file}: Lock) {
  const url = endpoint && targetOf(endpoint)
  return {name: title, port, pid, url, transport: endpoint?.transport, workspaceFolders: folders, problem, file}
}

export function listBridges(kind: BridgeKind, {host}: Project): Report {
  const data = readLocks(kind, host).flatMap((lock) => (lock.endpoint ? describeLock(lock) : []))
  const rows = data.map(({name, url = '', pid, workspaceFolders}) => [
    name,
    url,
    pid ? `pid ${pid}` : '',
    workspaceFolders.join(', '),
  ])
  return {data, text: formatTable(rows) || noneRunning(kind)}
}

/** What `cc agent` would connect to from here. */
export function bridgeStatus(kind: BridgeKind, project: Project): Report {
  const choice = chooseBridge(kind, project, true)
  const automatic = isBridgeTerminal(kind, project.host.env) && chooseBridge(kind, project, false) !== undefined
  const bridge = choice && describeLock(choice.lock)
  const data = {found: choice !== undefined, automatic, reason: choice?.reason, bridge: bridge ?? null}
  if (!bridge) return {data, text: noneRunning(kind)}
  const when = automatic ? '"cc agent" connects to it by itself here' : `"cc agent --${kind}" connects to it`
  return {data, text: `${bridge.name} at ${bridge.url}, chosen because ${data.reason}. ${when}.`}
}

/** Explains each lock file, and really connects to the chosen one. */
export async function examineBridge(kind: BridgeKind, project: Project): Promise<Report> {
  const folders = lockFolders(kind, project.host)
  const locks = readLocks(kind, project.host).map(describeLock)
  const status = bridgeStatus(kind, project)
  const choice = chooseBridge(kind, project, true)
  const server = choice && new Server(choice.definition, kind, project, () => {})
  await server?.start()
  const connected = server?.status === 'connected'
  const tools = server?.tools.map(({name}) => name) ?? []
  await server?.close()
  const lines = [
    `Looked in ${folders.join(', ')}`,
    ...locks.map(({file, name, problem}) => `  ${file}: ${problem ? `skipped, because ${problem}` : name}`),
    ...(server ? [status.text] : []),
    ...(connected ? [`Connected. It has ${plural(tools.length, 'tool')}: ${tools.join(', ')}`] : []),
  ]
  const failure = server ? `Could not connect: ${server.problem}. Restart the ${BRIDGES[kind].noun}.` : status.text
  const data = {...(status.data as object), connected, problem: server?.problem, tools, folders, locks}
  return {data, text: lines.join('\n'), failure: connected ? undefined : failure}
}
