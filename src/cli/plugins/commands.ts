import {type Command, defineCommand, defineSlashCommand, jsonFlag} from '../../engine/commands/index.js'
import type {LoadedPlugins} from './loaded.js'

const listing = () => import('./listing.js')
const changes = () => import('./changes.js')
const switches = () => import('./switches.js')
const marketplaces = () => import('./claude/marketplace-handlers.js')

const PLUGIN = {plugin: {description: 'NAME or NAME@MARKETPLACE', required: true}} as const
const SWITCH_FLAGS = {
  project: {type: 'boolean', description: 'In .claude/settings.json, which the team shares', exclusive: ['local']},
  local: {type: 'boolean', description: 'In .claude/settings.local.json, which is yours alone'},
  ...jsonFlag,
} as const

const marketplaceCommands = (): Command[] => [
  defineCommand({
    name: 'plugins marketplace',
    description: 'Add and list marketplaces of plugins',
    examples: ['cc plugins marketplace', 'cc plugins marketplace add wshobson/agents'],
    flags: jsonFlag,
    run: async (call) => (await marketplaces()).list({...call, args: {}}),
  }),
  defineCommand({
    name: 'plugins marketplace add',
    description: "Add a marketplace in Claude Code's format",
    examples: ['cc plugins marketplace add wshobson/agents', 'cc plugins marketplace add ../team-plugins'],
    args: {source: {description: 'OWNER/REPO, a git URL, the URL of a marketplace.json, or a folder', required: true}},
    flags: jsonFlag,
    run: async (call) => (await marketplaces()).add(call),
  }),
  defineCommand({
    name: 'plugins marketplace list',
    description: 'List the marketplaces, or the plugins of one',
    examples: ['cc plugins marketplace list', 'cc plugins marketplace list team'],
    args: {name: {description: 'The marketplace whose plugins to show'}},
    flags: jsonFlag,
    run: async (call) => (await marketplaces()).list(call),
  }),
  defineCommand({
    name: 'plugins marketplace update',
    description: 'Fetch the marketplaces again, and leave the installed plugins as they are',
    examples: ['cc plugins marketplace update'],
    args: {name: {description: 'Only this one'}},
    flags: jsonFlag,
    run: async (call) => (await marketplaces()).update(call),
  }),
  defineCommand({
    name: 'plugins marketplace remove',
    description: 'Remove a marketplace, and uninstall its plugins',
    hiddenAliases: ['plugins marketplace rm'],
    examples: ['cc plugins marketplace remove team'],
    args: {name: {description: "The marketplace's name", required: true}},
    flags: jsonFlag,
    run: async (call) => (await marketplaces()).remove(call),
  }),
]

