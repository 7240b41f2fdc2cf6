import {defineSlashCommand} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'sub-agents',
    description: 'List the sub-agents that this session has started',
    category: 'Automation',
    run: async (call) => (await import('./records.js')).listSubAgents(call),
  }),
]
