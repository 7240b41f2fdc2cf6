import {defineArgs, defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'

const keyArg = defineArgs({key: {description: 'A dotted name, such as llm.model', required: true}})

const changeFlags = defineFlags({
  scope: {
    type: 'string',
    options: ['config', 'user', 'project', 'local'],
    default: 'config',
    description: "Which file: cc's config.json, or the user's, the project's or the local settings in .claude",
  },
  ...jsonFlag,
})

export default [
  defineCommand({
    name: 'config',
    description: 'Show or change settings',
    examples: ['cc config', 'cc config get llm.model', 'cc config set llm.provider ollama'],
    strict: false,
    args: {setting: {description: 'A key to show, or key=value'}},
    slash: {usage: '[key | key=value]'},
    flags: changeFlags,
    run: async (call) => (await import('./config.js')).showOrSet(call),
  }),
  defineCommand({
    name: 'config list',
    description: 'List the settings in force, each with its file; keys are masked',
    examples: ['cc config list', 'cc config list --json'],
    flags: jsonFlag,
    run: async (call) => (await import('./config.js')).list(call),
  }),
  defineCommand({
    name: 'config get',
    description: 'Show one setting, or a group of them; keys are masked',
    examples: ['cc config get llm.model', 'cc config get llm --json'],
    args: keyArg,
    flags: jsonFlag,
    run: async (call) => (await import('./config.js')).get(call, call.args.key),
  }),
  defineCommand({
    name: 'config set',
    description: 'Store a setting',
    examples: [
      'cc config set llm.provider deepseek',
      'cc config set llm.apiKey - < key.txt',
      `cc config set llm.pricing.qwen3.8-max '{"input": 1.2, "output": 6}'`,
    ],
    // The parser's message for a word too many would quote it, and it may be part of a key.
    strict: false,
    args: {
      ...keyArg,
      value: {description: 'Text or JSON; - reads it from stdin'},
    },
    flags: changeFlags,
    run: async (call) => (await import('./config.js')).set(call),
  }),
  defineCommand({
    name: 'config unset',
    description: 'Remove a stored setting',
    examples: ['cc config unset llm.model', 'cc config unset outputStyle --scope local'],
    args: keyArg,
    flags: changeFlags,
    run: async (call) => (await import('./config.js')).unset(call),
  }),
  defineCommand({
    name: 'trust',
    description: "Let this project's settings grant permissions and run hooks, until they change",
    examples: ['cc trust --status', 'cc trust', 'cc trust --revoke'],
    flags: {
      revoke: {
        type: 'boolean',
        description: 'Forget the trust of this project and its worktrees',
        exclusive: ['status'],
      },
      status: {type: 'boolean', description: 'Show what trust would grant, and change nothing'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./trust.js')).trust(call),
  }),
]
