// Which reply of a conversation proposes its plan.
import type {Entry} from '../../core/entries.js'
import {type Message, textOf, toolCallsOf} from '../../core/messages.js'
import {factStands} from '../../engine/sessions/index.js'
import {type Candidate, FORMS, isRated, planIn, topicOf} from './lists.js'

export interface Proposal extends Candidate {
  /** The entry of the reply. */
  from: string
}

export interface Proposals {
  latest?: Proposal
  /** A later list was less plainly a plan, and did not replace it. */
  hasPassedOver: boolean
  /** The model has replied in plan mode. */
  wasStudied: boolean
}

/** The model is told the fact `planning` for as long as it is in plan mode, so the log knows the mode of each reply. */
function isPlanningAfter(messages: readonly Message[], before: boolean): boolean {
  return messages.reduce((stands, message) => factStands('planning', message) ?? stands, before)
}

/**
 * The proposals from the entry at `start` on. A later one replaces an earlier one, so that a plan is refined by talking,
 * but only if it is as plainly a plan.
 */
export function proposalsIn(entries: readonly Entry[], start: number): Proposals {
  const found: Proposals = {hasPassedOver: false, wasStudied: false}
  let [isPlanning, asked] = [false, '']
  for (const [index, entry] of entries.entries()) {
    if (entry.type === 'compaction') isPlanning = isPlanningAfter(entry.messages, false)
    if (entry.type !== 'message') continue
    isPlanning = isPlanningAfter([entry.message], isPlanning)
    asked = entry.prompt ?? asked
    if (index < start || entry.message.role !== 'assistant') continue
    found.wasStudied ||= isPlanning
    const candidate = planIn(textOf(entry.message.content))
    if (!candidate) continue
    const isFormal = candidate.form === FORMS.formal
    // Elsewhere a list is a review's findings, or what the model is about to look at.
    const isExpected = isPlanning && toolCallsOf(entry.message).length === 0
    if (!isExpected && !(isFormal && isRated(candidate.steps))) continue
    const {latest} = found
    if (latest && !isFormal && topicOf(asked) === 'other') continue
    found.hasPassedOver = latest !== undefined && candidate.form < latest.form
    if (!found.hasPassedOver) found.latest = {...candidate, from: entry.id}
  }
  return found
}
