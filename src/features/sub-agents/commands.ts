import {type Command, defineCommand, defineSlashCommand, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./handlers.js')

const list = defineCommand({
  name: 'agents list',
  description: 'List the kinds of sub-agent',
  examples: ['cc agents list', 'cc agents list --json'],
  flags: jsonFlag,
  run: async (call) => (await handlers()).listAgents(call),
})

export default [
  {
    ...list,
    name: 'agents',
    description: 'List, show, create and run sub-agents',
    examples: ['cc agents', 'cc agents show explorer'],
    slash: {category: 'Automation', usage: '[show|new|run NAME]'},
  } satisfies Command,
  list,
  defineCommand({
    name: 'agents show',
    description: "Show a sub-agent's tools, model and instructions",
    examples: ['cc agents show explorer', 'cc agents show review:security --json'],
    args: {name: {description: 'The sub-agent', required: true}},
    flags: jsonFlag,
    run: async (call) => (await handlers()).showAgent(call),
  }),
  defineCommand({
    name: 'agents new',
    description: 'Start a sub-agent definition in .claude/agents/',
    examples: ['cc agents new review:security --description "Audits for injection" --tools read_file,search_files'],
    args: {name: {description: 'Its name; a:b is the file a/b.md', required: true}},
    flags: {
      description: {type: 'string', description: 'When the model should use it'},
      tools: {type: 'string', description: "The only tools that it gets, with commas between (default: its parent's)"},
      model: {type: 'string', description: "Its model (default: its parent's)"},
      personal: {type: 'boolean', description: 'Put it in ~/.claude/agents/, for every project'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).newAgent(call),
  }),
  defineSlashCommand({
    name: 'sub-agents',
    description: 'List the sub-agents that this session has started',
    category: 'Automation',
    run: async (call) => (await import('./records.js')).listSubAgents(call),
  }),
]
