// The commands that change which plugins there are.

import {ENABLED_PLUGINS} from '../../config/plugin-choice.js'
import {messageOf, UsageError} from '../../core/errors.js'
import type {Call} from '../../engine/commands/index.js'
import {withLock} from '../../platform/lock.js'
import {resolveTyped} from '../../platform/paths.js'
import {ClaudeInstaller} from './claude/installer.js'
import {knownMarketplaces} from './claude/marketplace.js'
import {refresh} from './claude/marketplace-handlers.js'
import {readRecords} from './claude/records.js'
import {bundlesOf, configWithPlugins, pluginsOf} from './discovery.js'
import {isClaudeFormat} from './format.js'
import {Installation, installNeeded, RIGHTS_NOTICE} from './install.js'
import {Installer} from './installer.js'
import type {LoadedPlugins} from './loaded.js'
import {missingPlugins} from './needed.js'
import {hasGuards} from './parts.js'
import type {CcPlugin} from './plugin.js'
import {idOf} from './policy.js'
import {pluginsFolder, readRegistry, writeRegistry} from './registry.js'
import {describePlugin, reportPlugins} from './report.js'

type PluginsCall<Flags = object, Args = object> = Call<Flags & {json?: boolean; trust?: boolean}, Args>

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
  const config = await configWithPlugins(call.host, {})
  plugins.config = config
  await noteGuards(
    pluginsFolder(call.host.places),
    pluginsOf(config).filter(({name, isOff}) => names.includes(name) && !isOff),
  )
  const project = call.openProject({bundles: bundlesOf(config), trust: call.flags.trust})
  const table = await call.commands(project)
  const reports = reportPlugins(config, table.list(), project).filter(
    ({id, origin}) => origin !== 'shipped' && names.includes(id.split(' ')[0] ?? ''),
  )
  call.report(call.flags.json, reports, () => reports.map(describePlugin).join('\n') || otherwise)
  return reports.some(({problem}) => problem) ? 1 : 0
}

/** With no name, it installs what the project's settings need. */
export async function install(
  call: PluginsCall<{force?: boolean; verbose?: boolean}>,
  plugins: LoadedPlugins,
): Promise<number> {
  const {positionals, flags, warn} = call
  const passed = (['force', 'verbose'] as const).filter((name) => flags[name]).map((name) => `--${name}`)
  const project = call.openProject({trust: flags.trust})
  const needed = positionals.length > 0 ? [] : missingPlugins(project)
  if (positionals.length === 0 && !project.trust.trusted)
    throw new UsageError(
      'This project is not trusted, so the plugins that it names are not installed. Run "cc trust", or pass --trust.',
    )
  if (positionals.length === 0 && !project.settings.find(ENABLED_PLUGINS))
    throw new UsageError('Name the plugin to install: no settings here name one under "enabledPlugins".')
  if (positionals.length + needed.length > 0) warn(RIGHTS_NOTICE)
  const names: string[] = []
  for (const id of needed) names.push(await installNeeded(id, project, warn))
  for (const typed of positionals)
    names.push(...(await new Installation(plugins.config, project, warn, passed).install(typed)))
  return reportGains(
    call,
    plugins,
    names,
    positionals.length > 0 ? 'It was installed already.' : 'No plugin is missing.',
  )
}

export async function link(
  call: PluginsCall<{install?: boolean}, {path: string}>,
  plugins: LoadedPlugins,
): Promise<number> {
  const {host, args, flags, warn} = call
  warn(RIGHTS_NOTICE)
  const root = resolveTyped(args.path, call.projectOptions.cwd, host.places.home)
  const names = isClaudeFormat(root)
    ? [await new ClaudeInstaller(host, warn).link(root)]
    : await new Installer(plugins.config, host).link(args.path, flags.install)
  return reportGains(call, plugins, names, 'Linked.')
}

/** One that fails stays as it is, and does not hold up the others. */
export async function update(call: PluginsCall, plugins: LoadedPlugins): Promise<number> {
  const {host, warn} = call
  const records = readRecords(host.places).plugins.filter(({linked}) => !linked)
  const inUse = knownMarketplaces(host.places).filter(({name}) => records.some(({marketplace}) => marketplace === name))
  let allWell = await refresh(call, inUse)
  const names: string[] = []
  for (const record of records)
    try {
      names.push(await new ClaudeInstaller(host, warn).update(record))
    } catch (error) {
      warn(`${idOf(record)} stays as it is: ${messageOf(error)}`)
      allWell = false
    }
  names.push(...(await new Installer(plugins.config, host).update(warn)))
  const code = await reportGains(call, plugins, names, allWell ? 'No plugin is installed.' : 'Nothing was updated.')
  return allWell ? code : 1
}
