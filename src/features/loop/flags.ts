import {defineFlags, type Values} from '../../engine/commands/index.js'
import {CONVERSATION_FLAGS, seriesFlags} from '../jobs/index.js'

export const DEFAULT_EVERY = '5m'

export const loopFlags = defineFlags({
  every: {type: 'string', helpValue: 'DURATION', description: `The wait between rounds (default: ${DEFAULT_EVERY})`},
  until: {type: 'string', helpValue: 'REGEX', description: "Stop once a round's output matches"},
  'until-exit-zero': {type: 'boolean', description: 'Stop once a round succeeds'},
  'max-iterations': {type: 'integer', char: 'n', min: 1, helpValue: 'N', description: 'Stop after this many rounds'},
  dynamic: {type: 'boolean', description: 'Obey [[loop:next 30s]] and [[loop:stop]] in the output'},
  save: {type: 'string', helpValue: 'NAME', exclusive: ['resume'], description: 'Keep the loop, for --resume'},
  resume: {type: 'string', helpValue: 'NAME', description: 'Go on with a loop that was saved in this folder'},
  json: {type: 'boolean', description: 'Print one JSON result at the end, and the rounds on stderr'},
  verbose: {type: 'boolean', description: 'Show tool output, and the tokens of each request'},
  ...seriesFlags,
})

export type LoopFlags = Values<typeof loopFlags>

export const SLASH_FLAGS = [
  'every',
  'until',
  'until-exit-zero',
  'max-iterations',
  'dynamic',
  'goal-assess',
  ...CONVERSATION_FLAGS,
]
