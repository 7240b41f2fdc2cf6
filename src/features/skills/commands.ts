import {defineSlashCommand} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'skills',
    description: 'List the skills, and where each comes from',
    category: 'Tools',
    runsAtOnce: () => true,
    run: async (call) => (await import('./list.js')).listSkills(call),
  }),
  defineSlashCommand({
    name: 'reload-skills',
    description: 'Read the skills and macros again',
    kind: 'local-ui',
    category: 'Tools',
    run: async (call) => (await import('./reload.js')).reloadSkills(call),
  }),
]
