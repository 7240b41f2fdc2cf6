// What `cc loop` and `cc batch` share: many unattended runs under one budget, from a shell or from a conversation.

import type {Interfaces} from '@oclif/core'
import {UsageError} from '../core/errors.js'
import type {Channel} from '../core/events.js'
import type {Conversation} from '../engine/conversation.js'
import {shareBetweenRuns} from '../engine/open.js'
import {type SeparateRun, warningOnce} from '../features/jobs/separate-run.js'
import {ProgressLine} from '../frontends/headless/progress-line.js'
import {Stopper} from '../frontends/headless/stopper.js'
import type {TraceLevel} from '../frontends/headless/trace.js'
import {conditionsOf, type JobFlags, jobFlags, timeoutOf, withRollback} from './job-flags.js'
import {type RunFlags, runFlags, runOptionsOf, UNATTENDED_MAX_TURNS} from './run-flags.js'
import {setupOf} from './setup.js'

export const seriesFlags = {...runFlags, ...jobFlags}
/** Those that `/loop` and `/batch` both take. The conversation settles the others. */
export const CONVERSATION_FLAGS = ['verify', 'verify-attempts', 'json-schema', 'fail-on-denial', 'json']
export type SeriesFlags = RunFlags & JobFlags
export type Series = SeparateRun & {shared: Awaited<ReturnType<typeof shareBetweenRuns>>}

/** Whatever every run would refuse is refused here, once. A loop's --resume names no session. */
export async function seriesOf(flags: SeriesFlags, config: Interfaces.Config): Promise<Series> {
  const setup = setupOf(config)
  const run = withRollback(runOptionsOf({...flags, resume: undefined}, config), flags)
  const conditions = await conditionsOf(flags)
  return {setup, run, conditions, shared: await shareBetweenRuns(setup, run)}
}

/** Runs that a conversation starts have its model, mode and budget. */
export async function seriesIn(
  conversation: Conversation,
  flags: SeriesFlags,
  config: Interfaces.Config,
): Promise<Series> {
  const {project, options, models, mode, budget} = conversation
  const run = {
    ...options,
    ...project.options,
    ...models.options,
    ...{resume: undefined, continue: undefined, forkSession: undefined, record: undefined},
    thinking: models.thinking,
    permissionMode: mode,
    interactive: false,
    maxTurns: options.maxTurns ?? UNATTENDED_MAX_TURNS,
  }
  const conditions = await conditionsOf(flags)
  const shared = {budget, models}
  return {setup: setupOf(config), run: withRollback(run, flags), conditions, shared}
}

export function refuseInConversation(flags: object, allowed: readonly string[]): void {
  const misplaced = Object.keys(flags).find((name) => !allowed.includes(name))
  if (misplaced) throw new UsageError(`--${misplaced} cannot be changed from inside a conversation. Leave it out.`)
}

/** The terminal's side of a series: signals, the time limit, and progress on stderr. */
export function shellSide(
  flags: JobFlags,
  level: TraceLevel,
): {stopper: Stopper; line: ProgressLine; channel: Channel} {
  const stopper = new Stopper(timeoutOf(flags))
  const line = new ProgressLine(level)
  const channel = warningOnce({signal: stopper.signal, approver: undefined, emit: (event) => line.event(event)})
  return {stopper, line, channel}
}
