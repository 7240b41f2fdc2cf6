import {defineSlashCommand} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'output-style',
    description: 'List the output styles, or change the one in use',
    usage: '[name|list|none]',
    kind: 'local-ui',
    category: 'Display',
    complete: async (words, conversation) =>
      words.length === 1 ? (await import('./slash.js')).styleChoices(conversation) : [],
    run: async (call) => (await import('./slash.js')).outputStyle(call),
  }),
]
