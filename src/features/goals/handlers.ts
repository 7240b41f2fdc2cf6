import {UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {Call, CommandContext} from '../../engine/commands/index.js'
import {BOUND_GOAL, describeGoal, type Goal, Goals} from './goals.js'

type GoalCall<Flags = object> = Call<Flags & {json?: boolean}, {id?: string}>

interface UpdateFlags {
  kr?: string[]
  done?: number[]
  undone?: number[]
  progress?: number
  note?: string
  objective?: string
  status?: Goal['status']
}

const goalsOf = (call: CommandContext): Goals => new Goals(call.openProject())
const show = (call: CommandContext, goal: Goal, json?: boolean): void =>
  call.report(json, goal, () => describeGoal(goal))

export function listGoals(call: GoalCall<{all?: boolean}>): void {
  const goals = goalsOf(call)
    .list()
    .filter(({status}) => call.flags.all || status === 'active' || status === 'paused')
    .reverse()
  const bound = call.conversation?.session.state.get(BOUND_GOAL)
  const rows = goals.map(({id, status, progress, objective}) => [
    id,
    id === bound ? `${status}, in use` : status,
    `${progress}%`,
    oneLine(objective, 60),
  ])
  call.report(call.flags.json, goals, () => formatTable(rows, [2]) || 'No open goal. Set one with: cc goal set "…"')
}

export async function setGoal(call: Call<{kr?: string[]; json?: boolean}>): Promise<void> {
  const {positionals, flags, conversation} = call
  const goal = await goalsOf(call).create(positionals.join(' '), flags.kr ?? [])
  conversation?.session.state.set(BOUND_GOAL, goal.id)
  show(call, goal, flags.json)
  if (conversation && !flags.json) call.log('The model sees it from your next prompt on.')
}

export function showGoal(call: GoalCall): void {
  show(call, goalsOf(call).find(call.args.id), call.flags.json)
}

export async function updateGoal(call: GoalCall<UpdateFlags>): Promise<void> {
  const {json, kr, note, ...rest} = call.flags
  if (Object.keys(call.flags).every((name) => name === 'json'))
    throw new UsageError('Say what to change: --done, --undone, --kr, --progress, --note, --objective or --status.')
  const change = {...rest, addKeyResults: kr, note: note === undefined ? undefined : {by: 'user' as const, text: note}}
  show(call, await goalsOf(call).update(call.args.id, change), json)
}

export async function closeGoal(call: GoalCall<{abandon?: boolean}>): Promise<void> {
  const change = call.flags.abandon ? ({status: 'abandoned'} as const) : ({status: 'done', progress: 100} as const)
  show(call, await goalsOf(call).update(call.args.id, change), call.flags.json)
}

/** What `/goal use [ID]`, `/goal clear` or `/goal assess` does. Undefined for other words, which are a new goal. */
export function steeringOf(call: CommandContext): (() => void | Promise<void>) | undefined {
  const {words, conversation, channel} = call
  const [word = '', id] = words
  if (!conversation) throw new UsageError(`"${word}" is not a goal command. Use set, list, show, update or close.`)
  const {state} = conversation.session
  const verb = word.toLowerCase()
  if (words.length > (verb === 'use' ? 2 : 1)) return undefined
  switch (verb) {
    case 'use':
      return () => {
        const goal = goalsOf(call).findActive(id)
        state.set(BOUND_GOAL, goal.id)
        show(call, goal)
      }
    case 'clear':
      return () => {
        state.set(BOUND_GOAL, null)
        call.log('This conversation works toward no goal now.')
      }
    case 'assess':
      return async () => show(call, await (await import('./assessment.js')).assessGoal(conversation, channel))
    default:
      return undefined
  }
}
