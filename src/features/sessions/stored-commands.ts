import {defineArgs, defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'

const DEFAULT_ROWS = 20
const DEFAULT_DAYS = 30

const handlers = () => import('./stored.js')

const idArgument = defineArgs({id: {description: 'The session; the start of its id is enough', required: true}})
const allFlag = defineFlags({all: {type: 'boolean', description: 'The sessions of every project, not only this one'}})

const list = defineCommand({
  name: 'session list',
  description: "List this project's sessions, newest first, with how each ended and what it cost",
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
    description: 'List, show, export, import, search, resume and delete sessions',
    examples: ['cc session', 'cc session search "login timeout"'],
  },
  list,
  defineCommand({
    name: 'session show',
    description: 'Show a session: how it ended, its cost and its conversation',
    examples: ['cc session show 5e2b', 'cc session show 5e2b --json'],
    args: idArgument,
    flags: jsonFlag,
    run: async (call) => (await handlers()).show(call),
  }),
  defineCommand({
    name: 'session export',
    description: 'Write a session as Markdown or JSON, as a report, or whole for an import',
    examples: [
      'cc session export 5e2b -o review.md',
      'cc session export 5e2b --html -o report.html',
      'cc session export 5e2b --raw -o session.jsonl',
    ],
    args: idArgument,
    flags: {
      html: {
        type: 'boolean',
        exclusive: ['raw'],
        description: 'One page with the outcome, diff, checks, calls and cost',
      },
      raw: {type: 'boolean', description: 'The whole log, for "cc session import"'},
      output: {type: 'string', char: 'o', helpValue: 'FILE', description: 'Write to this file, not to stdout'},
      force: {type: 'boolean', char: 'f', description: 'Replace the file if it exists'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).exportSession(call),
  }),
  defineCommand({
    name: 'session import',
    description: 'Add a session that was exported with --raw to this project',
    examples: ['cc session import session.jsonl', 'cc session import session.jsonl --json'],
    args: {file: {description: 'The exported file, or - for stdin', required: true}},
    flags: jsonFlag,
    run: async (call) => (await handlers()).importFile(call),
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
  defineCommand({
    name: 'session prune',
    description: 'Delete old sessions; what they spent stays in "cc cost"',
    examples: ['cc session prune --dry-run', 'cc session prune --all --days 7', 'cc session prune --keep 20'],
    flags: {
      days: {
        type: 'integer',
        min: 0,
        helpValue: 'N',
        description: `Keep those used in the last N days (default without --keep: ${DEFAULT_DAYS})`,
      },
      keep: {type: 'integer', min: 0, helpValue: 'N', description: 'Keep the newest N, however old'},
      ...allFlag,
      'dry-run': {type: 'boolean', description: 'List what would go, and delete nothing'},
      force: {type: 'boolean', char: 'f', description: 'Do not ask first'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).prune(call, DEFAULT_DAYS),
  }),
]
