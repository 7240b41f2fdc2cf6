import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'
import {storedSessionCommands} from './stored-commands.js'

const sessions = () => import('./switch.js')
const transcript = () => import('./history.js')

export default [
  defineSlashCommand({
    name: 'clear',
    aliases: ['new', 'reset'],
    description: 'Start a new conversation; the old one stays resumable',
    kind: 'local-ui',
    category: 'Conversation',
    run: async (call) => (await sessions()).clear(call),
  }),
  defineSlashCommand({
    name: 'exit',
    aliases: ['quit'],
    description: 'End the session',
    kind: 'local-ui',
    category: 'Conversation',
    run: () => ({exit: true}),
  }),
  defineSlashCommand({
    name: 'history',
    description: 'List the messages of this conversation',
    usage: '[count]',
    category: 'Conversation',
    runsAtOnce: () => true,
    run: async (call) => (await transcript()).history(call),
  }),
  defineSlashCommand({
    name: 'session',
    description: 'Show, list, resume, start or delete sessions',
    usage: '[list | resume <id> | new | delete <id>]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) =>
      words.length === 2 && /^(resume|delete)$/i.test(words[0] ?? '')
        ? (await sessions()).sessionChoices(conversation)
        : firstOf(['list', 'resume', 'new', 'delete'])(words),
    run: async (call) => (await sessions()).session(call),
  }),
  defineSlashCommand({
    name: 'sessions',
    description: "List this project's recent sessions",
    category: 'Conversation',
    runsAtOnce: () => true,
    run: async (call) => (await sessions()).listSessions(call),
  }),
  defineSlashCommand({
    name: 'resume',
    description: 'Go on with an earlier session',
    usage: '[id | name | number]',
    kind: 'local-ui',
    category: 'Conversation',
    complete: async (words, conversation) =>
      words.length === 1 ? (await sessions()).sessionChoices(conversation) : [],
    run: async (call) => (await sessions()).resume(call),
  }),
  defineSlashCommand({
    name: 'rename',
    description: 'Give this session a name, for /resume and the lists',
    usage: '<name>',
    argumentPrompt: 'Add the name, as in: /rename parser rewrite',
    category: 'Conversation',
    runsAtOnce: () => true,
    run: async (call) => (await sessions()).rename(call),
  }),
  defineSlashCommand({
    name: 'fork',
    description: 'Go on in a copy of this session, and keep the original',
    usage: '[name]',
    kind: 'local-ui',
    category: 'Conversation',
    run: async (call) => (await sessions()).fork(call),
  }),
  defineSlashCommand({
    name: 'export',
    description: 'Save this conversation as Markdown',
    usage: '[path]',
    category: 'Conversation',
    run: async (call) => (await transcript()).exportConversation(call),
  }),
  ...storedSessionCommands,
]
