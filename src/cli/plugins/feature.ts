import type {Interfaces} from '@oclif/core'
import type {Feature} from '../../engine/registry.js'
import {LoadedPlugins} from './loaded.js'

/** Brings oclif's plugins to an engine that knows nothing of oclif. */
export function pluginsFeature(config: Interfaces.Config): Feature {
  const plugins = new LoadedPlugins(config)
  return {
    name: 'plugins',
    commands: async () => ({default: (await import('./commands.js')).pluginCommands(plugins)}),
    commandSource: async () => (await import('./command-source.js')).pluginCommandSource(plugins),
  }
}
