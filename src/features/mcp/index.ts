import type {Feature} from '../../engine/registry.js'
import {connectionsOf} from './connections.js'

export {connectionsOf}

export const mcp: Feature = {
  name: 'mcp',
  commands: () => import('./commands.js'),
  commandSource: async ({conversation}) =>
    (await import('./prompt-commands.js')).mcpPromptCommands(conversation?.use(connectionsOf)),
  join: (conversation) => conversation.use(connectionsOf),
}
