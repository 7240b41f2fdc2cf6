import {defineSlashCommand} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'todos',
    runsAtOnce: () => true,
    description: "Show the agent's todo list",
    category: 'Context',
    run: async (call) => (await import('./slash.js')).todos(call),
  }),
]
