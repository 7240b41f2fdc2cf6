import fs from 'node:fs'
import path from 'node:path'
import {CcError, UsageError} from '../../../core/errors.js'
import type {Host} from '../../../core/host.js'
import type {JsonObject} from '../../../core/json.js'
import {nearestName} from '../../../core/nearest.js'
import {resolveLinks, statOf} from '../../../platform/files.js'
import {isInside} from '../../../platform/paths.js'
import {idOf, PluginPolicy, refuse} from '../policy.js'
import {describeSource, remoteSource, type Source, writtenSource} from '../source.js'
import {checkedName, nameIn, PLUGIN_JSON, partsOfEntry, readContents, readManifest} from './contents.js'
import {copyPlugin, type Fetched, fetchSource, putInPlace, withScratch} from './fetch.js'
import {isNamed, knownMarketplaces, type Listing, type Marketplace, readListing} from './marketplace.js'
import {hasGuards} from './plugin.js'
import {editRecords, folderOf, type PluginRecord, type Records, readRecords} from './records.js'

function keep(records: Records, record: PluginRecord): void {
  const old = records.plugins.find((each) => idOf(each) === idOf(record))
  // What the user installed for everywhere stays so when a project asks for it too.
  const optIn = (record.optIn && (old?.optIn || !old)) || undefined
  records.plugins.splice(old ? records.plugins.indexOf(old) : records.plugins.length, 1, {...record, optIn})
}

/** Installs, updates and removes plugins in Claude Code's format, and their marketplaces. A failure changes nothing. */
export class ClaudeInstaller {
  private readonly policy: PluginPolicy

  constructor(
    private readonly host: Host,
    private readonly warn: (text: string) => void,
  ) {
    this.policy = new PluginPolicy(host)
  }

