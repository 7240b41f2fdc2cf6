import {DAY_MS} from '../../core/duration.js'
import type {Checkpoint} from './journal.js'

export interface Retention {
  /** How many of the newest stay. */
  keep: number
  days: number
  keepsManual: boolean
}

export const DEFAULT_RETENTION: Retention = {keep: 1000, days: 30, keepsManual: true}

function select(
  checkpoints: readonly Checkpoint[],
  {keep, days, keepsManual}: Retention,
  ageOf: (checkpoint: Checkpoint) => number,
): Checkpoint[] {
  const counted = checkpoints.filter(({kind}) => kind !== 'manual' || !keepsManual)
  return counted.filter((checkpoint, index) => index < counted.length - keep || ageOf(checkpoint) > days * DAY_MS)
}

/** The checkpoints that are too old by the calendar, or beyond the number to keep. */
export function expired(checkpoints: readonly Checkpoint[], retention: Retention, now: number): Checkpoint[] {
  return select(checkpoints, retention, ({time}) => now - Date.parse(time))
}

/**
 * Like `expired`, for when nobody chose the limits. A leap of the clock cannot be told from a long absence, so a step
 * backwards or one of over a week adds no age. The last day's checkpoints always stay.
 */
export function expiredInUse(checkpoints: readonly Checkpoint[], retention: Retention, now: number): Checkpoint[] {
  const ages = new Map<Checkpoint, number>()
  let [age, later] = [0, now]
  for (const checkpoint of checkpoints.toReversed()) {
    const time = Date.parse(checkpoint.time)
    if (later > time && later - time <= 7 * DAY_MS) age += later - time
    ages.set(checkpoint, age)
    later = time
  }
  const ageOf = (checkpoint: Checkpoint): number => ages.get(checkpoint) ?? 0
  return select(checkpoints, retention, ageOf).filter((checkpoint) => ageOf(checkpoint) > DAY_MS)
}
