import path from 'node:path'
import {CcError, refuseNewerFormat} from '../../core/errors.js'
import type {Places} from '../../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../core/json.js'
import {readUserFile, writeAtomically} from '../../platform/files.js'

const REGISTRY_FORMAT = 1

/** One plugin, as @oclif/plugin-plugins records it. `source` is ours: the path that it was installed from. */
export interface Entry {
  name: string
  type: 'user' | 'link'
  root?: string
  url?: string
  source?: string
  /** It had a guard or a rule when it was added, so its loss must not go unnoticed. */
  guards?: boolean
}

/** The package.json that npm installs plugins under. */
export interface Registry extends JsonObject {
  dependencies?: Record<string, string>
  oclif: {schema: number; plugins: Entry[]}
}

export const pluginsFolder = ({ccHome}: Places): string => path.join(ccHome, 'plugins')
/** What we have installed in Claude Code's format, and what Claude Code has. */
export const claudeRecordsFile = (places: Places): string => path.join(pluginsFolder(places), 'installed.json')
export const claudeCodeRecordsFile = ({claudeHome}: Places): string =>
  path.join(claudeHome, 'plugins', 'installed_plugins.json')
const registryFile = (folder: string): string => path.join(folder, 'package.json')

export const rootOf = (folder: string, {name, root}: Pick<Entry, 'name' | 'root'>): string =>
  root ?? path.join(folder, 'node_modules', name)

const isEntry = (entry: unknown): boolean =>
  isJsonObject(entry) && typeof entry.name === 'string' && typeof (entry.root ?? '') === 'string'

export function readRegistry(folder: string): Registry {
  const file = registryFile(folder)
  const text = readUserFile(file)
  if (text === undefined) return {private: true, oclif: {schema: REGISTRY_FORMAT, plugins: []}}
  const registry = tryParseJson(text)
  const [schema, plugins] = [valueAt(registry, 'oclif.schema'), valueAt(registry, 'oclif.plugins')]
  refuseNewerFormat(file, schema, REGISTRY_FORMAT)
  if (Array.isArray(plugins) && plugins.every(isEntry)) return registry as Registry
  throw new CcError(
    `${file} is damaged, so none of your plugins is loaded. Repair it, or delete it and install them again.`,
  )
}

export function writeRegistry(folder: string, registry: Registry, plugins = registry.oclif.plugins): void {
  const text = JSON.stringify({...registry, oclif: {...registry.oclif, plugins}}, null, 2)
  writeAtomically(registryFile(folder), `${text}\n`)
}
