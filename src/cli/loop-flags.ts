import {Flags, type Interfaces} from '@oclif/core'
import {parseDuration} from '../core/duration.js'
import {messageOf, UsageError} from '../core/errors.js'
import type {LoopRules} from '../features/loop/loop.js'
import type {SeriesFlags} from './series.js'

const DEFAULT_EVERY = '5m'

export const loopFlags = {
  every: Flags.string({helpValue: 'DURATION', description: `The wait between rounds (default: ${DEFAULT_EVERY})`}),
  until: Flags.string({helpValue: 'REGEX', description: "Stop once a round's output matches"}),
  'until-exit-zero': Flags.boolean({description: 'Stop once a round succeeds'}),
  'max-iterations': Flags.integer({char: 'n', min: 1, helpValue: 'N', description: 'Stop after this many rounds'}),
  dynamic: Flags.boolean({description: 'Obey [[loop:next 30s]] and [[loop:stop]] in the output'}),
  save: Flags.string({helpValue: 'NAME', exclusive: ['resume'], description: 'Keep the loop, for --resume'}),
  resume: Flags.string({helpValue: 'NAME', description: 'Go on with a loop that was saved in this folder'}),
  json: Flags.boolean({description: 'Print one JSON result at the end, and the rounds on stderr'}),
  verbose: Flags.boolean({description: 'Show tool output, and the tokens of each request'}),
}

export type LoopFlags = Partial<Interfaces.InferredFlags<typeof loopFlags>> & SeriesFlags

export interface LoopRequest {
  prompt?: string
  command?: string[]
  flags: LoopFlags
}

function patternOf(source: string): RegExp {
  if (source === '') throw new UsageError('--until is empty, so it would match at once. Give it a pattern.')
  try {
    return new RegExp(source, 'm')
  } catch (error) {
    throw new UsageError(
      `--until: ${messageOf(error)}. Put a backslash before each of ( [ * + ? that is meant as text.`,
    )
  }
}

export function rulesOf({prompt, command, flags}: LoopRequest): LoopRules {
  if ((prompt === undefined) === (command === undefined) || prompt?.trim() === '' || command?.length === 0)
    throw new UsageError('Give either a prompt or, after --, a command, as in: cc loop --every 30s -- npm test')
  return {
    everyMs: parseDuration(flags.every ?? DEFAULT_EVERY, '--every'),
    until: flags.until === undefined ? undefined : patternOf(flags.until),
    untilExitZero: flags['until-exit-zero'],
    maxIterations: flags['max-iterations'],
    dynamic: flags.dynamic,
  }
}
