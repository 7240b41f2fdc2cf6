import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'
import {PROVIDER_NAMES} from '../../engine/providers/index.js'

const models = () => import('./switch.js')
const behaviour = () => import('./behaviour.js')

export default [
  defineSlashCommand({
    name: 'model',
    description: 'Pick a model, for this session or for good',
    usage: '[name] [--session]',
    kind: 'local-ui',
    category: 'Model',
    complete: async (words, conversation) => firstOf((await models()).modelChoices(conversation))(words),
    run: async (call) => (await models()).model(call),
  }),
  defineSlashCommand({
    name: 'provider',
    description: 'Show the provider, or change it and save the choice',
    usage: '[name] [model]',
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(PROVIDER_NAMES),
    run: async (call) => (await models()).provider(call),
  }),
  defineSlashCommand({
    name: 'think',
    description: 'Set how much the model thinks before it answers',
    usage: `[${THINK_LEVELS.join('|')}]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(THINK_LEVELS),
    run: async (call) => (await behaviour()).think(call),
  }),
  defineSlashCommand({
    name: 'ultrathink',
    description: 'The same as /think ultra; text after it is sent',
    usage: '[prompt]',
    kind: 'local-ui',
    category: 'Model',
    run: async (call) => (await behaviour()).ultrathink(call),
  }),
  defineSlashCommand({
    name: 'effort',
    description: 'Show or set how hard the model works',
    usage: `[${EFFORTS.join('|')}|auto]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf([...EFFORTS, 'auto']),
    run: async (call) => (await behaviour()).effort(call),
  }),
]
