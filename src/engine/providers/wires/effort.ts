import {EFFORTS, type ModelRequest, type Thinking} from '../../../core/provider.js'
import type {Effort} from '../models.js'

export const THREE_EFFORTS = ['low', 'medium', 'high'] as const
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

/** The thinking options that can reach a model. */
export interface Offer {
  efforts: readonly Effort[]
  takesBudget?: boolean
  cannotThink?: boolean
}

/** A sentence for each option that will not reach the model as it was asked for. */
export function unsentOptions({model, thinking}: ModelRequest, offer: Offer | undefined): string[] {
  if (!offer) return []
  const {effort, budgetTokens, level = 'off'} = thinking
  const sent = effortAmong({effort}, offer.efforts)
  return [
    effort && !sent && `${model} takes no effort level here, so effort ${effort} has no effect.`,
    sent && sent !== effort && `${model} does not take effort ${effort} here, so it is asked for ${sent}.`,
    budgetTokens && !offer.takesBudget && `${model} takes no thinking budget here, and decides the amount itself.`,
    level !== 'off' && offer.cannotThink && `${model} cannot think, so the thinking level has no effect.`,
  ].filter((text) => typeof text === 'string')
}
