import {MODES} from '../../core/permissions.js'
import {
  defineArgs,
  defineCommand,
  defineFlags,
  defineSlashCommand,
  firstOf,
  jsonFlag,
} from '../../engine/commands/index.js'
import {runFlags} from '../jobs/index.js'

const sourceFlags = defineFlags({
  settings: {...runFlags.settings, helpGroup: undefined},
  trust: {...runFlags.trust, helpGroup: undefined},
})

const scopeFlags = defineFlags({
  local: {
    type: 'boolean',
    description: 'In .claude/settings.local.json, which is yours alone',
    exclusive: ['project', 'user'],
  },
  project: {type: 'boolean', description: 'In .claude/settings.json, which the team shares', exclusive: ['user']},
  user: {type: 'boolean', description: 'In ~/.claude/settings.json, for all your projects'},
})

const sessionArgument = defineArgs({
  session: {description: "Its id, or the start of it (default: this project's last)"},
})

export default [
  defineSlashCommand({
    name: 'mode',
    description: 'Show or set the permission mode',
    usage: `[${MODES.join('|')}]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(MODES),
    run: async (call) => (await import('./mode-command.js')).mode(call),
  }),
  defineCommand({
    name: 'permissions',
    description: 'Show the permission mode and rules, change them, or try a call against them',
    examples: ['cc permissions', 'cc permissions test Bash "git push origin main"'],
    args: {mode: {description: 'In a conversation, a mode to switch to'}},
    flags: {...sourceFlags, ...jsonFlag},
    slash: {
      aliases: ['permission'],
      usage: '[mode [MODE] | rules | add | remove | reset | denials | test | lint | suggest]',
    },
    run: async (call) => (await import('./show.js')).overview(call),
  }),
  defineCommand({
    name: 'permissions list',
    description: 'List the rules in force, each with the file that it is from',
    examples: ['cc permissions list', 'cc permissions list --settings ci.json --json'],
    hiddenAliases: ['permissions rules'],
    flags: {...sourceFlags, ...jsonFlag},
    run: async (call) => (await import('./show.js')).list(call),
  }),
  defineCommand({
    name: 'permissions lint',
    description: 'Find rules that are misspelt, never match, are overruled or allow any command',
    examples: ['cc permissions lint', 'cc permissions lint --settings ci.json --json'],
    flags: {settings: sourceFlags.settings, ...jsonFlag},
    run: async (call) => (await import('./show.js')).lint(call),
  }),
  defineCommand({
    name: 'permissions add',
    description: "Add rules to the project's settings; from a conversation, to your local ones",
    examples: [
      'cc permissions add deny "Bash(git push:*)"',
      'cc permissions add allow "Bash(npm test:*)" "Read(~/notes/**)" --local',
    ],
    strict: false,
    args: {
      decision: {description: 'allow, ask or deny'},
      rule: {description: 'Tool or Tool(pattern)'},
    },
    flags: {...scopeFlags, ...jsonFlag},
    runRaw: async (call) => (await import('./change.js')).add(call),
  }),
  defineCommand({
    name: 'permissions remove',
    description: "Remove rules from the project's shared and local settings, or from one file",
    examples: ['cc permissions remove "Bash(npm test:*)"', 'cc permissions remove deny WebSearch --user'],
    strict: false,
    args: {
      rule: {description: 'As "list" shows it; allow, ask or deny may come first'},
    },
    flags: {...scopeFlags, ...jsonFlag},
    runRaw: async (call) => (await import('./change.js')).remove(call),
  }),
  defineCommand({
    name: 'permissions reset',
    description: 'Remove all your local rules for this project, such as those of "always" answers',
    examples: ['cc permissions reset'],
    flags: jsonFlag,
    run: async (call) => (await import('./change.js')).reset(call),
  }),
  defineCommand({
    name: 'permissions mode',
    description: "Show or switch a conversation's mode; with a file's flag, store the one that runs start in",
    examples: ['cc permissions mode', 'cc permissions mode workspace --local'],
    args: {
      mode: {description: 'plan, default, acceptEdits, workspace or bypassPermissions'},
    },
    flags: {...scopeFlags, ...jsonFlag},
    run: async (call) => (await import('./change.js')).mode(call),
  }),
  defineCommand({
    name: 'permissions denials',
    description: 'List the calls that were denied in a session, and why',
    examples: ['cc permissions denials', 'cc permissions denials 3f2a --json'],
    args: sessionArgument,
    flags: jsonFlag,
    run: async (call) => (await import('./denials.js')).listDenials(call),
  }),
  defineCommand({
    name: 'permissions suggest',
    description: "Show the narrowest rules that would have let a session's denied calls through",
    examples: ['cc permissions suggest', 'cc permissions suggest 3f2a --json'],
    args: sessionArgument,
    flags: jsonFlag,
    run: async (call) => (await import('./denials.js')).suggest(call),
  }),
  defineCommand({
    name: 'permissions test',
    description: 'Show the verdict that a tool call would get, part by part. Nothing is run',
    examples: [
      'cc permissions test run_shell "npm test && git push"',
      'cc permissions test Edit src/app.ts --settings ci.json --headless --json',
      'cc permissions test Bash "git push" --expect deny',
    ],
    args: {
      tool: {description: 'Such as Bash, read_file or mcp__server__tool', required: true},
      input: {description: 'Its command, path, URL or name, or its whole input as JSON'},
    },
    flags: {
      ...sourceFlags,
      'permission-mode': runFlags['permission-mode'],
      'allowed-tools': runFlags['allowed-tools'],
      'disallowed-tools': runFlags['disallowed-tools'],
      'add-dir': runFlags['add-dir'],
      sandbox: runFlags.sandbox,
      headless: {type: 'boolean', description: 'Judge as "cc agent -p" does, where there is nobody to ask'},
      verify: {
        type: 'string',
        helpValue: 'COMMAND',
        description: "The run's --verify command, which the model may run too",
      },
      expect: {type: 'string', options: ['allow', 'ask', 'deny'], description: 'Exit 1 unless this is the verdict'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./dry-run.js')).dryRun(call),
  }),
]
