import path from 'node:path'
import {Config, type Interfaces} from '@oclif/core'
import type {Bundle} from '../../core/bundle.js'
import type {Host, Places} from '../../core/host.js'
import {listFolder, statOf} from '../../platform/files.js'
import {corePlugins} from './core-plugins.js'
import {bundleOf} from './parts.js'
import {CcPlugin} from './plugin.js'
import {claudeCodeRecordsFile, claudeRecordsFile, pluginsFolder} from './registry.js'
import type {UserPlugins, Wanted} from './user-plugins.js'

export type {Wanted}

const NONE: UserPlugins = {oclif: [], claude: [], problems: [], folders: []}

/** oclif's config also carries the plugins that oclif has no use for. */
export const userPluginsOf = (config: Interfaces.Config): UserPlugins =>
  (config as {userPlugins?: UserPlugins}).userPlugins ?? NONE

export const claudePluginsOf = (config: Interfaces.Config): UserPlugins['claude'] => userPluginsOf(config).claude

export function pluginsOf(config: Interfaces.Config): CcPlugin[] {
  return config.getPluginsList().filter((plugin) => plugin instanceof CcPlugin)
}

/** Only for commands and tools does a shipped plugin give way, so that none of its providers can be replaced. */
export function shippedFirst(config: Interfaces.Config): CcPlugin[] {
  return pluginsOf(config).sort((a, b) => Number(b.origin === 'shipped') - Number(a.origin === 'shipped'))
}

/** What the loaded plugins add to a run, beside their commands and tools. */
export function bundlesOf(config: Interfaces.Config): Bundle[] {
  return [
    ...shippedFirst(config).map((plugin) => bundleOf(plugin, config)),
    ...claudePluginsOf(config).map(({bundle}) => bundle),
  ]
}

export function pluginProblems(config: Interfaces.Config): string[] {
  return [...pluginsOf(config).flatMap(({problem}) => problem ?? []), ...userPluginsOf(config).problems]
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

/** One whose name a user's plugin has goes by `cc:NAME`, and keeps its settings. */
function shippedPlugins({packageRoot}: Places, theirs: CcPlugin[]): CcPlugin[] {
  const folder = path.join(packageRoot, 'plugins')
  const nameOf = (name: string): string => (theirs.some((plugin) => plugin.name === name) ? `cc:${name}` : name)
  return listFolder(folder)
    .filter((entry) => entry.isDirectory())
    .map(({name}) => new CcPlugin(nameOf(name), path.join(folder, name), 'shipped'))
}

/** A new config, with the shipped plugins and the user's as they are on disk now. */
export async function configWithPlugins(host: Host, wanted: Wanted): Promise<Config> {
  const {places} = host
  const core = await corePlugins(places.packageRoot)
  const lists = [
    path.join(pluginsFolder(places), 'package.json'),
    claudeRecordsFile(places),
    claudeCodeRecordsFile(places),
  ]
  const hasAny = !wanted.safeMode && (wanted.pluginDirs?.length || lists.some(statOf))
  const taken = core.map(({name}) => name)
  const userPlugins = hasAny ? await (await import('./user-plugins.js')).findUserPlugins(host, wanted, taken) : NONE
  const shipped = shippedPlugins(places, userPlugins.oclif)
  await Promise.all(shipped.map((plugin) => plugin.load()))
  const ranked = [
    ...core,
    ...shipped.filter(({givesWay}) => !givesWay),
    ...userPlugins.oclif,
    ...shipped.filter(({givesWay}) => givesWay),
  ]
  const plugins = new Map(ranked.map((plugin) => [plugin.name, plugin]))
  const config = await Config.load({root: places.packageRoot, devPlugins: false, userPlugins: false, plugins})
  return Object.assign(config, {userPlugins})
}