  /** Adds it, or brings it up to date. `expected` is the name that it is known by already. */
  async addMarketplace(source: Source, expected?: string): Promise<Listing> {
    const {host} = this
    refuse(this.policy.objectionToSource(source))
    return withScratch(host, async (scratch) => {
      const {top, root} = await fetchSource(source, scratch, host)
      const listing = readListing(root, describeSource(source))
      const name = checkedName(expected ?? listing.name, describeSource(source))
      const address = (each: Source): string => describeSource(each).replace(/#.*/, '')
      await editRecords(host.places, (records) => {
        const old = records.marketplaces.find(isNamed(name))
        if (old && address(old.source) !== address(source))
          throw new UsageError(
            `You have a marketplace named ${name} already, from ${describeSource(old.source)}. Run "cc plugins marketplace remove ${name}" first.`,
          )
        if (source.source !== 'directory') putInPlace(top, folderOf(host.places, 'marketplaces', name), scratch)
        records.marketplaces = [...records.marketplaces.filter((each) => each !== old), {name, source}]
      })
      return {...listing, name}
    })
  }

  /** Returns the plugins that went with it. */
  async removeMarketplace(name: string): Promise<string[]> {
    const {places} = this.host
    const ids = readRecords(places)
      .plugins.filter(({marketplace}) => marketplace === name)
      .map(idOf)
    for (const id of ids) await this.uninstall(id)
    await editRecords(places, (records) => {
      records.marketplaces = records.marketplaces.filter((each) => each.name !== name)
    })
    fs.rmSync(folderOf(places, 'marketplaces', name), {recursive: true, force: true})
    return ids
  }

  /** Resolves with the plugin's id, as do the other ways to install, link or update one. */
  async installListed(wanted: string, marketplace: Marketplace, optIn = false): Promise<string> {
    const listing = readListing(marketplace.location)
    const entry = listing.plugins.find(isNamed(wanted))
    if (!entry) {
      const meant = nearestName(
        wanted,
        listing.plugins.map(({name}) => String(name)),
      )
      const advice = meant
        ? `Did you mean ${meant}?`
        : `"cc plugins marketplace list ${marketplace.name}" shows what it has.`
      throw new UsageError(`The marketplace ${marketplace.name} has no plugin ${wanted}. ${advice}`)
    }
    const plugin = {name: checkedName(entry.name, `A plugin of ${marketplace.name}`), marketplace: marketplace.name}
    refuse(this.policy.objectionToClaudePlugin(plugin, marketplace.source))
    const source = marketplace.source ?? {source: 'directory', path: marketplace.location}
    return withScratch(this.host, async (scratch) => {
      const fetched = await this.fetchEntry(idOf(plugin), entry, listing, scratch)
      return this.copyIn({...plugin, source, entry: partsOfEntry(entry), optIn}, fetched, scratch)
    })
  }

  async installFetched(source: Source, fetched: Fetched, scratch: string): Promise<string> {
    const fallback = path.basename(describeSource(source).replace(/(\.git)?\/*(#.*)?$/, ''))
    const name = checkedName(readManifest(fetched.root).name ?? fallback, PLUGIN_JSON)
    refuse(this.policy.objectionToClaudePlugin({name}, source))
    return this.copyIn({name, source}, fetched, scratch)
  }

  async link(root: string): Promise<string> {
    const record: PluginRecord = {name: nameIn(root), source: {source: 'directory', path: root}, linked: true}
    refuse(this.policy.objectionToClaudePlugin(record, record.source))
    const guards = hasGuards(readContents({...record, root, data: ''})) || undefined
    await editRecords(this.host.places, (records) => keep(records, {...record, guards}))
    return record.name
  }

  /** From its marketplace as that is on disk now, or else from where it came. */
  async update({name, marketplace, source, optIn}: PluginRecord): Promise<string> {
    const {host} = this
    if (!marketplace) {
      refuse(this.policy.objectionToClaudePlugin({name}, source))
      return withScratch(host, async (scratch) =>
        this.copyIn({name, source}, await fetchSource(source, scratch, host), scratch),
      )
    }
    const known = knownMarketplaces(host.places).find(isNamed(marketplace))
    if (!known) throw new CcError(`The marketplace ${marketplace} is gone. Add it again.`)
    return this.installListed(name, known, optIn)
  }

  async uninstall(id: string): Promise<void> {
    const {places} = this.host
    await editRecords(places, (records) => {
      records.plugins = records.plugins.filter((each) => idOf(each) !== id)
    })
    for (const kind of ['installed', 'data'] as const)
      fs.rmSync(folderOf(places, kind, id), {recursive: true, force: true})
  }

  private async fetchEntry(
    id: string,
    {source: written}: JsonObject,
    listing: Listing,
    scratch: string,
  ): Promise<Fetched> {
    if (typeof written === 'string' && !(written.includes(':') && remoteSource(written))) {
      const places = [listing.pluginRoot, listing.root].map((folder) => path.resolve(folder, written))
      const root = (written.startsWith('./') ? places.reverse() : places).find((each) => statOf(each)?.isDirectory())
      if (root && isInside(resolveLinks(listing.root), resolveLinks(root))) return {top: listing.root, root}
      throw new CcError(
        `${id} is listed at ${written}, which is not a folder in its marketplace. Tell the marketplace's owner.`,
      )
    }
    const source = writtenSource(written, 'plugin', listing.root)
    if (source?.source === 'git' || source?.source === 'npm') return fetchSource(source, scratch, this.host)
    throw new CcError(
      `${id} has a source that cc cannot fetch: ${JSON.stringify(written)}. Download it, and install its folder.`,
    )
  }

  private async copyIn(record: PluginRecord, fetched: Fetched, scratch: string): Promise<string> {
    const {places} = this.host
    const [id, copy] = [idOf(record), path.join(scratch, 'copy')]
    // A manifest that cannot be read is named where its author can find it.
    readManifest(fetched.root)
    for (const link of copyPlugin(fetched, copy))
      this.warn(`${link} in ${id} is left out, because it links to no file of its source.`)
    const guards = hasGuards(readContents({...record, root: copy, data: ''})) || undefined
    await editRecords(places, (records) => {
      putInPlace(copy, folderOf(places, 'installed', id), scratch)
      keep(records, {...record, guards})
    })
    return id
  }
}