export const pluginCommands = (plugins: LoadedPlugins): Command[] => [
  defineSlashCommand({
    name: 'plugins',
    description: 'List the plugins and their commands',
    category: 'Tools',
    run: async (call) => (await listing()).showPlugins(call, plugins),
  }),
  defineSlashCommand({
    name: 'reload-plugins',
    description: 'Pick up plugins that were added, changed or removed',
    kind: 'local-ui',
    category: 'Tools',
    run: async (call) => (await listing()).reloadPlugins(call, plugins),
  }),
  defineCommand({
    name: 'plugins',
    description: 'List, install and write plugins',
    examples: ['cc plugins', 'cc plugins install @oclif/plugin-version', 'cc plugins new standup'],
    flags: jsonFlag,
    run: async (call) => (await listing()).listPlugins(call, plugins),
  }),
  defineCommand({
    name: 'plugins list',
    description: 'List the plugins and their commands',
    examples: ['cc plugins list', 'cc plugins list --json'],
    flags: jsonFlag,
    run: async (call) => (await listing()).listPlugins(call, plugins),
  }),
  defineCommand({
    name: 'plugins install',
    description: 'Install a plugin from a marketplace, npm, a git URL, a tarball or a folder',
    hiddenAliases: ['plugins add'],
    examples: [
      'cc plugins install review@team',
      'cc plugins install @oclif/plugin-version',
      'cc plugins install git+https://example.com/team/standup.git',
      'cc plugins install ./standup-1.0.0.tgz',
    ],
    strict: false,
    args: {
      plugin: {
        description:
          'NAME@MARKETPLACE, NAME[@VERSION], a URL, OWNER/REPO or a path; without one, those that the project needs',
      },
    },
    flags: {
      force: {type: 'boolean', char: 'f', description: 'Fetch it again even if npm has a copy'},
      trust: {type: 'boolean', description: "Trust the project's list of plugins and marketplaces this once"},
      verbose: {type: 'boolean', char: 'v', description: "Show all of npm's output"},
      ...jsonFlag,
    },
    run: async (call) => (await changes()).install(call, plugins),
  }),
  defineCommand({
    name: 'plugins uninstall',
    description: 'Remove plugins that you installed or linked',
    hiddenAliases: ['plugins unlink', 'plugins remove'],
    examples: ['cc plugins uninstall standup', 'cc plugins uninstall review@team'],
    strict: false,
    args: {plugin: {description: 'NAME or NAME@MARKETPLACE'}},
    flags: {verbose: {type: 'boolean', char: 'v', description: "Show all of npm's output"}},
    run: async (call) => (await switches()).uninstall(call, plugins),
  }),
  defineCommand({
    name: 'plugins enable',
    description: 'Switch a plugin on, for you or for this project',
    examples: ['cc plugins enable standup', 'cc plugins enable review@team --project'],
    args: PLUGIN,
    flags: SWITCH_FLAGS,
    run: async (call) => (await switches()).setSwitch(call, plugins, true),
  }),
  defineCommand({
    name: 'plugins disable',
    description: 'Switch a plugin off, and keep it installed',
    examples: ['cc plugins disable standup', 'cc plugins disable review@team --local'],
    args: PLUGIN,
    flags: SWITCH_FLAGS,
    run: async (call) => (await switches()).setSwitch(call, plugins, false),
  }),
  ...marketplaceCommands(),
  defineCommand({
    name: 'plugins link',
    description: 'Use a plugin from the folder where you are writing it',
    examples: ['cc plugins link', 'cc plugins link ../standup'],
    args: {path: {description: "The plugin's folder", default: '.'}},
    flags: {
      install: {type: 'boolean', allowNo: true, description: 'Install its dependencies (default: if they are missing)'},
      ...jsonFlag,
    },
    run: async (call) => (await changes()).link(call, plugins),
  }),
  defineCommand({
    name: 'plugins update',
    description: 'Update the installed plugins from where each came',
    examples: ['cc plugins update'],
    flags: jsonFlag,
    run: async (call) => (await changes()).update(call, plugins),
  }),
  defineCommand({
    name: 'plugins validate',
    description: 'Check a plugin before you publish it; its code is imported',
    examples: ['cc plugins validate', 'cc plugins validate ../standup --json'],
    args: {path: {description: "The plugin's folder", default: '.'}},
    flags: jsonFlag,
    run: async (call) => (await import('./validate.js')).validate(call, plugins),
  }),
  defineCommand({
    name: 'plugins new',
    description: 'Write a TypeScript plugin, with a command and a test, in a new folder',
    examples: ['cc plugins new standup', 'cc plugins new @team/cc-plugin-desk --with tool,hook'],
    args: {name: {description: 'Its name on npm', required: true}},
    flags: {
      with: {
        type: 'string',
        multiple: true,
        helpValue: 'KINDS',
        description: 'More parts: tool, hook, provider, mcp, rules, settings, or all',
      },
      ...jsonFlag,
    },
    async run({args, flags, host, projectOptions, report}) {
      const made = (await import('./scaffold.js')).scaffoldPlugin(args.name, projectOptions.cwd, host, flags.with)
      const steps = [
        `cd ${made.folderName}`,
        'npm install',
        'npm test',
        'cc plugins link',
        `cc agent -p /${made.command}`,
      ]
      report(flags.json, made, () => [`Wrote ${made.root}. Next:`, ...steps].join('\n  '))
    },
  }),
]
