import {EFFORTS, type Thinking} from '../../../core/provider.js'
import type {Effort} from '../models.js'

const LEVEL_EFFORTS = {off: 'low', on: 'high', hard: 'xhigh', ultra: 'max'} as const

/** The effort that was asked for, or the nearest below it that the model offers. */
export function effortAmong<Offered extends Effort>(
  thinking: Thinking,
  offered: readonly Offered[],
): Offered | undefined {
  const wanted = thinking.effort ?? (thinking.level && LEVEL_EFFORTS[thinking.level])
  if (!wanted) return undefined
  return offered.findLast((effort) => EFFORTS.indexOf(effort) <= EFFORTS.indexOf(wanted)) ?? offered[0]
}

/** Undefined when that is left to the model. */
export function wantsThinking({level, budgetTokens}: Thinking): boolean | undefined {
  if (level) return level !== 'off'
  return budgetTokens ? true : undefined
}
