import {defineCommand, jsonFlag} from '../../engine/commands/index.js'
import {batchFlags, SLASH_FLAGS} from './flags.js'

export default [
  defineCommand({
    name: 'batch',
    description: 'Run many tasks, each in a worktree of its own, under one budget',
    examples: [
      'cc batch tasks.jsonl --jobs 4 --setup "npm ci" --commit --max-budget-usd 10',
      'cc batch tasks.jsonl --shard 2/4 --patches out --task-timeout 15m',
    ],
    slash: {category: 'Automation', usage: 'TASKS.jsonl [--jobs N] [--verify COMMAND]', flags: SLASH_FLAGS},
    freeText: true,
    args: {tasks: {description: 'A {"id", "prompt", "verify"} a line', required: true}},
    flags: batchFlags,
    run: async (call) => (await import('./handler.js')).runBatchCommand(call),
  }),
  defineCommand({
    name: 'batch merge',
    description: "Apply a batch's patches to this branch, one commit each, and keep those that pass",
    examples: ['cc batch merge out --verify "npm test"', 'cc batch merge shard-1 shard-2 --verify "make check" --json'],
    slash: false,
    strict: false,
    args: {dir: {description: 'The folders that --patches wrote, or a folder above them', required: true}},
    flags: {verify: {type: 'string', helpValue: 'COMMAND', description: 'Must pass after each patch'}, ...jsonFlag},
    run: async (call) => (await import('./merge.js')).mergeShards(call),
  }),
]
