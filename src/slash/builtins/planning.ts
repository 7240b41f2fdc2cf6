import {firstOf} from '../../engine/commands/choices.js'
import type {BuiltIn} from '../../engine/commands/types.js'

const PLAN_VERBS = ['show', 'approve', 'reject', 'execute', 'risk', 'interactive']
const AUTO_STEERING = ['status', 'pause', 'cancel', 'list']
const COWORK_FORMATS = ['debate', 'compare', 'graph', 'decision']

export const PLANNING_COMMANDS: BuiltIn[] = [
  {
    name: 'plan',
    aliases: ['p'],
    description: 'Study a task without changing anything, and propose a plan',
    usage: `[task|${PLAN_VERBS.join('|')}]`,
    kind: 'local-ui',
    category: 'Automation',
    complete: firstOf(PLAN_VERBS),
    runsAtOnce: (words) => /^(show|risk)$/i.test(words.join(' ')),
    load: async () => (await import('../../features/plan/plan-command.js')).plan,
  },
  {
    name: 'do',
    description: 'Leave plan mode, and carry out the plan if there is one',
    usage: '[prompt]',
    kind: 'local-ui',
    category: 'Automation',
    load: async () => (await import('../../features/plan/plan-command.js')).proceed,
  },
  {
    name: 'auto',
    description: 'Work until a goal is met, a limit is reached or progress stops',
    usage: '[goal|status|pause|resume|cancel|list]',
    kind: 'prompt',
    category: 'Automation',
    complete: firstOf([...AUTO_STEERING, 'resume']),
    runsAtOnce: (words) => AUTO_STEERING.includes(words.join(' ').toLowerCase() || 'status'),
    load: async () => (await import('../../features/plan/auto-command.js')).auto,
  },
  {
    name: 'cowork',
    description: 'Have three sub-agents study a subject side by side, and merge their reports',
    usage: `<${COWORK_FORMATS.join('|')}> <subject>`,
    argumentPrompt: `Name a format (${COWORK_FORMATS.join(', ')}) and a subject, as in: /cowork debate should we drop the cache?`,
    kind: 'prompt',
    category: 'Automation',
    complete: firstOf(COWORK_FORMATS),
    load: async () => (await import('../../features/teams/cowork-command.js')).runTeam,
  },
]
