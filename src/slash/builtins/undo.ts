import type {BuiltIn} from '../../engine/commands/types.js'

export const UNDO_COMMANDS: BuiltIn[] = [
  {
    name: 'rewind',
    description: 'Go back to an earlier prompt: the conversation, the files or both',
    usage: '[n [conversation | files | both] | clear]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) =>
      (await import('../../features/undo/rewind.js')).rewindChoices(words, conversation),
    load: async () => (await import('../../features/undo/rewind.js')).rewind,
  },
  {
    name: 'undo',
    description: 'Revert the files that the last turn changed',
    kind: 'local',
    category: 'Conversation',
    load: async () => (await import('../../features/undo/undo.js')).undo,
  },
]
