import {defineSlashCommand} from '../../engine/commands/index.js'
import {bridgeCommands} from './bridges/commands.js'
import {connectionsOf} from './connections.js'
import {serverCommands} from './server-commands.js'

const handlers = () => import('./slash.js')

export default [
  defineSlashCommand({
    name: 'mcp',
    description: 'Show the MCP servers and their tools, or connect one',
    usage: '[server | connect <server>]',
    category: 'Tools',
    async complete(words, conversation) {
      const servers = (await conversation.use(connectionsOf).openPool()).servers.map(({name, status}) => ({
        value: name,
        description: status,
      }))
      if (words.length <= 1) return [...servers, {value: 'connect', description: 'Start or restart a server'}]
      return words.length === 2 && words[0] === 'connect' ? servers : []
    },
    run: async (call) => (await handlers()).mcp(call),
  }),
  defineSlashCommand({
    name: 'ide',
    description: 'Show the connection to your editor, or make it',
    usage: '[connect]',
    category: 'Tools',
    complete: (words) => (words.length <= 1 ? [{value: 'connect'}] : []),
    run: async (call) => (await handlers()).ide(call),
  }),
  ...serverCommands,
  ...bridgeCommands,
]
