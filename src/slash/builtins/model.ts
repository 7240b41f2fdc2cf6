import {MODES} from '../../core/permissions.js'
import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import {firstOf} from '../choices.js'
import type {BuiltIn} from '../types.js'

const behaviour = () => import('../handlers/behaviour.js')

export const MODEL_COMMANDS: BuiltIn[] = [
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
    complete: async (words, runtime) => (words.length === 1 ? (await behaviour()).styleChoices(runtime) : []),
    load: async () => (await behaviour()).outputStyle,
  },
]
