import {MODES} from '../../core/permissions.js'
import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import {firstOf} from '../../engine/commands/choices.js'
import type {BuiltIn} from '../../engine/commands/types.js'
import {PROVIDER_NAMES} from '../../engine/providers/open.js'

const models = () => import('../../features/models/switch.js')
const behaviour = () => import('../../features/models/behaviour.js')

export const MODEL_COMMANDS: BuiltIn[] = [
  {
    name: 'model',
    description: 'Show the model, or change it and save the choice',
    usage: '[name]',
    kind: 'local-ui',
    category: 'Model',
    complete: async (words, conversation) => firstOf((await models()).modelChoices(conversation))(words),
    load: async () => (await models()).model,
  },
  {
    name: 'provider',
    description: 'Show the provider, or change it and save the choice',
    usage: '[name] [model]',
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(PROVIDER_NAMES),
    load: async () => (await models()).provider,
  },
  {
    name: 'think',
    description: 'Set how much the model thinks before it answers',
    usage: `[${THINK_LEVELS.join('|')}]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(THINK_LEVELS),
    load: async () => (await behaviour()).think,
  },
  {
    name: 'ultrathink',
    description: 'The same as /think ultra; text after it is sent',
    usage: '[prompt]',
    kind: 'local-ui',
    category: 'Model',
    load: async () => (await behaviour()).ultrathink,
  },
  {
    name: 'effort',
    description: 'Show or set how hard the model works',
    usage: `[${EFFORTS.join('|')}|auto]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf([...EFFORTS, 'auto']),
    load: async () => (await behaviour()).effort,
  },
  {
    name: 'mode',
    description: 'Show or set the permission mode',
    usage: `[${MODES.join('|')}]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(MODES),
    load: async () => (await behaviour()).mode,
  },
  {
    name: 'output-style',
    description: 'List the output styles, or change the one in use',
    usage: '[name|list|none]',
    kind: 'local-ui',
    category: 'Display',
    complete: async (words, conversation) => (words.length === 1 ? (await behaviour()).styleChoices(conversation) : []),
    load: async () => (await behaviour()).outputStyle,
  },
]
