// Finds the plugins in Claude Code's format: those of --plugin-dir, ours, and those that Claude Code has installed.
import path from 'node:path'
import {parseJsonObject} from '../../../config/json-file.js'
import {messageOf} from '../../../core/errors.js'
import type {Places} from '../../../core/host.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import {readUserFile, resolveLinks, statOf} from '../../../platform/files.js'
import {idOf, type PluginPolicy, refuse} from '../policy.js'
import {claudeCodeRecordsFile} from '../registry.js'
import {nameIn, partsOfEntry} from './contents.js'
import {claudeCodeMarketplaces, isNamed, type Listing, type Marketplace, readListing} from './marketplace.js'
import {ClaudePlugin, type Found} from './plugin.js'
import {folderOf, readRecords} from './records.js'

function givenForRun(root: string, policy: PluginPolicy): Found {
  const name = nameIn(root)
  refuse(policy.objectionToClaudePlugin({name}, {source: 'directory', path: root}))
  return {name, root, origin: 'plugin-dir'}
}

function installedByUs(places: Places, policy: PluginPolicy): Found[] {
  return readRecords(places).plugins.map(({source, entry, linked, ...record}) => ({
    ...record,
    root: linked && source.source === 'directory' ? source.path : folderOf(places, 'installed', idOf(record)),
    origin: linked ? 'linked' : 'installed',
    entry: () => entry,
    barred: policy.objectionToClaudePlugin(record, source)?.message,
  }))
}

/** Claude Code's first format has one install for each plugin, and its second a list of them. */
function installedByClaudeCode(places: Places, policy: PluginPolicy): Found[] {
  const file = claudeCodeRecordsFile(places)
  const {plugins} = parseJsonObject(readUserFile(file) ?? '', file)
  if (!isJsonObject(plugins)) return []
  const marketplaces = claudeCodeMarketplaces(places)
  const listings = new Map<Marketplace, Listing>()
  const entryIn = (known: Marketplace | undefined, name: string): JsonObject | undefined => {
    if (!known || !statOf(known.location)) return undefined
    if (!listings.has(known)) listings.set(known, readListing(known.location))
    return partsOfEntry(listings.get(known)?.plugins.find(isNamed(name)) ?? {})
  }
  return Object.entries(plugins).flatMap(([id, installs]) => {
    const [name = '', marketplace] = id.split('@')
    const known = marketplaces.find((each) => each.name === marketplace)
    return [installs]
      .flat()
      .filter(isJsonObject)
      .filter(({installPath}) => typeof installPath === 'string')
      .sort((a, b) => Number(Boolean(b.projectPath)) - Number(Boolean(a.projectPath)))
      .map(
        ({installPath, projectPath}): Found => ({
          name,
          marketplace,
          root: path.resolve(path.dirname(file), String(installPath)),
          origin: 'claude-code',
          optIn: true,
          onlyIn: typeof projectPath === 'string' ? resolveLinks(projectPath) : undefined,
          entry: () => entryIn(known, name),
          barred: policy.objectionToClaudePlugin({name, marketplace}, known?.source)?.message,
        }),
      )
  })
}

/** A folder that is given for the run stands in for an installed plugin of its name. */
export function findClaudePlugins(
  places: Places,
  folders: readonly string[],
  policy: PluginPolicy,
): {plugins: ClaudePlugin[]; problems: string[]} {
  const problems: string[] = []
  const given = folders.map((root) => givenForRun(root, policy))
  const installed = [installedByUs, installedByClaudeCode].flatMap((find) => {
    try {
      return find(places, policy)
    } catch (error) {
      problems.push(messageOf(error))
      return []
    }
  })
  const all = [...given, ...installed.filter(({name}) => !given.some((each) => each.name === name))]
  return {plugins: all.map((found) => new ClaudePlugin(found, places)), problems}
}
