import type {BuiltIn} from '../../engine/commands/types.js'

const folders = () => import('../../features/folders/folders.js')
const work = () => import('../../features/shell/tasks.js')

const completeFolder: BuiltIn['complete'] = async (words, conversation) =>
  words.length === 1 ? (await folders()).folderChoices(words[0] ?? '', conversation.project) : []

export const WORKSPACE_COMMANDS: BuiltIn[] = [
  {
    name: 'context',
    runsAtOnce: () => true,
    description: 'Show what fills the context window',
    kind: 'local',
    category: 'Context',
    load: async () => (await import('../../features/compaction/context.js')).context,
  },
  {
    name: 'todos',
    runsAtOnce: () => true,
    description: "Show the agent's todo list",
    kind: 'local',
    category: 'Context',
    load: async () => (await work()).todos,
  },
  {
    name: 'cd',
    description: 'Show or change the working directory',
    usage: '[folder]',
    kind: 'local-ui',
    category: 'Context',
    complete: completeFolder,
    load: async () => (await folders()).changeFolder,
  },
  {
    name: 'add-dir',
    description: 'List the folders that the agent may use, or add one',
    usage: '[folder]',
    kind: 'local-ui',
    category: 'Context',
    complete: completeFolder,
    load: async () => (await folders()).addFolder,
  },
  {
    name: 'tasks',
    aliases: ['bashes'],
    description: 'List or end the background shell commands',
    usage: '[kill <id> | kill-all]',
    kind: 'local',
    category: 'Automation',
    runsAtOnce: () => true,
    complete: async (words, conversation) => (await work()).taskChoices(words, conversation),
    load: async () => (await work()).tasks,
  },
]
