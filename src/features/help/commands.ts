import {defineCommand, defineSlashCommand, firstOf, jsonFlag} from '../../engine/commands/index.js'
import {status} from './status.js'

export default [
  defineSlashCommand({
    name: 'help',
    aliases: ['h', '?'],
    description: 'List the commands, or explain one',
    usage: '[name]',
    category: 'Conversation',
    runsAtOnce: () => true,
    complete: (words, _conversation, table) =>
      firstOf(table.list().flatMap(({name, hidden}) => (hidden ? [] : name)))(words),
    run: async (call) => (await import('./help.js')).help(call),
  }),
  defineSlashCommand({
    name: 'status',
    aliases: ['s'],
    description: 'Show the version, model, mode, session and usage',
    category: 'Conversation',
    runsAtOnce: () => true,
    // Loaded with the table, since an upgrade removes the files that would be loaded later.
    run: status,
  }),
  defineSlashCommand({
    name: 'release-notes',
    description: 'Show what is new in this version',
    usage: '[version | all]',
    category: 'Conversation',
    run: async (call) => (await import('./release-notes.js')).releaseNotes(call),
  }),
  defineCommand({
    name: 'slash list',
    description: 'List the slash commands: built-in, macros, plugins and skills',
    examples: ['cc slash list', 'cc slash list --json'],
    flags: jsonFlag,
    run: async (call) => (await import('./list.js')).listSlashCommands(call),
  }),
]
