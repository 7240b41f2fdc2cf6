import {errorCode, UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {shellQuote} from '../../core/text.js'
import {isWaitCommand} from '../../core/waiting.js'
import type {Conversation} from '../../engine/conversation.js'
import {type ProcessOptions, runProcess} from '../../platform/process.js'
import {fingerprintOf} from '../../platform/walk.js'
import type {RunResult} from '../jobs/index.js'
import {LineSearch} from './line-search.js'
import type {Round} from './loop.js'

/** How much of the end of a command's output is kept. The stop pattern sees all of it, this much at a time. */
const KEPT_OUTPUT_LENGTH = 64 * 1024

/** An error's words are not the answer, so they never match. */
export function promptRound({is_error, subtype, result, tool_calls}: RunResult, until: RegExp | undefined): Round {
  return {
    exitCode: is_error ? 1 : 0,
    output: result,
    matched: !is_error && until?.test(result) === true,
    breakdown: subtype === 'error_during_execution' ? result : undefined,
    hasWaited: tool_calls.some((call) => !call.is_error && isWaitCommand(String(call.input.command))),
  }
}

/** Tells whether the rounds from now on change any file. */
export function watchFiles(roots: readonly string[], ccHome: string): () => string {
  const since = Date.now()
  return () => fingerprintOf(roots, since, ccHome)
}

/** Runs the user's own command, with no shell and no gate. */
export async function commandRound(
  [program = '', ...args]: readonly string[],
  until: RegExp | undefined,
  options: ProcessOptions,
): Promise<Round> {
  let output = ''
  const search = until && new LineSearch(until, KEPT_OUTPUT_LENGTH)
  const onOutput: ProcessOptions['onOutput'] = (text, stream) => {
    options.onOutput?.(text, stream)
    search?.add(text, stream)
    output += text
    if (output.length >= 2 * KEPT_OUTPUT_LENGTH) output = output.slice(-KEPT_OUTPUT_LENGTH)
  }
  const {code} = await runProcess(program, args, {...options, maxBytes: 0, reapAfterMs: 0, onOutput}).catch(
    (error: unknown) => {
      if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'EACCES') throw error
      throw new UsageError(`"${program}" cannot be run. Check its name; for a shell line, write: -- sh -c '…'`)
    },
  )
  return {exitCode: code ?? 1, output: output.toWellFormed(), matched: search?.finish() === true}
}

/** Inside a conversation a command is treated like `!`: it passes the gate unless a person typed it at a terminal. */
export async function conversationCommandRound(
  words: readonly string[],
  until: RegExp | undefined,
  conversation: Conversation,
  channel: Channel,
): Promise<Round> {
  // A program that answers approvals is not a person who typed the command.
  const typedOn = conversation.options.interactive ? channel : {...channel, approver: undefined}
  const {output, denial} = await conversation.runTypedCommand(words.map(shellQuote).join(' '), typedOn)
  if (denial) throw new UsageError(`${output.text}\nRun it as "cc loop -- …" instead.`)
  channel.emit({type: 'notice', text: output.text.trimEnd()})
  return {exitCode: output.isError ? 1 : 0, output: output.text, matched: until?.test(output.text) === true}
}
