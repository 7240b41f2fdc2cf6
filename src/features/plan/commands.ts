import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'

const PLAN_VERBS = ['show', 'approve', 'reject', 'execute', 'risk', 'interactive']
const AUTO_STEERING = ['status', 'pause', 'cancel', 'list']

export default [
  defineSlashCommand({
    name: 'plan',
    aliases: ['p'],
    description: 'Study a task without changing anything, and propose a plan',
    usage: `[task|${PLAN_VERBS.join('|')}]`,
    kind: 'local-ui',
    category: 'Automation',
    complete: firstOf(PLAN_VERBS),
    runsAtOnce: (words) => /^(show|risk)$/i.test(words.join(' ')),
    run: async (call) => (await import('./plan-command.js')).plan(call),
  }),
  defineSlashCommand({
    name: 'do',
    description: 'Leave plan mode, and carry out the plan if there is one',
    usage: '[prompt]',
    kind: 'local-ui',
    category: 'Automation',
    run: async (call) => (await import('./plan-command.js')).proceed(call),
  }),
  defineSlashCommand({
    name: 'auto',
    description: 'Work until a goal is met, a limit is reached or progress stops',
    usage: '[goal|status|pause|resume|cancel|list]',
    kind: 'prompt',
    category: 'Automation',
    complete: firstOf([...AUTO_STEERING, 'resume']),
    runsAtOnce: (words) => AUTO_STEERING.includes(words.join(' ').toLowerCase() || 'status'),
    run: async (call) => (await import('./auto-command.js')).auto(call),
  }),
]
