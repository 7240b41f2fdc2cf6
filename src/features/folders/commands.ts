import {defineSlashCommand, type SlashSpec} from '../../engine/commands/index.js'

const folders = () => import('./folders.js')
const completeFolder: SlashSpec['complete'] = async (words, conversation) =>
  words.length === 1 ? (await folders()).folderChoices(words[0] ?? '', conversation.project) : []

export default [
  defineSlashCommand({
    name: 'cd',
    description: 'Show or change the working directory',
    usage: '[folder]',
    kind: 'local-ui',
    category: 'Context',
    complete: completeFolder,
    run: async (call) => (await folders()).changeFolder(call),
  }),
  defineSlashCommand({
    name: 'add-dir',
    description: 'List the folders that the agent may use, or add one',
    usage: '[folder]',
    kind: 'local-ui',
    category: 'Context',
    complete: completeFolder,
    run: async (call) => (await folders()).addFolder(call),
  }),
]
