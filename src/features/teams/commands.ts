import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'
import {FORMAT_NAMES} from './formats.js'

export default [
  defineSlashCommand({
    name: 'cowork',
    description: 'Have three sub-agents study a subject side by side, and merge their reports',
    usage: `<${FORMAT_NAMES.join('|')}> <subject>`,
    argumentPrompt: `Name a format (${FORMAT_NAMES.join(', ')}) and a subject, as in: /cowork debate should we drop the cache?`,
    kind: 'prompt',
    category: 'Automation',
    complete: firstOf(FORMAT_NAMES),
    run: async (call) => (await import('./cowork-command.js')).runTeam(call),
  }),
]
