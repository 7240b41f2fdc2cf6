import {defineCommand, jsonFlag} from '../../engine/commands/index.js'

export default [
  defineCommand({
    name: 'cost',
    description: 'Show the tokens used and what they cost',
    examples: [
      'cc cost',
      'cc cost 5e2b',
      'cc cost --by day --since 7d --claude-code',
      'cc cost --by project --csv',
      'cc cost --since today --budget 5',
      'cc cost --dir logs --by tag:team --since 24h',
    ],
    slash: {aliases: ['usage'], category: 'Context', usage: '[--all] [--by day]', runsAtOnce: () => true},
    args: {session: {description: 'Only this session; the start of its id is enough'}},
    flags: {
      by: {
        type: 'string',
        helpValue: 'WHAT',
        default: 'model',
        description: 'What a row is: model, day, month, project, session, branch, repo, user or tag:KEY',
      },
      since: {
        type: 'string',
        helpValue: 'DAY',
        description: 'From this local day: 2026-03-01, today, yesterday, or 7d ago; or from 24h ago',
      },
      until: {type: 'string', helpValue: 'DAY', description: 'Up to and including this local day'},
      dir: {
        type: 'string',
        multiple: true,
        helpValue: 'FOLDER',
        description: "Read the logs under this folder, in place of this machine's",
      },
      tag: {type: 'string', multiple: true, helpValue: 'KEY=VALUE', description: 'Only what was spent with this tag'},
      all: {type: 'boolean', description: 'Every session, where /cost would show only this conversation'},
      'claude-code': {type: 'boolean', description: "Include Claude Code's own logs"},
      budget: {type: 'dollars', description: 'Exit 1 if the total is above this, or some usage is unpriced'},
      csv: {type: 'boolean', description: 'Print CSV', exclusive: ['json']},
      ...jsonFlag,
    },
    run: async (call) => (await import('./show.js')).showCost(call),
  }),
]
