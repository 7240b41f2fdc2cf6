import {defineSlashCommand} from '../../engine/commands/index.js'
import {checkpointCommands} from './checkpoint-commands.js'

export default [
  defineSlashCommand({
    name: 'rewind',
    description: 'Go back to an earlier prompt: the conversation, the files or both',
    usage: '[n [conversation | files | both] | clear]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) => (await import('./rewind.js')).rewindChoices(words, conversation),
    run: async (call) => (await import('./rewind.js')).rewind(call),
  }),
  defineSlashCommand({
    name: 'undo',
    description: 'Take back what the last turn did to the files and to git',
    category: 'Conversation',
    run: async (call) => (await import('./undo.js')).undo(call),
  }),
  defineSlashCommand({
    name: 'redo',
    description: 'Bring back what the last /undo took back',
    category: 'Conversation',
    run: async (call) => (await import('./undo.js')).redoLastUndo(call),
  }),
  ...checkpointCommands,
]
