import type {Feature} from '../../engine/registry.js'
import {connectionsOf} from './connections.js'
import {MCP_SETTINGS} from './settings.js'
import {listResources, readResource} from './tools/descriptions.js'

export {bridgeStatus} from './bridges/report.js'
export {findDefinitions} from './config/sources.js'
export type {Connections} from './connections.js'

export {connectionsOf}

export const mcp: Feature = {
  name: 'mcp',
  commands: () => import('./commands.js'),
  commandSource: async ({conversation}) =>
    (await import('./prompt-commands.js')).mcpPromptCommands(conversation?.use(connectionsOf)),
  tools: [listResources, readResource],
  settings: MCP_SETTINGS,
  join: (conversation) => conversation.use(connectionsOf),
}
