import path from 'node:path'
import {Config, type Interfaces} from '@oclif/core'
import type {Bundle} from '../../core/bundle.js'
import {messageOf} from '../../core/errors.js'
import type {Places} from '../../core/host.js'
import {listFolder} from '../../platform/files.js'
import {corePlugins} from './core-plugins.js'
import {bundleOf} from './parts.js'
import {CcPlugin} from './plugin.js'
import {pluginsFolder, readRegistry, rootOf} from './registry.js'

export function pluginsOf(config: Interfaces.Config): CcPlugin[] {
  return config.getPluginsList().filter((plugin) => plugin instanceof CcPlugin)
}

/** What the loaded plugins add to a run, beside their commands and tools. */
export function bundlesOf(config: Interfaces.Config): Bundle[] {
  return pluginsOf(config).map((plugin) => bundleOf(plugin, config))
}

export function pluginProblems(config: Interfaces.Config): string[] {
  return pluginsOf(config).flatMap(({problem}) => problem ?? [])
}

/** The commands of plugins that `cc name` does not reach. */
export function subcommandClashes(config: Interfaces.Config): string[] {
  return pluginsOf(config).flatMap(({name, commands}) =>
    commands.flatMap(({id}) => {
      const winner = config.findCommand(id)?.pluginName ?? config.name
      const owner = winner === config.name ? 'a built-in command' : `the plugin ${winner}`
      return winner === name ? [] : `"cc ${id.replaceAll(':', ' ')}" from the plugin ${name} is shadowed by ${owner}.`
    }),
  )
}

function shippedPlugins({packageRoot}: Places): CcPlugin[] {
  const folder = path.join(packageRoot, 'plugins')
  return listFolder(folder)
    .filter((entry) => entry.isDirectory())
    .map(({name}) => new CcPlugin(name, path.join(folder, name), 'shipped'))
}

async function loaded(plugins: CcPlugin[]): Promise<CcPlugin[]> {
  await Promise.all(plugins.map((plugin) => plugin.load()))
  return plugins
}

async function userPlugins(folder: string, taken: Set<string>): Promise<CcPlugin[]> {
  const refused = (name: string, problem: string): CcPlugin =>
    Object.assign(new CcPlugin(`${name} (not loaded)`, folder, 'installed'), {problem})
  try {
    const {plugins: entries} = readRegistry(folder).oclif
    const plugins = entries
      .filter(({name}) => !taken.has(name))
      .map(
        (entry) =>
          new CcPlugin(entry.name, rootOf(folder, entry), entry.type === 'link' ? 'linked' : 'installed', entry.guards),
      )
    const doubles = entries
      .filter(({name}) => taken.has(name))
      .map(({name}) =>
        refused(name, `The plugin ${name} has the name of one that ships with cc. Run "cc plugins uninstall ${name}".`),
      )
    return [...(await loaded(plugins)), ...doubles]
  } catch (error) {
    return [refused('your plugins', messageOf(error))]
  }
}

/** A new config, with the shipped plugins and the user's as they are on disk now. */
export async function configWithPlugins(places: Places, safeMode: boolean): Promise<Config> {
  const ours = [...(await corePlugins(places.packageRoot)), ...(await loaded(shippedPlugins(places)))]
  const theirs = safeMode ? [] : await userPlugins(pluginsFolder(places), new Set(ours.map(({name}) => name)))
  const plugins = new Map([...ours, ...theirs].map((plugin) => [plugin.name, plugin]))
  return Config.load({root: places.packageRoot, devPlugins: false, userPlugins: false, plugins})
}
