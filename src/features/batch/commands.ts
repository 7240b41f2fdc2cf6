import {defineCommand} from '../../engine/commands/index.js'
import {batchFlags, SLASH_FLAGS} from './flags.js'

export default [
  defineCommand({
    name: 'batch',
    description: 'Run many tasks, each in a worktree of its own, under one budget',
    examples: [
      'cc batch tasks.jsonl --jobs 4 --permission-mode acceptEdits --max-budget-usd 10',
      'cc batch tasks.jsonl --shard 2/4 --results results.jsonl --json',
    ],
    slash: {category: 'Automation', usage: 'TASKS.jsonl [--jobs N] [--verify COMMAND]', flags: SLASH_FLAGS},
    freeText: true,
    args: {tasks: {description: 'A {"id", "prompt", "verify"} a line', required: true}},
    flags: batchFlags,
    run: async (call) => (await import('./handler.js')).runBatchCommand(call),
  }),
]
