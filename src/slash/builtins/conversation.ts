import {firstOf} from '../../engine/commands/choices.js'
import type {BuiltIn} from '../../engine/commands/types.js'
import {status} from '../../features/help/status.js'

const sessions = () => import('../../features/sessions/switch.js')
const transcript = () => import('../../features/sessions/history.js')

export const CONVERSATION_COMMANDS: BuiltIn[] = [
  {
    name: 'help',
    aliases: ['h', '?'],
    description: 'List the commands, or explain one',
    usage: '[name]',
    kind: 'local',
    category: 'Conversation',
    runsAtOnce: () => true,
    complete: (words, _runtime, table) =>
      firstOf(table.list().flatMap(({name, hidden}) => (hidden ? [] : name)))(words),
    load: async () => (await import('../../features/help/help.js')).help,
  },
  {
    name: 'clear',
    aliases: ['new', 'reset'],
    description: 'Start a new conversation; the old one stays resumable',
    kind: 'local-ui',
    category: 'Conversation',
    load: async () => (await sessions()).clear,
  },
  {
    name: 'exit',
    aliases: ['quit'],
    description: 'End the session',
    kind: 'local-ui',
    category: 'Conversation',
    load: async () => () => ({exit: true}),
  },
  {
    name: 'status',
    aliases: ['s'],
    description: 'Show the version, model, mode, session and usage',
    kind: 'local',
    category: 'Conversation',
    runsAtOnce: () => true,
    // Loaded with the table, since an upgrade removes the files that would be loaded later.
    load: async () => status,
  },
  {
    name: 'history',
    description: 'List the messages of this conversation',
    usage: '[count]',
    kind: 'local',
    category: 'Conversation',
    load: async () => (await transcript()).history,
  },
  {
    name: 'session',
    description: 'Show, list, resume, start or delete sessions',
    usage: '[list | resume <id> | new | delete <id>]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) =>
      words.length === 2 && /^(resume|delete)$/i.test(words[0] ?? '')
        ? (await sessions()).sessionChoices(conversation)
        : firstOf(['list', 'resume', 'new', 'delete'])(words),
    load: async () => (await sessions()).session,
  },
  {
    name: 'sessions',
    description: "List this project's recent sessions",
    kind: 'local',
    category: 'Conversation',
    load: async () => (await sessions()).listSessions,
  },
  {
    name: 'resume',
    description: 'Go on with an earlier session',
    usage: '[id | number]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) =>
      words.length === 1 ? (await sessions()).sessionChoices(conversation) : [],
    load: async () => (await sessions()).resume,
  },
  {
    name: 'export',
    description: 'Save this conversation as Markdown',
    usage: '[path]',
    kind: 'local',
    category: 'Conversation',
    load: async () => (await transcript()).exportConversation,
  },
  {
    name: 'release-notes',
    description: 'Show what is new in this version',
    usage: '[version | all]',
    kind: 'local',
    category: 'Conversation',
    load: async () => (await import('../../features/help/release-notes.js')).releaseNotes,
  },
]
