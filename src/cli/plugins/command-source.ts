import type {Interfaces} from '@oclif/core'
import type {Project} from '../../config/project.js'
import type {CommandSource, RankedCommands} from '../../engine/commands/index.js'
import {pluginProblems, pluginsOf, subcommandClashes} from './discovery.js'
import type {LoadedPlugins} from './loaded.js'
import {oclifCommands} from './slash-commands.js'

function commandsIn(config: Interfaces.Config, {bundles}: Project): RankedCommands {
  const ownerOf = (name: string | undefined) => pluginsOf(config).find((plugin) => plugin.name === name)
  const commands = oclifCommands(config).filter(
    ({plugin}) => !ownerOf(plugin) || bundles.some((bundle) => bundle.plugin === plugin && !bundle.paths),
  )
  return {
    plugin: commands.filter(({plugin}) => !ownerOf(plugin)?.givesWay),
    shipped: commands.filter(({plugin}) => ownerOf(plugin)?.givesWay),
  }
}

export function pluginCommandSource(plugins: LoadedPlugins, project: Project): CommandSource {
  let read: {config: Interfaces.Config; bundles: Project['bundles']; commands: RankedCommands} | undefined
  return {
    commands() {
      const [{config}, {bundles}] = [plugins, project]
      if (read?.config !== config || read.bundles !== bundles)
        read = {config, bundles, commands: commandsIn(config, project)}
      return read.commands
    },
    problems: () => [
      ...pluginProblems(plugins.config),
      ...project.bundles.flatMap(({problem}) => problem ?? []),
      ...subcommandClashes(plugins.config),
    ],
  }
}
