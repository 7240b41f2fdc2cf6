import {defineArgs, defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'

const DEFAULT_ROWS = 20

const handlers = () => import('./stored.js')

const idArgument = defineArgs({id: {description: 'The session; the start of its id is enough', required: true}})
const allFlag = defineFlags({all: {type: 'boolean', description: 'The sessions of every project, not only this one'}})

const list = defineCommand({
  name: 'session list',
  description: "List this project's sessions, newest first",
  examples: ['cc session list', 'cc session list --all --limit 100 --json'],
  flags: {
    ...allFlag,
    limit: {
      type: 'integer',
      min: 1,
      helpValue: 'N',
      description: `At most this many (default: ${DEFAULT_ROWS}; all with --json)`,
    },
    ...jsonFlag,
  },
  run: async (call) => (await handlers()).list(call, DEFAULT_ROWS),
})

export const storedSessionCommands = [
  {
    ...list,
    name: 'session',
    description: 'List, show, export, search, resume and delete sessions',
    examples: ['cc session', 'cc session search "login timeout"'],
  },
  list,
  defineCommand({
    name: 'session show',
    description: 'Show a session and its conversation',
    examples: ['cc session show 5e2b', 'cc session show 5e2b --json'],
    args: idArgument,
    flags: jsonFlag,
    run: async (call) => (await handlers()).show(call),
  }),
  defineCommand({
    name: 'session export',
    description: 'Write a conversation as Markdown, or as JSON',
    examples: ['cc session export 5e2b -o review.md', 'cc session export 5e2b --json'],
    args: idArgument,
    flags: {
      output: {type: 'string', char: 'o', helpValue: 'FILE', description: 'Write to this file, not to stdout'},
      force: {type: 'boolean', char: 'f', description: 'Replace the file if it exists'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).exportSession(call),
  }),
  defineCommand({
    name: 'session search',
    description: 'Search past conversations',
    examples: ['cc session search login timeout', 'cc session search 数据库迁移 --all --json'],
    slash: {name: 'search', category: 'Conversation', usage: '<words> [--all]'},
    strict: false,
    freeText: true,
    args: {query: {description: 'Words to look for'}},
    flags: {
      ...allFlag,
      limit: {type: 'integer', min: 1, default: 10, helpValue: 'N', description: 'At most this many sessions'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).search(call),
  }),
  defineCommand({
    name: 'session delete',
    description: 'Delete a session for good; what it spent stays in "cc cost"',
    examples: ['cc session delete 5e2b', 'cc session delete 5e2b --force'],
    args: idArgument,
    flags: {force: {type: 'boolean', char: 'f', description: 'Do not ask first'}, ...jsonFlag},
    run: async (call) => (await handlers()).remove(call),
  }),
]
