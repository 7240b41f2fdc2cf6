// The commands that change which plugins there are.

import type {Call} from '../../engine/commands/index.js'
import {withLock} from '../../platform/lock.js'
import {bundlesOf, configWithPlugins, pluginsOf} from './discovery.js'
import {Installer} from './installer.js'
import type {LoadedPlugins} from './loaded.js'
import {hasGuards} from './parts.js'
import type {CcPlugin} from './plugin.js'
import {pluginsFolder, readRegistry, writeRegistry} from './registry.js'
import {describePlugin, reportPlugins} from './report.js'

const RIGHTS_NOTICE =
  'A plugin runs with your rights, outside the permission rules and the sandbox. Add only those that you trust.'

type PluginsCall<Flags = object, Args = object> = Call<Flags & {json?: boolean}, Args>

/** Records which of these plugins have guards, for the day that their files cannot be read. */
function noteGuards(folder: string, changed: CcPlugin[]): Promise<void> {
  return withLock(`${folder}.lock`, async () => {
    const registry = readRegistry(folder)
    const entries = registry.oclif.plugins.map((entry) => {
      const plugin = changed.find(({name}) => name === entry.name)
      return plugin ? {...entry, guards: hasGuards(plugin.parts) || undefined} : entry
    })
    if (changed.length > 0) writeRegistry(folder, registry, entries)
  })
}

/** Says what these plugins give now. One that does not work makes the command fail. */
async function reportGains(
  call: PluginsCall,
  plugins: LoadedPlugins,
  names: string[],
  otherwise: string,
): Promise<number> {
  const config = await configWithPlugins(call.host.places, false)
  plugins.config = config
  await noteGuards(
    pluginsFolder(call.host.places),
    pluginsOf(config).filter(({name}) => names.includes(name)),
  )
  const table = await call.commands(call.openProject({bundles: bundlesOf(config)}))
  const reports = reportPlugins(config, table.list()).filter(({name}) => names.includes(name.split(' ')[0] ?? ''))
  call.report(call.flags.json, reports, () => reports.map(describePlugin).join('\n') || otherwise)
  return reports.some(({problem}) => problem) ? 1 : 0
}

export async function install(
  call: PluginsCall<{force?: boolean; verbose?: boolean}>,
  plugins: LoadedPlugins,
): Promise<number> {
  const passed = (['force', 'verbose'] as const).filter((name) => call.flags[name]).map((name) => `--${name}`)
  call.warn(RIGHTS_NOTICE)
  const names: string[] = []
  for (const typed of call.positionals)
    names.push(...(await new Installer(plugins.config, call.host).install(typed, passed)))
  return reportGains(call, plugins, names, 'It was installed already.')
}

export async function link(
  call: PluginsCall<{install?: boolean}, {path: string}>,
  plugins: LoadedPlugins,
): Promise<number> {
  call.warn(RIGHTS_NOTICE)
  const names = await new Installer(plugins.config, call.host).link(call.args.path, call.flags.install)
  return reportGains(call, plugins, names, 'Linked.')
}

export async function update(call: PluginsCall, plugins: LoadedPlugins): Promise<number> {
  const names = await new Installer(plugins.config, call.host).update(call.warn)
  return reportGains(call, plugins, names, 'No plugin is installed.')
}
