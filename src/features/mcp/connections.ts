import type {Extension} from '../../core/extension.js'
import type {Conversation} from '../../engine/conversation.js'
import {type BridgeKind, isBridgeTerminal} from './bridges/kinds.js'
import {findDefinitions} from './config/sources.js'
import type {Pool, Run} from './pool.js'

/** The MCP servers, editor and device of one run. */
export interface Connections extends Extension {
  /** The servers that were asked to connect. */
  servers(): {name: string; status: string}[]
  /** Undefined until the run has a use for one. */
  readonly pool: Pool | undefined
  openPool(): Promise<Pool>
}

/** Starts connecting, and returns at once. With nothing to connect to, no more of this folder is loaded. */
export function connectionsOf(conversation: Conversation): Connections {
  const {project, options, warn} = conversation
  const run: Run = {warn, mayRead: (path) => conversation.mayRead(path)}
  const definitions = findDefinitions(project, options, run.warn)
  const bridges = (['ide', 'pdh'] as BridgeKind[]).filter(
    (kind) => options[kind] ?? isBridgeTerminal(kind, project.host.env),
  )
  let pool: Pool | undefined
  let opening: Promise<Pool> | undefined
  const openPool = (): Promise<Pool> => {
    opening ??= import('./pool.js').then(({Pool}) => {
      pool = new Pool(project, definitions, run, options.interactive === true)
      for (const kind of bridges) pool.addBridge(kind, options[kind] === true)
      for (const server of pool.servers) if (!server.definition.idle) void server.start()
      return pool
    })
    return opening
  }
  if (bridges.length > 0 || definitions.some(({idle}) => !idle)) void openPool()
  return {
    get pool() {
      return pool
    },
    openPool,
    servers: () =>
      pool?.servers.filter(({status}) => status !== 'disabled').map(({name, status}) => ({name, status})) ??
      definitions.filter(({idle}) => !idle).map(({name}) => ({name, status: 'pending'})),
    tools: async (signal) => (await opening)?.tools(signal) ?? [],
    toolChanges: () => pool?.toolChanges ?? 0,
    arrangeTools: async (tools) =>
      tools.some(({server}) => server !== undefined)
        ? (await import('./tools/on-demand.js')).foldLargeServers(tools)
        : tools,
    facts: () => pool?.instructions() ?? {},
    promptContext: async (_, signal) => (await opening)?.selection(signal),
    afterCall: async (effects, signal) => pool?.diagnostics(effects, signal),
    writesOnApproval: () => pool?.reviewsEdits === true,
    approve: async ({change}, channel) => change && pool?.review(change, channel),
    close: async () => (await opening)?.close(),
  }
}
