import type {Interfaces} from '@oclif/core'
import {pluginsOf} from './discovery.js'
import type {Origin} from './plugin.js'
import {describeSummary, type Summary, summaryOf} from './summary.js'
import {toolsOf} from './tools.js'

export interface PluginReport extends Summary {
  name: string
  version: string | undefined
  origin: Origin
  root: string
  /** As they are typed, without the slash. */
  slashCommands: string[]
  subcommands: string[]
  problem?: string
}

export function reportPlugins(
  config: Interfaces.Config,
  table: readonly {name: string; plugin?: string}[],
): PluginReport[] {
  const tools = toolsOf(pluginsOf(config))
  return pluginsOf(config).map((plugin) => {
    const {name, version, origin, root, commands, problem} = plugin
    return {
      name,
      version,
      origin,
      root,
      slashCommands: table.filter((command) => command.plugin === name).map((command) => command.name),
      subcommands: commands
        .filter(({id, hidden}) => !hidden && config.findCommand(id)?.pluginName === name)
        .map(({id}) => id.replaceAll(':', ' ')),
      ...summaryOf(plugin, tools),
      problem,
    }
  })
}

export function describePlugin(report: PluginReport): string {
  const {name, version, origin, root, slashCommands, subcommands, problem} = report
  const lines = [
    [name, version, origin === 'linked' ? `(linked to ${root})` : `(${origin})`].filter(Boolean).join(' '),
    slashCommands.length > 0 && `Slash commands: ${slashCommands.map((each) => `/${each}`).join(', ')}`,
    subcommands.length > 0 && `Subcommands: ${subcommands.map((each) => `cc ${each}`).join(', ')}`,
    ...describeSummary(report),
    problem,
  ]
  return lines.filter(Boolean).join('\n  ')
}
