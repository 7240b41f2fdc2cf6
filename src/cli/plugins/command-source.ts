import type {Interfaces} from '@oclif/core'
import type {CommandSource, RankedCommands} from '../../engine/commands/index.js'
import {pluginProblems, subcommandClashes} from './discovery.js'
import type {LoadedPlugins} from './loaded.js'
import {oclifCommands} from './slash-commands.js'

export function pluginCommandSource(plugins: LoadedPlugins): CommandSource {
  let read: {config: Interfaces.Config; commands: RankedCommands} | undefined
  return {
    commands() {
      const {config} = plugins
      if (read?.config !== config) read = {config, commands: {plugin: oclifCommands(config)}}
      return read.commands
    },
    problems: () => [...pluginProblems(plugins.config), ...subcommandClashes(plugins.config)],
  }
}
