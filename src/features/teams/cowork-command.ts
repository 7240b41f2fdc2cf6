import {UsageError} from '../../core/errors.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {choose} from '../../engine/commands/index.js'
import {cowork} from './cowork.js'
import {COWORK_FORMATS, FORMAT_NAMES} from './formats.js'

export async function runTeam({args, words, conversation, channel}: SlashCall): Promise<SlashOutcome> {
  const first = words.slice(0, 1).map((word) => word.replace(/[:,]$/, ''))
  const format = choose('cowork', first, FORMAT_NAMES)
  const subject = args.replace(/^\S+\s*/, '')
  if (subject === '') throw new UsageError(`Say what the team should study, as in: /cowork ${format} the retry logic`)
  const next = await cowork(conversation, COWORK_FORMATS[format], subject, channel)
  return 'ending' in next ? {outcome: next} : {prompt: next}
}
