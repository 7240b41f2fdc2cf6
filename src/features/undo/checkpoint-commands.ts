import {UsageError} from '../../core/errors.js'
import {DEFAULT_RETENTION} from '../../engine/checkpoints/index.js'
import {defineArgs, defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'

const DEFAULT_ROWS = 30

const handlers = () => import('./checkpoints.js')

const idArgument = defineArgs({id: {description: 'Such as cp0003 or 3; also latest, or a label', required: true}})
const listFlags = defineFlags({
  limit: {
    type: 'integer',
    char: 'n',
    min: 1,
    description: `How many to list (default: ${DEFAULT_ROWS}; all with --json)`,
  },
  session: {type: 'string', description: 'Only those of the session whose id begins with this'},
  ...jsonFlag,
})

export const checkpointCommands = [
  defineCommand({
    name: 'checkpoint',
    description: 'List, take, compare and restore snapshots of your files',
    examples: ['cc checkpoint', 'cc checkpoint show cp0003 --diff', 'cc checkpoint restore cp0003'],
    slash: {category: 'Conversation', usage: '[list | create | show | diff | restore | delete | prune | verify]'},
    strict: false,
    flags: listFlags,
    async runRaw(call) {
      const [word = '-'] = call.words
      if (!word.startsWith('-'))
        throw new UsageError(
          `"${word}" is not a checkpoint command. Use list, create, show, diff, restore, delete, prune or verify.`,
        )
      return (await handlers()).list(call.parse(), DEFAULT_ROWS)
    },
  }),
  defineCommand({
    name: 'checkpoint list',
    description: "List this project's checkpoints, newest first",
    examples: ['cc checkpoint list', 'cc checkpoint list --session 3f2a --json'],
    flags: listFlags,
    run: async (call) => (await handlers()).list(call, DEFAULT_ROWS),
  }),
  defineCommand({
    name: 'checkpoint create',
    description: "Take a snapshot of this project's files",
    examples: ['cc checkpoint create', 'cc checkpoint create "before the upgrade" --json'],
    strict: false,
    args: {label: {description: 'Words to know it by'}},
    flags: {'add-dir': {type: 'string', multiple: true, description: 'Another folder to cover'}, ...jsonFlag},
    run: async (call) => (await handlers()).create(call),
  }),
  defineCommand({
    name: 'checkpoint show',
    description: 'Show what has changed since a checkpoint',
    examples: ['cc checkpoint show cp0003', 'cc checkpoint show cp0003 --diff'],
    args: idArgument,
    flags: {diff: {type: 'boolean', description: 'Show the changed lines too'}, ...jsonFlag},
    run: async (call) => (await handlers()).show(call),
  }),
  defineCommand({
    name: 'checkpoint diff',
    description: 'Show the changed lines between two checkpoints, or between one and the present',
    examples: ['cc checkpoint diff latest', 'cc checkpoint diff "before the upgrade" cp0007 --json'],
    args: {
      from: {description: 'An id such as cp0003, latest, or a label', required: true},
      to: {description: 'The same; the files as they are now if left out'},
    },
    flags: jsonFlag,
    run: async (call) => (await import('./diff.js')).diff(call),
  }),
  defineCommand({
    name: 'checkpoint verify',
    summary: 'Check that every checkpoint can be restored',
    description:
      'It reads every stored copy, and replaces a damaged one if the file still has that content. It exits 1 if anything is lost.',
    examples: ['cc checkpoint verify', 'cc checkpoint verify --json'],
    flags: jsonFlag,
    run: async (call) => (await import('./verify.js')).verify(call),
  }),
  defineCommand({
    name: 'checkpoint restore',
    description: 'Put files back as they were at a checkpoint, after taking a safety checkpoint',
    aliases: ['checkpoint rewind'],
    examples: [
      'cc checkpoint restore cp0003 --dry-run',
      'cc checkpoint restore cp0003 --force',
      'cc checkpoint restore cp0003 src/auth package.json',
    ],
    strict: false,
    args: {...idArgument, paths: {description: 'Only these files and folders'}},
    flags: {
      force: {type: 'boolean', char: 'f', description: 'Do not ask first; needed without a terminal'},
      'dry-run': {type: 'boolean', description: 'List what would change, and change nothing'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./restore.js')).restoreCheckpoint(call),
  }),
  defineCommand({
    name: 'checkpoint delete',
    description: 'Delete checkpoints, and the stored copies that only they need',
    examples: ['cc checkpoint delete cp0003 cp0004'],
    strict: false,
    args: {id: {description: 'One or more ids', required: true}},
    flags: {
      // Accepted because restore takes it, and scripts pass it to both.
      force: {type: 'boolean', char: 'f', hidden: true},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).remove(call),
  }),
  defineCommand({
    name: 'checkpoint prune',
    summary: 'Delete old checkpoints',
    description:
      `Automatic checkpoints go when they are over ${DEFAULT_RETENTION.days} days old or not among the newest ${DEFAULT_RETENTION.keep}; ` +
      'runs see to that once a day. A running job keeps its own. With --keep or --days, those made by hand count too.',
    examples: ['cc checkpoint prune', 'cc checkpoint prune --keep 20 --dry-run'],
    flags: {
      keep: {type: 'integer', min: 0, description: 'Keep only this many of the newest'},
      days: {type: 'integer', min: 0, description: 'Keep only those of the last so many days'},
      'dry-run': {type: 'boolean', description: 'Count what would go, and delete nothing'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).prune(call),
  }),
]
