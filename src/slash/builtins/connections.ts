import type {BuiltIn} from '../../engine/commands/types.js'
import {connectionsOf} from '../../features/mcp/index.js'

const handlers = () => import('../../features/mcp/slash.js')

export const CONNECTION_COMMANDS: BuiltIn[] = [
  {
    name: 'mcp',
    description: 'Show the MCP servers and their tools, or connect one',
    usage: '[server | connect <server>]',
    kind: 'local',
    category: 'Tools',
    async complete(words, conversation) {
      const servers = (await conversation.use(connectionsOf).openPool()).servers.map(({name, status}) => ({
        value: name,
        description: status,
      }))
      if (words.length <= 1) return [...servers, {value: 'connect', description: 'Start or restart a server'}]
      return words.length === 2 && words[0] === 'connect' ? servers : []
    },
    load: async () => (await handlers()).mcp,
  },
  {
    name: 'ide',
    description: 'Show the connection to your editor, or make it',
    usage: '[connect]',
    kind: 'local',
    category: 'Tools',
    complete: (words) => (words.length <= 1 ? [{value: 'connect'}] : []),
    load: async () => (await handlers()).ide,
  },
]
