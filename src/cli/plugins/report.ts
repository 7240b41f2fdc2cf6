import type {Interfaces} from '@oclif/core'
import {pluginsOf} from './discovery.js'
import type {Origin} from './plugin.js'

export interface PluginReport {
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
  return pluginsOf(config).map(({name, version, origin, root, commands, problem}) => ({
    name,
    version,
    origin,
    root,
    slashCommands: table.filter(({plugin}) => plugin === name).map((command) => command.name),
    subcommands: commands
      .filter(({id, hidden}) => !hidden && config.findCommand(id)?.pluginName === name)
      .map(({id}) => id.replaceAll(':', ' ')),
    problem,
  }))
}

export function describePlugin({
  name,
  version,
  origin,
  root,
  slashCommands,
  subcommands,
  problem,
}: PluginReport): string {
  const lines = [
    [name, version, origin === 'linked' ? `(linked to ${root})` : `(${origin})`].filter(Boolean).join(' '),
    slashCommands.length > 0 && `Slash commands: ${slashCommands.map((each) => `/${each}`).join(', ')}`,
    subcommands.length > 0 && `Subcommands: ${subcommands.map((each) => `cc ${each}`).join(', ')}`,
    problem,
  ]
  return lines.filter(Boolean).join('\n  ')
}
