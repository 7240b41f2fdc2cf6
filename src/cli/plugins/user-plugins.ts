// The user's plugins of both formats. One that the policy or their own switch keeps out has none of its code loaded.
import {parseJsonObject} from '../../config/json-file.js'
import {settingsFile} from '../../config/layers.js'
import {pluginSwitches} from '../../config/plugin-choice.js'
import {messageOf, UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {isJsonObject, type JsonObject, valueAt} from '../../core/json.js'
import {readUserFile, resolveLinks, statOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import type {ClaudePlugin} from './claude/plugin.js'
import {isClaudeFormat, packageIn} from './format.js'
import {CcPlugin} from './plugin.js'
import {PluginPolicy, refuse} from './policy.js'
import {claudeCodeRecordsFile, claudeRecordsFile, pluginsFolder, readRegistry, rootOf} from './registry.js'

/** Which plugins a process is started with. */
export interface Wanted {
  safeMode?: boolean
  /** Of `--plugin-dir`, from `cwd`. */
  pluginDirs?: string[]
  cwd?: string
}

export interface UserPlugins {
  oclif: CcPlugin[]
  claude: ClaudePlugin[]
  /** Lists that could not be read. */
  problems: string[]
  /** Those of `--plugin-dir`. */
  folders: string[]
}

/** A config.json that cannot be read switches nothing off, and is named by whatever needs the rest of it. */
function ownSwitches({places}: Host): JsonObject {
  const file = settingsFile('config', places, '')
  try {
    const {enabledPlugins} = parseJsonObject(readUserFile(file) ?? '', file)
    return isJsonObject(enabledPlugins) ? enabledPlugins : {}
  } catch {
    return {}
  }
}

function givenForRun(root: string, policy: PluginPolicy, taken: string[]): CcPlugin {
  const name = valueAt(packageIn(root), 'name')
  if (typeof name !== 'string' || !valueAt(packageIn(root), 'oclif') || taken.includes(name))
    throw new UsageError(
      `--plugin-dir: ${root} is not a plugin. Give a folder with .claude-plugin/plugin.json, or an oclif plugin's.`,
    )
  refuse(policy.objectionTo({name}))
  return new CcPlugin(name, root, 'plugin-dir')
}

async function installed(host: Host, policy: PluginPolicy, taken: string[], replaced: string[]): Promise<CcPlugin[]> {
  const folder = pluginsFolder(host.places)
  const entries = readRegistry(folder).oclif.plugins.filter(({name}) => !replaced.includes(name))
  const own = entries.length > 0 ? ownSwitches(host) : {}
  const managed = pluginSwitches(policy.settings.layers)
  return Promise.all(
    entries.map(async (entry) => {
      const {name, type, guards} = entry
      const isTaken = taken.includes(name)
      const origin = type === 'link' ? 'linked' : 'installed'
      const plugin = new CcPlugin(isTaken ? `${name} (not loaded)` : name, rootOf(folder, entry), origin, guards)
      plugin.isOff = !(managed.get(name)?.value ?? own[name] !== false)
      if (plugin.isOff) return plugin
      plugin.problem = isTaken
        ? `The plugin ${name} has the name of one that ships with cc. Run "cc plugins uninstall ${name}".`
        : policy.objectionTo({name})?.message
      plugin.isOff = plugin.problem !== undefined
      if (!plugin.isOff) await plugin.load()
      return plugin
    }),
  )
}

/** `taken` are the names of cc's own packages. A fault in a `--plugin-dir` stops the run. */
export async function findUserPlugins(host: Host, wanted: Wanted, taken: string[]): Promise<UserPlugins> {
  const {places} = host
  const {pluginDirs = [], cwd = '.'} = wanted
  const folders = [...new Set(pluginDirs.map((typed) => resolveLinks(resolveTyped(typed, cwd, places.home))))]
  const missing = folders.find((folder) => !statOf(folder)?.isDirectory())
  if (missing) throw new UsageError(`--plugin-dir: there is no folder ${missing}. Check the path.`)
  const found: UserPlugins = {oclif: [], claude: [], problems: [], folders}
  let policy: PluginPolicy
  try {
    policy = new PluginPolicy(host)
  } catch (error) {
    if (folders.length > 0) throw error
    return {...found, problems: [`None of your plugins is loaded. ${messageOf(error)}`]}
  }
  const given = folders.filter((root) => !isClaudeFormat(root)).map((root) => givenForRun(root, policy, taken))
  await Promise.all(given.map((plugin) => plugin.load()))
  const replaced = given.map(({name}) => name)
  const others = await installed(host, policy, taken, replaced).catch((error: unknown) => [
    Object.assign(new CcPlugin('your plugins (not loaded)', pluginsFolder(places), 'installed'), {
      problem: messageOf(error),
    }),
  ])
  found.oclif = [...given, ...others]
  if (folders.length === given.length && ![claudeRecordsFile(places), claudeCodeRecordsFile(places)].some(statOf))
    return found
  const {findClaudePlugins} = await import('./claude/discovery.js')
  const {plugins: claude, problems} = findClaudePlugins(places, folders.filter(isClaudeFormat), policy)
  return {...found, claude, problems}
}
