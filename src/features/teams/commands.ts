import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'

const COWORK_FORMATS = ['debate', 'compare', 'graph', 'decision']

export default [
  defineSlashCommand({
    name: 'cowork',
    description: 'Have three sub-agents study a subject side by side, and merge their reports',
    usage: `<${COWORK_FORMATS.join('|')}> <subject>`,
    argumentPrompt: `Name a format (${COWORK_FORMATS.join(', ')}) and a subject, as in: /cowork debate should we drop the cache?`,
    kind: 'prompt',
    category: 'Automation',
    complete: firstOf(COWORK_FORMATS),
    run: async (call) => (await import('./cowork-command.js')).runTeam(call),
  }),
]
