import {defineCommand, defineSlashCommand, firstOf, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./slash.js')

export default [
  defineSlashCommand({
    name: 'memory',
    description: 'Show the memory files, or keep notes on this project',
    usage: '[list | add <category> <text> | remove <number> | clear]',
    category: 'Context',
    complete: firstOf(['list', 'add', 'remove', 'clear']),
    run: async (call) => (await handlers()).memory(call),
  }),
  defineSlashCommand({
    name: 'profile',
    description: 'Show or set what the agent knows about you',
    usage: '[show | set <text> | clear | path]',
    category: 'Context',
    complete: firstOf(['show', 'set', 'clear', 'path']),
    run: async (call) => (await handlers()).profile(call),
  }),
  defineSlashCommand({
    name: 'task',
    description: "Show, set or clear this conversation's objective",
    usage: '[objective | clear]',
    kind: 'local-ui',
    category: 'Context',
    run: async (call) => (await handlers()).task(call),
  }),
  defineSlashCommand({
    name: 'reindex',
    description: 'Rebuild the search index of the notes',
    category: 'Context',
    run: async (call) => (await handlers()).reindex(call),
  }),
  defineSlashCommand({
    name: 'stats',
    description: 'Count the memory files, notes and failed tool calls',
    category: 'Context',
    run: async (call) => (await handlers()).stats(call),
  }),
  defineCommand({
    name: 'init',
    description: "Write a cc.md with this folder's build and test commands, without a model",
    examples: ['cc init', 'cc init --force'],
    slash: {category: 'Context', usage: '[--force]'},
    flags: {
      force: {type: 'boolean', description: 'Replace an existing cc.md, keeping its notes and a copy'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./handlers.js')).init(call),
  }),
  defineCommand({
    name: 'memory files',
    description: 'List the memory files that the agent loads here, with their imports',
    examples: ['cc memory files', 'cc memory files --json'],
    flags: jsonFlag,
    run: async (call) => (await import('./handlers.js')).listFiles(call),
  }),
]
