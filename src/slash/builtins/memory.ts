import {firstOf} from '../../engine/commands/choices.js'
import type {BuiltIn} from '../../engine/commands/types.js'

const handlers = () => import('../../features/memory/slash.js')

/** `/init` is `cc init`, and the skills come from their files. */
export const MEMORY_COMMANDS: BuiltIn[] = [
  {
    name: 'memory',
    description: 'Show the memory files, or keep notes on this project',
    usage: '[list | add <category> <text> | remove <number> | clear]',
    kind: 'local',
    category: 'Context',
    complete: firstOf(['list', 'add', 'remove', 'clear']),
    load: async () => (await handlers()).memory,
  },
  {
    name: 'profile',
    description: 'Show or set what the agent knows about you',
    usage: '[show | set <text> | clear | path]',
    kind: 'local',
    category: 'Context',
    complete: firstOf(['show', 'set', 'clear', 'path']),
    load: async () => (await handlers()).profile,
  },
  {
    name: 'task',
    description: "Show, set or clear this conversation's objective",
    usage: '[objective | clear]',
    kind: 'local-ui',
    category: 'Context',
    load: async () => (await handlers()).task,
  },
  {
    name: 'reindex',
    description: 'Rebuild the search index of the notes',
    kind: 'local',
    category: 'Context',
    load: async () => (await handlers()).reindex,
  },
  {
    name: 'stats',
    description: 'Count the memory files, notes and failed tool calls',
    kind: 'local',
    category: 'Context',
    load: async () => (await handlers()).stats,
  },
  {
    name: 'reload-skills',
    description: 'Read the skills and macros again',
    kind: 'local-ui',
    category: 'Tools',
    load: async () => (await handlers()).reloadSkills,
  },
]
