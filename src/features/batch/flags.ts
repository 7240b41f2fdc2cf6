import {defineFlags, jsonFlag, type Values} from '../../engine/commands/index.js'
import {CONVERSATION_FLAGS, seriesFlags} from '../jobs/index.js'
import {setupFlag} from '../worktrees/index.js'

export const DEFAULT_JOBS = 4
const MAX_JOBS = 64

const ownFlags = defineFlags({
  jobs: {
    type: 'integer',
    char: 'j',
    min: 1,
    max: MAX_JOBS,
    helpValue: 'N',
    description: `Tasks at a time (default: ${DEFAULT_JOBS})`,
  },
  shard: {type: 'string', helpValue: 'I/N', description: 'Run the Ith of N shares of the tasks, for a CI matrix'},
  results: {
    type: 'string',
    helpValue: 'FILE',
    description: 'Where result lines are kept, and read by a rerun (default: under CC_HOME)',
  },
  'task-timeout': {type: 'string', helpValue: 'DURATION', description: 'Stop a task after this long, such as 10m'},
  'task-budget-usd': {type: 'dollars', helpValue: 'USD', description: 'Stop a task once it has spent this much'},
  commit: {type: 'boolean', description: "Commit each done task on its worktree's branch"},
  patches: {
    type: 'string',
    helpValue: 'DIR',
    description: 'Write each done task as DIR/ID.patch, for "cc batch merge"',
  },
  ...setupFlag,
  again: {type: 'boolean', description: 'Run even the tasks that are done'},
})

export const batchFlags = defineFlags({...ownFlags, ...seriesFlags, ...jsonFlag})
export type BatchFlags = Values<typeof batchFlags>

export const SLASH_FLAGS = [...Object.keys(ownFlags), ...CONVERSATION_FLAGS, 'rollback-on-failure']
