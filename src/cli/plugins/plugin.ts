import path from 'node:path'
import {type Interfaces, Plugin} from '@oclif/core'
import {messageOf} from '../../core/errors.js'
import {isJsonObject, tryParseJson, valueAt} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import {readUserFile, statOf} from '../../platform/files.js'
import {ROOT_AS_GIVEN, useManifest} from '../oclif-workarounds.js'
import {MANIFEST, parseManifest, slashFault} from './manifest.js'

const IMPORT_LIMIT_MS = 10_000

export type Origin = 'shipped' | 'installed' | 'linked'

/** oclif's plugin, but one that reads its files afresh and keeps its faults in `problem`. */
export class CcPlugin extends Plugin {
  /** What is wrong with it, and what to do. */
  problem: string | undefined
  /** The folder that holds its `commands/`, `skills/` and `agents/`. */
  markdown: string | undefined

  constructor(
    name: string,
    root: string,
    readonly origin: Origin,
  ) {
    super({name, root, ...ROOT_AS_GIVEN})
    Object.assign(this, {name, root, commands: [], hooks: {}, pjson: {name, oclif: {}}})
  }

  /** Never rejects: a plugin that cannot be loaded has no commands. */
  override async load(): Promise<void> {
    const {name} = this
    try {
      await this.read()
    } catch (error) {
      Object.assign(this, {commands: [], hooks: {}, markdown: undefined, pjson: {name, oclif: {}}})
      const remedy = {
        shipped: 'Install cc again.',
        installed: `Install it again, or run "cc plugins uninstall ${name}".`,
        linked: `Repair ${this.root}, or run "cc plugins uninstall ${name}".`,
      }[this.origin]
      this.problem = `The plugin ${name} is not loaded: ${oneLine(messageOf(error), 300).replace(/\.$/, '')}. ${remedy}`
    }
    this.name = name
    // Of two commands with one id, oclif prefers a core plugin's, and then the earlier one.
    this.type = ({shipped: 'core', installed: 'user', linked: 'link'} as const)[this.origin]
    for (const command of this.commands) Object.assign(command, {pluginType: this.type, pluginName: name})
  }

  private async read(): Promise<void> {
    const text = readUserFile(path.join(this.root, 'package.json'))
    if (text === undefined) throw new Error('its files are gone')
    const pjson = tryParseJson(text)
    if (!isJsonObject(pjson)) throw new Error('its package.json is not valid JSON')
    // Without the key, oclif looks for an rc file.
    if (pjson.oclif) this.options.pjson = pjson as unknown as Interfaces.PJSON
    await this.loadCommands(String(pjson.version))
    if (!this.valid) throw new Error('its package.json has no "oclif" key')
    if (!this.topics.every((topic) => topic.name)) throw new Error('"oclif.topics" must be an object')
    const markdown = valueAt(this.pjson.oclif, 'cc.markdown')
    if (markdown !== undefined) this.markdown = path.resolve(this.root, String(markdown))
    if (this.markdown && !statOf(this.markdown)?.isDirectory())
      throw new Error(`"oclif.cc.markdown" names ${markdown}, which is not a folder`)
    this.dropBadSlashes()
  }

  private async loadCommands(version: string): Promise<void> {
    const text = readUserFile(path.join(this.root, MANIFEST))
    const manifest = text === undefined ? undefined : parseManifest(text)
    if (manifest && (manifest.version === version || this.origin !== 'linked')) {
      useManifest(this, manifest)
      return super.load()
    }
    Object.assign(this.options, {ignoreManifest: true, errorOnManifestCreate: true})
    await (await import('./fence.js')).quietly(IMPORT_LIMIT_MS, () => super.load())
    if (this.commandsDir && !statOf(this.commandsDir)) throw new Error(`${this.commandsDir} has not been built`)
  }

  private dropBadSlashes(): void {
    const faults = this.commands.flatMap((command) => {
      const fault = slashFault(command.slash)
      if (fault) command.slash = false
      return fault ? `in ${command.id}, ${fault}` : []
    })
    if (faults.length > 0)
      this.problem = `The plugin ${this.name} has commands that cannot be slash commands: ${faults.join('; ')}. Update it, or tell its author.`
  }
}
