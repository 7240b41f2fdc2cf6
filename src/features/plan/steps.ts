import {CcError} from '../../core/errors.js'

export const MAX_PLAN_STEPS = 50
export const RISKS = ['high', 'medium', 'low', 'unrated'] as const

export interface Step {
  number: number
  text: string
  /** The model's own rating. */
  risk: (typeof RISKS)[number]
  /** The steps that must be done first. */
  after: number[]
  status: 'pending' | 'done' | 'failed'
  failure?: string
}

const STEP = /^(?:#+ *|\*\*)?(?:step +)?(\d{1,4})[.):]\**\s+(.*)$/i
const RISK = /\**\[(?:risk: *)?(low|medium|high)\]\**/i
const AFTER = /\((?:after|depends on):? *([\w, &-]*)\)/i

function stepOf(number: number, line: string, previous: Step | undefined): Step {
  const named = AFTER.exec(line)?.[1]
  return {
    number,
    text: line.replace(RISK, '').replace(AFTER, '').trim(),
    risk: RISKS.find((risk) => risk === RISK.exec(line)?.[1]?.toLowerCase()) ?? 'unrated',
    // A step that does not say is safest after the one before it.
    after: named === undefined ? (previous ? [previous.number] : []) : numbersIn(named),
    status: 'pending',
  }
}

function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d{1,4})(?: *- *(\d{1,4}))?/g)].flatMap(([, from, to = from]) =>
    Array.from({length: Number(to) - Number(from) + 1}, (_, index) => Number(from) + index),
  )
}

/** The numbered lists of a reply, outside code fences. */
function listsIn(reply: string): Step[][] {
  const lists: Step[][] = []
  for (const line of reply.replace(/^ *```[\s\S]*?^ *```/gm, '').split(/\r?\n/)) {
    const [, number, text = ''] = STEP.exec(line) ?? []
    if (number === undefined) continue
    const open = lists.at(-1)
    const previous = open?.at(-1)
    if (open && previous && Number(number) > previous.number) open.push(stepOf(Number(number), text, previous))
    else lists.push([stepOf(Number(number), text, undefined)])
  }
  return lists
}

export function isRated(steps: readonly Step[]): boolean {
  return steps.some(({risk}) => risk !== 'unrated')
}

/** The last list that rates its risks, else the last list. Empty if there is none. */
export function stepsIn(reply: string): Step[] {
  const lists = listsIn(reply)
  return lists.findLast(isRated) ?? lists.at(-1) ?? []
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

export function describeStep({number, text, risk, after, status, failure}: Step): string {
  const mark = {pending: ' ', done: 'x', failed: '!'}[status]
  const notes = [`risk: ${risk}`, ...(after.length > 0 ? [`after ${after.join(', ')}`] : [])]
  return `[${mark}] ${number}. ${text} (${notes.join('; ')})${failure ? `\n      failed: ${failure}` : ''}`
}
