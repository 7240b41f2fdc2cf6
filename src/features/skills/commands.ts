import {defineSlashCommand} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'reload-skills',
    description: 'Read the skills and macros again',
    kind: 'local-ui',
    category: 'Tools',
    run: async (call) => (await import('./reload.js')).reloadSkills(call),
  }),
]
