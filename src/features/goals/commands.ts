import {defineArgs, defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'
import {GOAL_STATUSES} from './goals.js'

const handlers = () => import('./handlers.js')

const goalArgument = defineArgs({id: {description: 'The goal (default: the newest active one)'}})
const listFlags = defineFlags({all: {type: 'boolean', description: 'Include closed goals'}, ...jsonFlag})
const keyResultFlag = defineFlags({
  kr: {type: 'string', multiple: true, helpValue: 'TEXT', description: 'Add a key result'},
})
const numbers = {type: 'integer', multiple: true, min: 1, helpValue: 'N'} as const

const set = defineCommand({
  name: 'goal set',
  description: 'Set a goal that lasts across sessions',
  examples: ['cc goal set "ship the v2 API" --kr "tests pass" --kr "docs are migrated"'],
  strict: false,
  args: {objective: {description: 'What to reach', required: true}},
  flags: {...keyResultFlag, ...jsonFlag},
  run: async (call) => (await handlers()).setGoal(call),
})

const list = defineCommand({
  name: 'goal list',
  description: "List this project's open goals, newest first",
  examples: ['cc goal list', 'cc goal list --all --json'],
  flags: listFlags,
  run: async (call) => (await handlers()).listGoals(call),
})

export default [
  defineCommand({
    name: 'goal',
    description: 'Set and track goals that last across sessions',
    examples: ['cc goal', 'cc goal set "ship v2" --kr "tests pass"', 'cc agent -p "go on" --goal'],
    slash: {category: 'Automation', usage: '[TEXT | use [ID] | clear | assess | show | update | close]'},
    strict: false,
    flags: listFlags,
    async runRaw(call) {
      const [word = '-'] = call.words
      if (word.startsWith('-')) return list.run(call)
      const steer = (await handlers()).steeringOf(call)
      return steer ? steer() : set.run(call)
    },
  }),
  set,
  list,
  defineCommand({
    name: 'goal show',
    description: 'Show a goal with its key results and notes',
    examples: ['cc goal show', 'cc goal show goal-2 --json'],
    args: goalArgument,
    flags: jsonFlag,
    run: async (call) => (await handlers()).showGoal(call),
  }),
  defineCommand({
    name: 'goal update',
    description: 'Record progress on a goal, or change what it says',
    examples: ['cc goal update goal-1 --done 1 --note "tests are in"', 'cc goal update --status paused'],
    args: goalArgument,
    flags: {
      ...keyResultFlag,
      done: {...numbers, description: 'Mark this key result as met'},
      undone: {...numbers, description: 'Mark this key result as not met'},
      progress: {type: 'integer', min: 0, max: 100, description: 'Per cent (default: the share of key results met)'},
      note: {type: 'string', helpValue: 'TEXT', description: 'Add a note, which later runs are shown'},
      objective: {type: 'string', helpValue: 'TEXT', description: 'Reword the goal'},
      status: {type: 'string', options: GOAL_STATUSES, description: 'Pause, close or reopen it'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).updateGoal(call),
  }),
  defineCommand({
    name: 'goal close',
    description: 'Close a goal; it stays on record',
    examples: ['cc goal close goal-1', 'cc goal close goal-2 --abandon'],
    args: goalArgument,
    flags: {abandon: {type: 'boolean', description: 'Close it as not reached'}, ...jsonFlag},
    run: async (call) => (await handlers()).closeGoal(call),
  }),
]
