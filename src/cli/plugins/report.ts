import type {Interfaces} from '@oclif/core'
import {installedFor} from '../../config/plugin-choice.js'
import type {Project} from '../../config/project.js'
import {isInside} from '../../platform/paths.js'
import type {ClaudePlugin, Found} from './claude/plugin.js'
import {summaryOfClaudePlugin} from './claude/summary.js'
import {claudePluginsOf, pluginsOf, shippedFirst} from './discovery.js'
import type {Origin} from './plugin.js'
import {describeSummary, type Summary, summaryOf} from './summary.js'
import {toolsOf} from './tools.js'

export interface PluginReport extends Summary {
  name: string
  /** `NAME@MARKETPLACE` for one from a marketplace, else its name. */
  id: string
  version: string | undefined
  origin: Origin | Found['origin']
  enabled: boolean
  root: string
  /** As they are typed, without the slash. */
  slashCommands: string[]
  subcommands: string[]
  problem?: string
}

type Table = readonly {name: string; plugin?: string; file?: string}[]

/** Plugins of two formats or marketplaces may share a name. */
const slashCommandsOf = (table: Table, name: string, root: string, hasCode: boolean): string[] =>
  table
    .filter(({plugin, file}) => plugin === name && (file ? isInside(root, file) : hasCode))
    .map((command) => command.name)

const isOn = ({bundles}: Project, root: string): boolean => bundles.some((bundle) => bundle.root === root)

function reportClaudePlugin(plugin: ClaudePlugin, table: Table, enabled: boolean): PluginReport {
  const {id, contents, problem, found} = plugin
  const {name, origin, root} = found
  const slashCommands = slashCommandsOf(table, name, root, false)
  const outline = {name, id, version: contents?.version, origin, enabled: enabled && !found.barred, root}
  return {...outline, slashCommands, subcommands: [], ...summaryOfClaudePlugin(plugin).summary, problem}
}

export function reportPlugins(config: Interfaces.Config, table: Table, project: Project): PluginReport[] {
  const tools = toolsOf(pluginsOf(config))
  const oclif = shippedFirst(config).map((plugin): PluginReport => {
    const {name, version, origin, root, commands, problem, isOff} = plugin
    return {
      name,
      id: name,
      version,
      origin,
      enabled: !isOff && isOn(project, root),
      root,
      slashCommands: slashCommandsOf(table, name, root, true),
      subcommands: commands
        .filter(({id, hidden}) => !hidden && config.findCommand(id)?.pluginName === name)
        .map(({id}) => id.replaceAll(':', ' ')),
      ...summaryOf(plugin, tools),
      problem,
    }
  })
  const here = installedFor(project.options.bundles ?? [], project.workspace)
  const claude = claudePluginsOf(config)
    .filter(({id, found}) =>
      here.some((each) => each.root === found.root && each.onlyIn === found.onlyIn && (each.id ?? id) === id),
    )
    .map((plugin) => reportClaudePlugin(plugin, table, isOn(project, plugin.found.root)))
  return [...oclif, ...claude]
}

export function describePlugin(report: PluginReport): string {
  const {id, version, origin, enabled, root, slashCommands, subcommands, problem} = report
  const ways = {linked: `linked to ${root}`, 'claude-code': 'installed by Claude Code', 'plugin-dir': `from ${root}`}
  const how = origin === 'shipped' || origin === 'installed' ? origin : ways[origin]
  const lines = [
    [id, version, `(${how}${enabled ? '' : ', off'})`].filter(Boolean).join(' '),
    slashCommands.length > 0 && `Slash commands: ${slashCommands.map((each) => `/${each}`).join(', ')}`,
    subcommands.length > 0 && `Subcommands: ${subcommands.map((each) => `cc ${each}`).join(', ')}`,
    ...describeSummary(report),
    problem,
  ]
  return lines.filter(Boolean).join('\n  ')
}
