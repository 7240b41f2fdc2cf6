import {UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {announcementOf} from './announcement.js'
import type {HeadlessOptions} from './options.js'
import {Output} from './output.js'
import {readStdin} from './stdin.js'
import {Stopper} from './stopper.js'
import {warn} from './trace.js'
import {Unattended} from './unattended.js'

async function answerOnce(
  options: HeadlessOptions,
  work: Unattended,
  output: Output,
  stopper: Stopper,
): Promise<number> {
  const {prompt: typed = '', images, stdin} = options
  const {signal} = stopper
  const piped = await readStdin(stdin === 'wait' || typed.trim() === '', stopper, warn)
  if (typed.trim() === '' && piped.trim() === '')
    throw new UsageError(
      'There is no prompt. Give one as an argument, as in: cc agent -p "fix the failing test", or pipe it in.',
    )
  const conversation = await work.open(signal)
  output.sessionId = conversation.session.id
  if (output.format === 'stream-json') output.line(await announcementOf(conversation, signal))
  const channel: Channel = {signal, approver: undefined, emit: (event) => output.event(event)}
  const result = await work.answer({typed, piped, images}, channel, {reportChanges: output.format !== 'text'})
  output.sessionId = result.session_id
  return output.result(await work.finish(result), {quiet: stopper.pipeClosed})
}

/** `cc agent -p`: one prompt, or a conversation on stdin. Resolves with the exit code. */
export async function runHeadless(options: HeadlessOptions): Promise<number> {
  const output = new Output(options.output)
  const stopper = new Stopper(options.timeoutMs)
  const work = new Unattended(options, warn)
  try {
    if (options.stdin !== 'messages') return stopper.exitCode(await answerOnce(options, work, output, stopper))
    const {Dialogue} = await import('./dialogue.js')
    return stopper.exitCode(await new Dialogue(options, work, output, stopper).run())
  } catch (error) {
    await work.abandon(error, stopper.signal)
    return stopper.exitCode(output.failure(error, stopper.signal))
  }
}
