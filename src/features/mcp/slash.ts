import type {Project} from '../../config/project.js'
import {CcError, UsageError} from '../../core/errors.js'
import type {SlashHandler} from '../../engine/commands/index.js'
import {chooseBridge} from './bridges/discovery.js'
import {BRIDGES, noneRunning} from './bridges/kinds.js'
import {findDefinitions} from './config/sources.js'
import {connectionsOf} from './connections.js'
import type {Pool} from './pool.js'
import {describeServer, NO_SERVERS, overviewText, serverText} from './report.js'
import type {Server} from './server.js'

async function connect(server: Server, signal: AbortSignal): Promise<void> {
  void server.start()
  await server.settled(signal)
  signal.throwIfAborted()
  if (server.status !== 'connected') throw new CcError(`Could not connect to ${server.name}: ${server.problem}.`)
}

/** The servers of a `.mcp.json` that this run has not read. */
function unreadServers(project: Project, pool: Pool): string[] {
  const listed = findDefinitions(project, {mcp: false, survey: true}, () => {})
  return listed.flatMap(({name}) => (pool.find(name) ? [] : name))
}

export const mcp: SlashHandler = async ({words, conversation, channel: {signal}}) => {
  const pool = await conversation.use(connectionsOf).openPool()
  const connecting = /^(re)?connect$/i.test(words[0] ?? '') && (words.length > 1 || !pool.find(words[0] ?? ''))
  const [name, ...extra] = words.slice(Number(connecting))
  if (extra.length > 0 || (connecting && name === undefined))
    throw new UsageError('Usage: /mcp [server | connect <server>]')
  const unread = unreadServers(conversation.project, pool)
  const offNote = `Off, in .mcp.json: ${unread.join(', ')}. Start "cc agent" with --project-mcp to use its servers.`
  if (name !== undefined && unread.includes(name)) throw new CcError(offNote)
  const server = name === undefined ? undefined : pool.named(name)
  if (server && connecting) await connect(server, signal)
  const tools = await pool.tools(signal)
  if (server) return {text: serverText(describeServer(server, tools))}
  if (pool.servers.length === 0) return {text: unread.length > 0 ? offNote : NO_SERVERS}
  const overview = overviewText(pool.servers.map((one) => describeServer(one, tools)))
  const usage = '/mcp SERVER lists its tools; /mcp connect SERVER starts or restarts it.'
  return {text: [overview, '', ...(unread.length > 0 ? [offNote] : []), usage].join('\n')}
}

export const ide: SlashHandler = async ({args, conversation, channel: {signal}}) => {
  if (!/^((re)?connect)?$/i.test(args.trim())) throw new UsageError('Usage: /ide [connect]')
  const pool = await conversation.use(connectionsOf).openPool()
  const running = chooseBridge('ide', conversation.project, true)
  if (args.trim()) {
    const found = running && pool.addBridge('ide', true)
    if (!found) throw new CcError(noneRunning('ide'))
    await connect(found, signal)
  }
  const server = pool.find('ide')
  if (!server) {
    const advice = running ? `${running.lock.title} is running: /ide connect connects to it.` : BRIDGES.ide.advice
    return {text: `No editor is connected. ${advice}`}
  }
  const tools = await pool.tools(signal)
  const state = (on: boolean): string => (on && server.status === 'connected' ? 'on' : 'off')
  const lines = [
    `Editor: ${server.definition.title}`,
    `Selection and diagnostics: ${state(pool.sharesEditorContext)}. Approval in its diff: ${state(pool.reviewsEdits)}.`,
    serverText(describeServer(server, tools)),
  ]
  return {text: lines.join('\n')}
}
