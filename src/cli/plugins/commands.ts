import {type Command, defineCommand, defineSlashCommand, jsonFlag} from '../../engine/commands/index.js'
import type {LoadedPlugins} from './loaded.js'

const listing = () => import('./listing.js')
const changes = () => import('./changes.js')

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
    description: 'Install a plugin from npm, a git URL, a tarball or a folder',
    hiddenAliases: ['plugins add'],
    examples: [
      'cc plugins install @oclif/plugin-version',
      'cc plugins install git+https://example.com/team/standup.git',
      'cc plugins install ./standup-1.0.0.tgz',
    ],
    strict: false,
    args: {plugin: {description: 'NAME[@VERSION], a URL, OWNER/REPO or a path', required: true}},
    flags: {
      force: {type: 'boolean', char: 'f', description: 'Fetch it again even if npm has a copy'},
      verbose: {type: 'boolean', char: 'v', description: "Show all of npm's output"},
      ...jsonFlag,
    },
    run: async (call) => (await changes()).install(call, plugins),
  }),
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
