import {setTimeout as sleep} from 'node:timers/promises'
import {lastDirective} from '../../core/directives.js'
import {formatDuration, parseDuration} from '../../core/duration.js'
import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {failedOutcome} from '../../core/events.js'
import {plural} from '../../core/text.js'
import type {Budget} from '../../engine/agent/index.js'

/** Such as a bad key, which no later round would get past. */
const MAX_BREAKDOWNS = 3

const MAX_IDLE_ROUNDS = 5
/** With a shorter wait, nothing outside has had time to change. */
const REAL_WAIT_MS = 1000
/** A round's number, the time of day and a duration differ while nothing else does. */
const COUNTERS = /\b(round|iteration|attempt|check|try) #?\d+|\d\d?:\d\d(:[\d.]+)?|\b\d[\d.]{0,20} ?(ms|s|seconds)\b/gi

export const DYNAMIC_INSTRUCTION =
  'This prompt is repeated. End your reply with [[loop:next 30s]], giving the wait that suits what you saw, or with [[loop:stop]] once there is nothing left to wait for.'

export interface LoopRules {
  everyMs: number
  until?: RegExp
  untilExitZero?: boolean
  maxIterations?: number
  dynamic?: boolean
}

export interface Round {
  exitCode: number
  /** The answer, or the end of a command's output. */
  output: string
  /** Whether the stop pattern was seen. */
  matched: boolean
  /** Why the agent could not work at all, as opposed to failing at the work. */
  breakdown?: string
  /** The model paused inside the round, as a poll does. */
  hasWaited?: boolean
}

export interface LoopParts {
  rules: LoopRules
  /** The rounds that an earlier process ran. */
  doneBefore: number
  runRound(): Promise<Round>
  budget: Budget | undefined
  /** Tells whether files changed. Given for a prompt with no limit, which might otherwise be paid for without end. */
  fingerprint?(): string
  afterRound?(iterations: number): void
}

export type StopReason =
  | 'until'
  | 'exit_zero'
  | 'directive'
  | 'max_iterations'
  | 'max_budget_usd'
  | 'timeout'
  | 'interrupted'
  | 'no_progress'
  | 'error'

export interface LoopResult {
  type: 'loop'
  is_error: boolean
  stopped_by: StopReason
  /** Null for a loop without a stop condition. */
  condition_met: boolean | null
  iterations: number
  message: string
  last_exit_code: number | null
  last_output: string | null
}

type Stop = [StopReason, string]

function stopAfter(round: Round, {untilExitZero, dynamic}: LoopRules): Stop | undefined {
  if (round.matched) return ['until', 'the output matched']
  if (untilExitZero && round.exitCode === 0) return ['exit_zero', 'it succeeded']
  if (dynamic && lastDirective(round.output, 'loop')?.verb === 'stop') return ['directive', 'it asked to stop']
  return undefined
}

function waitAfter({output}: Round, {dynamic, everyMs}: LoopRules, channel: Channel): number {
  const directive = dynamic ? lastDirective(output, 'loop') : undefined
  try {
    return directive?.verb === 'next' ? parseDuration(directive.argument, '[[loop:next]]') : everyMs
  } catch (error) {
    channel.emit({type: 'warning', text: `${messageOf(error)} The usual wait applies.`})
    return everyMs
  }
}

async function countDown(ms: number, {emit, signal}: Channel): Promise<void> {
  const end = performance.now() + ms
  for (let left = ms; left > 0; left = end - performance.now()) {
    emit({type: 'progress', text: `Next round in ${formatDuration(Math.ceil(left / 1000) * 1000)}`})
    await sleep(Math.min(left, 1000), undefined, {signal})
  }
  emit({type: 'progress', text: ''})
}

/** Runs rounds one after another. Only the last is kept, so memory stays flat. */
class Loop {
  private iterations: number
  private last: Round | undefined
  private breakdowns = 0
  /** The rounds in a row that said the same and changed nothing. */
  private idle = {rounds: 0, state: ''}

