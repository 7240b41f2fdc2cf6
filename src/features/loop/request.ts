import {afterArguments, splitArguments} from '../../config/placeholders.js'
import {isDuration, parseDuration} from '../../core/duration.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {isFlag, leadingFlags, type RawCall} from '../../engine/commands/index.js'
import {promptOf, refuseInConversation} from '../jobs/index.js'
import {DEFAULT_EVERY, type LoopFlags, loopFlags, SLASH_FLAGS} from './flags.js'
import type {LoopRules} from './loop.js'

export interface LoopRequest {
  prompt?: string
  command?: string[]
  flags: LoopFlags
}

/**
 * Parts a `/loop` line into words for the parser and a prompt as it was typed, quotes and line breaks included.
 * The flags after a slash command are that command's. Other prompts may be followed by the loop's own.
 */
function splitLoopLine(args: string): {words: string[]; prompt?: string} {
  const typed = splitArguments(args)
  // "/loop 5m check the build", as Claude Code has it.
  const every = isDuration(typed[0] ?? '') ? ['--every'] : []
  const words = [...every, ...typed]
  const start = leadingFlags(words, loopFlags)
  const rest = words.slice(start)
  const isProse = !rest.some((word) => word === '--' || isFlag(word))
  if (rest.length < 2 || !(isProse || rest[0]?.startsWith('/'))) return {words}
  return {words: words.slice(0, start), prompt: afterArguments(args, start - every.length)}
}

export function requestOf(call: RawCall<LoopFlags>): LoopRequest {
  const {words, prompt} = call.typed === undefined ? {words: call.words} : splitLoopLine(call.typed)
  const split = words.indexOf('--')
  const [own, command] = split < 0 ? [words] : [words.slice(0, split), words.slice(split + 1)]
  const {flags, positionals} = call.parse(own)
  if (!call.conversation) return {prompt: promptOf(positionals), command, flags}
  refuseInConversation(flags, SLASH_FLAGS)
  return {prompt: prompt ?? (positionals.join(' ') || undefined), command, flags}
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
