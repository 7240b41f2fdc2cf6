import path from 'node:path'
import {type Interfaces, Plugin} from '@oclif/core'
import {messageOf} from '../../core/errors.js'
import {isJsonObject, tryParseJson, valueAt} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import {readUserFile, statOf} from '../../platform/files.js'
import {ROOT_AS_GIVEN, useManifest} from '../oclif-workarounds.js'
import {MANIFEST, parseManifest, slashFault, toolFault} from './manifest.js'
import {type Parts, readParts} from './parts.js'

export const IMPORT_LIMIT_MS = 10_000
const TYPES = {shipped: 'core', installed: 'user', linked: 'link', 'plugin-dir': 'link'} as const

export type Origin = 'shipped' | 'installed' | 'linked' | 'plugin-dir'

/** The commands of these keep their names. A plugin that came with a later release gives way to the user's. */
const FIRST_SHIPPED = ['git', 'github']

/** oclif's plugin, but one that reads its files afresh and keeps its faults in `problem`. */
export class CcPlugin extends Plugin {
  /** What is wrong with it, and what to do. */
  problem: string | undefined
  /** A switch or the policy keeps it from being loaded. */
  isOff = false
  /** The folder that holds its `commands/`, `skills/` and `agents/`. */
  markdown: string | undefined
  /** Its guards and rules hold even when the rest of it cannot be loaded. */
  parts: Parts = readParts(undefined, {name: '', root: ''})

  constructor(
    name: string,
    root: string,
    readonly origin: Origin,
    private readonly hadGuards = false,
  ) {
    super({name, root, ...ROOT_AS_GIVEN})
    Object.assign(this, {name, root, commands: [], hooks: {}, pjson: {name, oclif: {}}})
  }

  get givesWay(): boolean {
    return this.origin === 'shipped' && !FIRST_SHIPPED.includes(path.basename(this.root))
  }

  /** Never rejects: a plugin that cannot be loaded has no commands. */
  override async load(): Promise<void> {
    const {name} = this
    try {
      await this.read()
    } catch (error) {
      Object.assign(this, {commands: [], hooks: {}, markdown: undefined, pjson: {name, oclif: {}}})
      const {permissions} = this.parts.values
      Object.assign(this.parts, {providers: [], values: permissions === undefined ? {} : {permissions}})
      const remedy = {
        shipped: 'Install cc again.',
        installed: `Install it again, or run "cc plugins uninstall ${name}".`,
        linked: `Repair ${this.root}, or run "cc plugins uninstall ${name}".`,
        'plugin-dir': `Repair ${this.root}.`,
      }[this.origin]
      this.problem = `The plugin ${name} is not loaded: ${oneLine(messageOf(error), 300).replace(/\.$/, '')}. ${remedy}`
    }
    this.name = name
    // Of two commands with one id, oclif prefers a core plugin's, and then the earlier one.
    this.type = this.givesWay ? 'user' : TYPES[this.origin]
    for (const command of this.commands) Object.assign(command, {pluginType: this.type, pluginName: name})
  }

  private async read(): Promise<void> {
    const text = readUserFile(path.join(this.root, 'package.json'))
    const pjson = tryParseJson(text ?? '')
    // What its guards would have refused can no longer be told, so all is refused.
    if (!isJsonObject(pjson) && (this.hadGuards || /cc:PreToolUse|"permissions"/.test(text ?? '')))
      this.parts.hooks = [{event: 'PreToolUse', target: 'package.json', lost: true}]
    if (text === undefined) throw new Error('its files are gone')
    if (!isJsonObject(pjson)) throw new Error('its package.json is not valid JSON')
    // Without the key, oclif looks for an rc file.
    if (pjson.oclif) this.options.pjson = pjson as unknown as Interfaces.PJSON
    this.parts = readParts(pjson.oclif, {
      name: this.origin === 'shipped' ? path.basename(this.root) : this.name,
      root: this.root,
    })
    await this.loadCommands(String(pjson.version))
    if (!this.valid) throw new Error('its package.json has no "oclif" key')
    if (!this.topics.every((topic) => topic.name)) throw new Error('"oclif.topics" must be an object')
    const markdown = valueAt(this.pjson.oclif, 'cc.markdown')
    if (markdown !== undefined) this.markdown = path.resolve(this.root, String(markdown))
    if (this.markdown && !statOf(this.markdown)?.isDirectory())
      throw new Error(`"oclif.cc.markdown" names ${markdown}, which is not a folder`)
    this.nameFaults()
  }

  private async loadCommands(version: string): Promise<void> {
    const text = this.options.ignoreManifest ? undefined : readUserFile(path.join(this.root, MANIFEST))
    const manifest = text === undefined ? undefined : parseManifest(text)
    if (manifest && (manifest.version === version || TYPES[this.origin] !== 'link')) {
      useManifest(this, manifest)
      return super.load()
    }
    Object.assign(this.options, {ignoreManifest: true, errorOnManifestCreate: true})
    await (await import('./fence.js')).quietly(IMPORT_LIMIT_MS, () => super.load())
    if (this.commandsDir && !statOf(this.commandsDir)) throw new Error(`${this.commandsDir} has not been built`)
  }

  /** Takes a bad `static slash` or `static tool` off each command that has one. */
  private dropBad(key: 'slash' | 'tool', faultOf: (id: string, value: unknown) => string | undefined): string[] {
    return this.commands.flatMap((command) => {
      const fault = faultOf(command.id, command[key])
      if (fault) command[key] = false
      return fault ? `in ${command.id}, ${fault}` : []
    })
  }

  private nameFaults(): void {
    const faults = Object.entries({
      'commands that cannot be slash commands': this.dropBad('slash', (_, slash) => slashFault(slash)),
      'commands that cannot be tools': this.dropBad('tool', toolFault),
      'parts that are not loaded': this.parts.faults,
    }).flatMap(([kind, list]) => (list.length > 0 ? `${kind}: ${list.join('; ')}` : []))
    if (faults.length > 0)
      this.problem = `The plugin ${this.name} has ${faults.join('. It has ')}. Update it, or tell its author.`
  }
}
