import {defineCommand, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./handlers.js')

const list = defineCommand({
  name: 'worktree list',
  description: 'List the worktrees that cc made of this repository, and the work that each holds',
  examples: ['cc worktree list', 'cc worktree list --json'],
  flags: jsonFlag,
  run: async (call) => (await handlers()).list(call),
})

export default [
  {
    ...list,
    name: 'worktree',
    description: 'List and remove the worktrees of runs and batches',
    examples: ['cc worktree'],
  },
  list,
  defineCommand({
    name: 'worktree prune',
    description: 'Remove the worktrees, and their branches, that hold no unmerged work',
    examples: ['cc worktree prune', 'cc worktree prune --force --dry-run'],
    flags: {
      force: {type: 'boolean', char: 'f', description: 'Remove those with unmerged work too, which is then lost'},
      'dry-run': {type: 'boolean', description: 'List what would be removed, and remove nothing'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).prune(call),
  }),
]
