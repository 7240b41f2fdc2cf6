// `cc plugins enable`, `disable` and `uninstall`.
import {editJsonFile, type JsonEdit} from '../../config/json-file.js'
import {settingsFile} from '../../config/layers.js'
import {ENABLED_PLUGINS, pluginSwitches} from '../../config/plugin-choice.js'
import type {Project} from '../../config/project.js'
import {CcError, UsageError} from '../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import type {Call} from '../../engine/commands/index.js'
import {readUserFile} from '../../platform/files.js'
import {isInside} from '../../platform/paths.js'
import {ClaudeInstaller} from './claude/installer.js'
import {isNamed, knownMarketplaces} from './claude/marketplace.js'
import {claudePluginsOf, pluginsOf} from './discovery.js'
import {Installer} from './installer.js'
import type {LoadedPlugins} from './loaded.js'
import {listedAs} from './needed.js'
import {PluginPolicy, refuse} from './policy.js'
import {EXTRA_MARKETPLACES} from './settings.js'
import {describeSource} from './source.js'

type SwitchCall = Call<{project?: boolean; local?: boolean; json?: boolean}, {plugin: string}>

/** An id, or a name that only one plugin has. */
function idAmong(ids: readonly string[], typed: string): string | undefined {
  const wanted = typed.toLowerCase()
  const exact = ids.find((id) => id.toLowerCase() === wanted)
  const named = [...new Set(ids)].filter((id) => listedAs(id)?.name.toLowerCase() === wanted)
  if (!exact && named.length > 1)
    throw new UsageError(`Several plugins are named ${typed}. Give one of: ${named.join(', ')}.`)
  return exact ?? named[0]
}

function findId({config}: LoadedPlugins, project: Project, typed: string): string {
  const installed = (project.options.bundles ?? []).flatMap(({id}) => id ?? [])
  const id = idAmong(installed, typed) ?? idAmong([...pluginSwitches(project.settings.layers).keys()], typed)
  if (id) return id
  if (pluginsOf(config).some(isNamed(typed)))
    throw new UsageError(`The plugin ${typed} ships with cc, and has no switch. Its settings say what it does.`)
  throw new UsageError(`The plugin ${typed} is not installed. "cc plugins list" shows those that are.`)
}

/** Tells the rest of the team where the plugin's marketplace is. */
function marketplaceEdits(id: string, {host, workspace}: Project, current: JsonObject, warn: Call['warn']): JsonEdit[] {
  const {name, source} = knownMarketplaces(host.places).find(isNamed(listedAs(id)?.marketplace ?? '')) ?? {}
  const declared = current[EXTRA_MARKETPLACES.key]
  if (!name || !source || (isJsonObject(declared) && name in declared)) return []
  const shared =
    source.source !== 'directory'
      ? {...source, url: describeSource(source).replace(/#.*/, '')}
      : isInside(workspace.projectRoot, source.path) && {
          ...source,
          path: source.path.replace(workspace.projectRoot, '.'),
        }
  if (!shared)
    warn(
      `The marketplace ${name} is a folder outside this project, so each colleague must add it. Put it in git to share it.`,
    )
  return shared ? [{path: [EXTRA_MARKETPLACES.key, name], value: {source: shared}}] : []
}

export async function setSwitch(call: SwitchCall, plugins: LoadedPlugins, enabled: boolean): Promise<void> {
  const {flags, args, host} = call
  const project = call.openProject()
  const id = findId(plugins, project, args.plugin)
  const before = pluginSwitches(project.settings.layers).get(id)
  if (enabled) {
    refuse(new PluginPolicy(host).objectionTo(listedAs(id) ?? {name: id}))
    const barred = claudePluginsOf(plugins.config).find((each) => each.id === id)?.found.barred
    if (barred) throw new UsageError(barred)
  } else if (before?.value && before.layer.scope === 'managed')
    throw new UsageError(`The policy ${before.layer.file} keeps ${id} on. Ask your administrator.`)
  const scope = flags.project ? 'project' : flags.local ? 'local' : 'config'
  const file = await project.edit(scope, (current) => [
    {path: [ENABLED_PLUGINS.key, id], value: enabled},
    ...(enabled && scope === 'project' ? marketplaceEdits(id, project, current, call.warn) : []),
  ])
  const inForce = pluginSwitches(project.settings.layers).get(id)
  if (scope !== 'config' && !project.trust.trusted)
    call.warn('This project is not trusted, so that waits for "cc trust".')
  else if (inForce && inForce.value !== enabled)
    call.warn(
      `${inForce.layer.file} keeps it ${enabled ? 'off' : 'on'} here. Add --local to override a project's choice.`,
    )
  call.report(flags.json, {id, enabled, file}, () => `Switched ${id} ${enabled ? 'on' : 'off'} in ${file}.`)
}

/** So that a plugin that is installed again does not come back switched off. */
async function forgetSwitch({host}: Pick<Call, 'host'>, id: string): Promise<void> {
  const file = settingsFile('config', host.places, '')
  if (readUserFile(file)?.includes(JSON.stringify(id)))
    await editJsonFile(file, ({enabledPlugins}) =>
      isJsonObject(enabledPlugins) && id in enabledPlugins ? [{path: [ENABLED_PLUGINS.key, id], value: undefined}] : [],
    )
}

export async function uninstall(call: Call<{verbose?: boolean}>, {config}: LoadedPlugins): Promise<void> {
  const {host, warn} = call
  const inClaudeFormat = claudePluginsOf(config)
  for (const typed of call.positionals.length > 0 ? call.positionals : ['.']) {
    const isOclif = pluginsOf(config).some(({name, origin}) => name === typed && origin !== 'shipped')
    const id = isOclif
      ? undefined
      : idAmong(
          inClaudeFormat.map((each) => each.id),
          typed,
        )
    if (inClaudeFormat.find((each) => each.id === id)?.found.origin === 'claude-code')
      throw new CcError(`Claude Code installed ${id}, and cc leaves its files alone. Run "cc plugins disable ${id}".`)
    if (id) {
      await new ClaudeInstaller(host, warn).uninstall(id)
      call.log(`Uninstalled ${id}.`)
    } else await new Installer(config, host).uninstall([typed, ...(call.flags.verbose ? ['--verbose'] : [])])
    await forgetSwitch(call, id ?? typed)
  }
}
