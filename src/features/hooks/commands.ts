import {defineCommand, defineFlags, jsonFlag} from '../../engine/commands/index.js'

const listFlags = defineFlags({
  settings: {type: 'string', description: 'One more settings file, or JSON'},
  trust: {type: 'boolean', description: "Include the project's hooks even if it is not trusted"},
  ...jsonFlag,
})

export default [
  defineCommand({
    name: 'hook',
    description: 'List the lifecycle hooks, or try them on an event',
    examples: ['cc hook', 'cc hook test PreToolUse Bash "git push" --run'],
    slash: {name: 'hooks', usage: '[test <event> <tool> [input] [--run]]'},
    flags: listFlags,
    run: async (call) => (await import('./handlers.js')).listHooks(call),
  }),
  defineCommand({
    name: 'hook list',
    description: 'List the hooks in force, each with the settings file that it is from',
    examples: ['cc hook list', 'cc hook list --trust --json'],
    flags: listFlags,
    run: async (call) => (await import('./handlers.js')).listHooks(call),
  }),
  defineCommand({
    name: 'hook test',
    description: 'Show which hooks an event sets off and what they are sent; --run also runs them',
    examples: ['cc hook test PreToolUse Bash', 'cc hook test PreToolUse Edit src/app.ts --run'],
    args: {
      event: {description: 'Such as PreToolUse', required: true},
      tool: {description: "The tool, or what else the event's matchers test"},
      input: {description: "The tool's command or path, or its whole input as JSON"},
    },
    flags: {
      ...listFlags,
      run: {type: 'boolean', description: 'Run the hooks and show their decision. The tool itself is never run'},
    },
    run: async (call) => (await import('./handlers.js')).testHooks(call),
  }),
]
