import {formatDuration} from '../../core/duration.js'
import {type Content, reminderBlock} from '../../core/messages.js'
import type {TimeLimit} from '../../core/run-options.js'
import {formatUsd} from '../../core/usage.js'
import type {Budget, TurnLimit} from './budget.js'

const LOW_SHARE = 0.2
/** A limit is also low when it would pay for no more steps than this, at the pace of the last one. */
const LOW_STEPS = 3
const MAX_LOW_TURNS = 10
const WRAP_UP = 'Finish what matters most, leave the files working, and say plainly what is not done.'

/** Tells the model, once for each limit, that the run is about to be stopped. */
export class LowLimits {
  private readonly told = new Set<string>()
  private last: {usd: number; ms: number} | undefined

  constructor(
    private readonly turns: TurnLimit,
    private readonly budget: Budget,
    private readonly time: TimeLimit | undefined,
  ) {}

  /** Asked before each request, once its turn has been taken. */
  warnings(): Content[] {
    const turns = this.turns.remaining
    const money = this.budget.remaining
    const now = {usd: money.left, ms: (this.time?.endsAt ?? Number.POSITIVE_INFINITY) - Date.now()}
    const before = this.last ?? now
    const isLow = (left: number, max: number, earlier: number): boolean =>
      Number.isFinite(left) && left > 0 && left <= Math.max(max * LOW_SHARE, (earlier - left) * LOW_STEPS)
    const fewTurns = Math.min(MAX_LOW_TURNS, Math.max(LOW_STEPS, turns.max * LOW_SHARE))
    const due = {
      turns:
        this.last &&
        turns.left > 0 &&
        turns.left < fewTurns &&
        `Only ${turns.left + 1} turns are left, this reply included. ${WRAP_UP}`,
      lastTurn: turns.left === 0 && 'This is your last turn. Give your final answer now, and say what is not done.',
      money: isLow(now.usd, money.max, before.usd) && `Only ${formatUsd(now.usd)} of the budget is left. ${WRAP_UP}`,
      time:
        isLow(now.ms, this.time?.ms ?? 0, before.ms) &&
        `Only ${formatDuration(now.ms)} of the time limit is left. ${WRAP_UP}`,
    }
    this.last = now
    return Object.entries(due).flatMap(([limit, text]) => {
      if (!text || this.told.has(limit)) return []
      this.told.add(limit)
      return reminderBlock('limit', text)
    })
  }
}
