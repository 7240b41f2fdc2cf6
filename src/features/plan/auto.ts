import {createHash} from 'node:crypto'
import {lastDirective} from '../../core/directives.js'
import type {Channel, Outcome} from '../../core/events.js'
import {plural} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'

const MAX_AUTO_ROUNDS = 20
const MAX_IDLE_ROUNDS = 3
const AUTO = 'auto'
const INSTRUCTION =
  'Work toward this goal on your own, over several rounds if need be. Once you have checked that it is met, end your reply ' +
  'with [[auto:done]]. If only the user can unblock it, end with [[auto:blocked and the reason]].'

export interface AutoRun {
  goal: string
  status: 'running' | 'paused' | 'done' | 'stopped' | 'cancelled'
  rounds: number
  reason?: string
}

/** The runs of this conversation, oldest first. */
export function autoRuns({session}: Conversation): AutoRun[] {
  return session.state.get<AutoRun[]>(AUTO) ?? []
}

export function addAutoRun(conversation: Conversation, goal: string): void {
  const earlier = autoRuns(conversation).map((run) => (run.status === 'running' ? {...run, status: 'paused'} : run))
  conversation.session.state.set(AUTO, [...earlier, {goal, status: 'running', rounds: 0}])
}

export function changeAutoRun(conversation: Conversation, change: Partial<AutoRun>): AutoRun {
  const runs = autoRuns(conversation)
  const changed = {...(runs.at(-1) as AutoRun), reason: undefined, ...change}
  conversation.session.state.set(AUTO, runs.with(-1, changed))
  return changed
}

export function describeAutoRun({goal, status, rounds, reason}: AutoRun): string {
  return `${status}, ${plural(rounds, 'round')}: ${goal}${reason ? `\n  ${reason}` : ''}`
}

/** Progress is a call that succeeded and was not made before with the same result. */
class ProgressWatch {
  private readonly seen = new Set<string>()
  idleRounds = 0

  constructor(private readonly outer: Channel) {}

  nextRound(): Channel {
    this.idleRounds++
    return {
      ...this.outer,
      emit: (event) => {
        if (event.type === 'tool_end' && !event.output.isError) this.note([event.call.input, event.output.text])
        this.outer.emit(event)
      },
    }
  }

  private note(call: unknown): void {
    const digest = createHash('sha1').update(JSON.stringify(call)).digest('base64')
    if (!this.seen.has(digest)) this.idleRounds = 0
    this.seen.add(digest)
  }
}

/** Prompts the agent toward the last run's goal until it is met, a limit is reached, or progress stops. */
export async function workAutonomously(conversation: Conversation, channel: Channel): Promise<Outcome> {
  const watch = new ProgressWatch(channel)
  let run = changeAutoRun(conversation, {status: 'running'})
  const stop = (outcome: Outcome, status: AutoRun['status'], failure: string): Outcome => {
    changeAutoRun(conversation, {status, reason: failure})
    return {...outcome, ending: outcome.ending === 'success' ? 'error' : outcome.ending, failure}
  }
  for (let round = 1; ; round++) {
    channel.emit({type: 'notice', text: `Auto: round ${run.rounds + 1}`})
    const text = run.rounds === 0 ? run.goal : `Go on toward the goal: ${run.goal}`
    const references = run.rounds === 0 ? run.goal : undefined
    const outcome = await conversation.prompt({text, references, reminders: [INSTRUCTION]}, watch.nextRound())
    // The user may have paused or cancelled it meanwhile.
    run = changeAutoRun(conversation, {rounds: run.rounds + 1})
    const said = lastDirective(outcome.text, 'auto')
    const goOn = '"/auto resume" goes on.'
    if (outcome.ending === 'success' && said?.verb === 'done') {
      changeAutoRun(conversation, {status: 'done'})
      return outcome
    }
    if (run.status === 'cancelled') return {...outcome, ending: 'interrupted', failure: 'Cancelled.'}
    if (run.status === 'paused' || outcome.ending === 'interrupted')
      return stop({...outcome, ending: 'interrupted'}, 'paused', `Paused. ${goOn}`)
    if (outcome.failure !== undefined) return stop(outcome, 'stopped', outcome.failure)
    if (said?.verb === 'blocked') return stop(outcome, 'stopped', `The agent is blocked: ${said.argument}\n${goOn}`)
    if (watch.idleRounds >= MAX_IDLE_ROUNDS)
      return stop(
        outcome,
        'stopped',
        `Stopped after ${MAX_IDLE_ROUNDS} rounds without progress. Give it a hint; ${goOn}`,
      )
    if (round >= MAX_AUTO_ROUNDS)
      return stop(
        {...outcome, ending: 'max_turns'},
        'stopped',
        `The goal is not met after ${plural(round, 'round')}. ${goOn}`,
      )
  }
}
