import {defineCommand, defineSlashCommand, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./handlers.js')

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
  defineCommand({
    name: 'output-style list',
    description: 'List the output styles',
    examples: ['cc output-style list'],
    flags: jsonFlag,
    run: async (call) => (await handlers()).listStyles(call),
  }),
  defineCommand({
    name: 'output-style show',
    description: 'Show what an output style tells the model',
    examples: ['cc output-style show explanatory'],
    args: {name: {description: 'The style; by default, the one in the settings'}},
    flags: jsonFlag,
    run: async (call) => (await handlers()).showStyle(call),
  }),
  defineCommand({
    name: 'output-style new',
    description: 'Start an output style in .claude/output-styles/',
    examples: ['cc output-style new reviewer --description "Blunt code review"'],
    args: {name: {description: 'The name of the style', required: true}},
    flags: {
      description: {type: 'string', description: 'One line that says what the style is for'},
      personal: {type: 'boolean', description: 'Put it in ~/.claude/output-styles/, for every project'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).newStyle(call),
  }),
]
