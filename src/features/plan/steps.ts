import {CcError} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import type {NamedCommand} from './named-commands.js'

export const MAX_PLAN_STEPS = 50
export const RISKS = ['high', 'medium', 'low', 'unrated'] as const

export interface Step {
  number: number
  text: string
  /** The model's own rating, or the gate's if that is higher. */
  risk: (typeof RISKS)[number]
  /** The command that raised the rating. */
  raisedBy?: string
  /** What its text and the lines under it name. */
  commands?: NamedCommand[]
  /** The steps that must be done first. */
  after: number[]
  status: 'pending' | 'done' | 'failed'
  failure?: string
}

/** Each step after those that it depends on. A plan that has no such order is refused. */
export function inDependencyOrder(steps: readonly Step[]): Step[] {
  const advice = 'Ask the model to correct the plan.'
  if (steps.length > MAX_PLAN_STEPS) throw new CcError(`A plan may have ${MAX_PLAN_STEPS} steps. ${advice}`)
  for (const {number, after} of steps) {
    const missing = after.find((wanted) => !steps.some((step) => step.number === wanted))
    if (missing !== undefined)
      throw new CcError(`Step ${number} waits for step ${missing}, and there is none. ${advice}`)
  }
  const ordered = new Map<number, Step>()
  for (let left = [...steps]; left.length > 0; left = left.filter(({number}) => !ordered.has(number))) {
    const ready = left.find(({after}) => after.every((number) => ordered.has(number)))
    if (!ready) throw new CcError(`Steps ${left.map(({number}) => number).join(', ')} wait in a circle. ${advice}`)
    ordered.set(ready.number, ready)
  }
  return [...ordered.values()]
}

export function describeStep({number, text, risk, raisedBy, after, status, failure}: Step): string {
  const mark = {pending: ' ', done: 'x', failed: '!'}[status]
  const notes = [`risk: ${risk}`, ...(after.length > 0 ? [`after ${after.join(', ')}`] : [])]
  const cause = raisedBy ? `\n      rated by the permission gate: ${oneLine(raisedBy)}` : ''
  return `[${mark}] ${number}. ${text} (${notes.join('; ')})${cause}${failure ? `\n      failed: ${failure}` : ''}`
}