  constructor(
    private readonly parts: LoopParts,
    private readonly channel: Channel,
  ) {
    this.iterations = parts.doneBefore
  }

  async run(): Promise<LoopResult> {
    const {signal} = this.channel
    try {
      return this.result(await this.repeat())
    } catch (error) {
      if (!signal.aborted) throw error
      const timedOut = failedOutcome(error, signal).ending === 'timeout'
      return this.result(timedOut ? ['timeout', 'the time limit was reached'] : ['interrupted', 'it was interrupted'])
    }
  }

  private async repeat(): Promise<Stop> {
    const {parts, channel} = this
    const {rules} = parts
    for (let limit = this.limitReached(); ; limit = this.limitReached()) {
      if (limit) return limit
      const waitMs = this.last ? waitAfter(this.last, rules, channel) : 0
      if (this.last) await countDown(waitMs, channel)
      const outOf = rules.maxIterations === undefined ? '' : ` of ${rules.maxIterations}`
      channel.emit({type: 'notice', text: `Round ${this.iterations + 1}${outOf}`})
      this.last = await parts.runRound()
      if (!channel.signal.aborted) this.iterations++
      parts.afterRound?.(this.iterations)
      channel.signal.throwIfAborted()
      this.breakdowns = this.last.breakdown === undefined ? 0 : this.breakdowns + 1
      const stop = stopAfter(this.last, rules)
      if (stop) return stop
      this.noteIdle(this.last, waitMs)
    }
  }

  private noteIdle({output, hasWaited}: Round, waitMs: number): void {
    const {fingerprint} = this.parts
    const said = output.replace(COUNTERS, '').trim()
    const state = fingerprint && waitMs < REAL_WAIT_MS && !hasWaited ? `${fingerprint()} ${said}` : ''
    this.idle = {rounds: state !== '' && state === this.idle.state ? this.idle.rounds + 1 : 1, state}
  }

  private limitReached(): Stop | undefined {
    const {maxIterations = Number.POSITIVE_INFINITY} = this.parts.rules
    if (this.iterations >= maxIterations) return ['max_iterations', 'that is --max-iterations']
    if (this.parts.budget?.isSpent) return ['max_budget_usd', 'the budget is spent']
    if (this.idle.rounds >= MAX_IDLE_ROUNDS)
      return [
        'no_progress',
        `the last ${MAX_IDLE_ROUNDS} said the same and changed nothing. To wait for something, give --every a second or more, or set --max-iterations`,
      ]
    if (this.breakdowns < MAX_BREAKDOWNS) return undefined
    return ['error', `${MAX_BREAKDOWNS} rounds in a row ended in an error: ${this.last?.breakdown}`]
  }

  private result([reason, why]: Stop): LoopResult {
    const {until, untilExitZero, dynamic} = this.parts.rules
    const checked = until !== undefined || untilExitZero === true
    const isMet = reason === 'until' || reason === 'exit_zero' || (reason === 'directive' && !checked)
    const conditionMet = checked || dynamic ? isMet : null
    const lastExitCode = this.last?.exitCode ?? null
    const lastFailed = conditionMet === null && reason === 'max_iterations' && Boolean(lastExitCode)
    return {
      type: 'loop',
      is_error: !(conditionMet ?? reason === 'max_iterations') || lastFailed,
      stopped_by: reason,
      condition_met: conditionMet,
      iterations: this.iterations,
      message: [
        `Stopped after ${plural(this.iterations, 'round')}: ${why.replace(/\.$/, '')}.`,
        ...(conditionMet === false ? ['The stop condition was not met.'] : []),
        ...(lastFailed ? [`The last round failed with status ${lastExitCode}.`] : []),
      ].join(' '),
      last_exit_code: lastExitCode,
      last_output: this.last?.output ?? null,
    }
  }
}

export function runLoop(parts: LoopParts, channel: Channel): Promise<LoopResult> {
  return new Loop(parts, channel).run()
}
