import {defineCommand, defineSlashCommand, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./compact.js')

export default [
  defineSlashCommand({
    name: 'context',
    runsAtOnce: () => true,
    description: 'Show what fills the context window',
    category: 'Context',
    run: async (call) => (await import('./context.js')).context(call),
  }),
  defineSlashCommand({
    name: 'compact',
    aliases: ['c'],
    description: 'Shorten the conversation, keeping your instructions and the recent turns',
    usage: '[--summarize] [focus]',
    category: 'Context',
    complete: (words) => (words.at(-1)?.startsWith('-') ? [{value: '--summarize', description: 'Ask the model'}] : []),
    run: async (call) => (await handlers()).compact(call),
  }),
  defineSlashCommand({
    name: 'microcompact',
    description: 'Shorten old tool results, and nothing else',
    category: 'Context',
    run: async (call) => (await handlers()).microcompact(call),
  }),
  defineCommand({
    name: 'compact',
    description: "Shorten a stored session's history, offline; the full history stays in its log",
    examples: ['cc compact 3f2a --dry-run', 'cc compact 3f2a --focus "the database schema"'],
    args: {id: {description: 'A session id, or its start', required: true}},
    flags: {
      'dry-run': {type: 'boolean', description: 'Show the gain, and write nothing'},
      focus: {type: 'string', description: 'What to keep more of'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./stored.js')).compactSession(call),
  }),
]
