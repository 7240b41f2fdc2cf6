// The marketplaces on this machine, ours and Claude Code's, and what each lists.
import path from 'node:path'
import {parseJsonObject} from '../../../config/json-file.js'
import {UsageError} from '../../../core/errors.js'
import type {Places} from '../../../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../../core/json.js'
import {readUserFile, statOf} from '../../../platform/files.js'
import {type Source, writtenSource} from '../source.js'
import {checkedName} from './contents.js'
import {folderOf, readRecords} from './records.js'

export const MARKETPLACE_JSON = path.join('.claude-plugin', 'marketplace.json')

export interface Marketplace {
  name: string
  source: Source | undefined
  /** Its folder, or its marketplace.json. */
  location: string
  /** Claude Code keeps it, and we only read it. */
  foreign?: boolean
}

export interface Listing {
  name: string
  /** Where its plugins' paths start. */
  root: string
  /** Where a source that is a bare name is looked for. */
  pluginRoot: string
  plugins: JsonObject[]
}

export function readListing(location: string, label = location): Listing {
  const file = statOf(location)?.isFile() ? location : path.join(location, MARKETPLACE_JSON)
  const text = readUserFile(file)
  if (text === undefined)
    throw new UsageError(`${label} has no ${MARKETPLACE_JSON}, so it is not a marketplace. Check the address.`)
  const shown = file.replace(location, () => label)
  const values = tryParseJson(text) ?? parseJsonObject(text, shown)
  const plugins = valueAt(values, 'plugins')
  if (!Array.isArray(plugins)) throw new UsageError(`${shown} has no list of "plugins". Tell its owner.`)
  const root = path.dirname(file).replace(/\/\.claude-plugin$/, '')
  const pluginRoot = path.resolve(root, String(valueAt(values, 'metadata.pluginRoot') ?? '.'))
  return {name: checkedName(valueAt(values, 'name'), shown), root, pluginRoot, plugins: plugins.filter(isJsonObject)}
}

export function claudeCodeMarketplaces({claudeHome}: Places): Marketplace[] {
  const file = path.join(claudeHome, 'plugins', 'known_marketplaces.json')
  return Object.entries(parseJsonObject(readUserFile(file) ?? '', file)).map(([name, known]) => ({
    name,
    source: writtenSource(valueAt(known, 'source'), 'marketplace', claudeHome),
    location: String(valueAt(known, 'installLocation') ?? path.join(claudeHome, 'plugins', 'marketplaces', name)),
    foreign: true,
  }))
}

/** A folder is read where it is, and any other source from our copy. */
function locationOf(places: Places, name: string, source: Source): string {
  if (source.source === 'directory') return source.path
  return path.join(folderOf(places, 'marketplaces', name), (source.source === 'git' && source.path) || '')
}

export function knownMarketplaces(places: Places): Marketplace[] {
  const ours = readRecords(places).marketplaces.map((each) => ({
    ...each,
    location: locationOf(places, each.name, each.source),
  }))
  return [...ours, ...claudeCodeMarketplaces(places).filter(({name}) => !ours.some((own) => own.name === name))]
}

export const isNamed = (wanted: string) => (each: {name?: unknown}) =>
  String(each.name).toLowerCase() === wanted.toLowerCase()
