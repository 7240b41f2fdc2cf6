// Reads a folder in the format of Claude Code's plugins. Nothing in it is run here.
import path from 'node:path'
import {parseJsonObject} from '../../../config/json-file.js'
import type {Bundle, DefinitionKind, PluginFile} from '../../../core/bundle.js'
import {messageOf, UsageError} from '../../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import {readUserFile, resolveLinks, statOf} from '../../../platform/files.js'
import {isInside} from '../../../platform/paths.js'
import {withVariables} from '../parts.js'

export const PLUGIN_JSON = path.join('.claude-plugin', 'plugin.json')

const MARKDOWN_KEYS = {commands: 'commands', skills: 'skills', agents: 'agents', 'output-styles': 'outputStyles'}
const UNREAD_KEYS = [
  'userConfig',
  'dependencies',
  'channels',
  'monitors',
  'themes',
  'workflows',
  'settings',
  'experimental',
]
const UNREAD_FILES = ['bin', 'monitors', 'themes', 'workflows', 'settings.json']
const PART_KEYS = [...Object.values(MARKDOWN_KEYS), 'hooks', 'mcpServers', 'lspServers']
const USER_CONFIG = /\$\{user_config\.([\w-]+)\}/g

export interface Contents extends Required<Pick<Bundle, 'paths' | 'hookFiles' | 'variables'>> {
  version: string | undefined
  mcpServers: JsonObject
  lspServers: JsonObject
  /** Parts that only Claude Code has a use for. */
  unread: string[]
  /** Parts that are declared wrongly or are missing. */
  faults: string[]
  /** A file of hooks that may hold guards, and cannot be read. */
  lostHooks?: string
}

export function readManifest(root: string): JsonObject {
  const file = path.join(root, PLUGIN_JSON)
  return parseJsonObject(readUserFile(file) ?? '', file)
}

/** It becomes a folder's name and a part of commands' names. */
export function checkedName(name: unknown, file: string): string {
  if (typeof name === 'string' && /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(name)) return name
  throw new UsageError(
    `${file} needs a "name" of letters, digits, - and _, not ${JSON.stringify(name ?? '')}. Correct it.`,
  )
}

/** A manifest is optional, and then the folder names the plugin. */
export const nameIn = (root: string): string =>
  checkedName(readManifest(root).name ?? path.basename(root), path.join(root, PLUGIN_JSON))

class Reader {
  readonly faults: string[] = []
  readonly manifest: JsonObject

  constructor(
    private readonly root: string,
    private readonly entry: JsonObject,
  ) {
    this.manifest = readManifest(root)
  }

  declared(key: string): unknown[] {
    return [this.manifest[key] ?? [], this.entry[key] ?? []].flat()
  }

  private usual(name: string): string[] {
    return statOf(path.join(this.root, name)) ? [path.join(this.root, name)] : []
  }

  private place(key: string, written: unknown): string[] {
    const file =
      typeof written === 'string' && path.resolve(this.root, written.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, '.'))
    if (!file) this.faults.push(`"${key}" must list paths`)
    else if (!isInside(resolveLinks(this.root), resolveLinks(file)))
      this.faults.push(`"${key}" names ${written}, which is outside the plugin`)
    else if (!statOf(file)) this.faults.push(`"${key}" names ${written}, which is not there`)
    else return [file]
    return []
  }

  /** Listed paths replace the usual folder. Skills add to it, unless a marketplace picks some out of it. */
  markdown(kind: DefinitionKind): string[] {
    const key = MARKDOWN_KEYS[kind]
    const declared = this.declared(key)
    const listed = declared.flatMap((written) => this.place(key, written))
    if (kind !== 'skills') return declared.length > 0 ? listed : this.usual(kind)
    const all = [...(this.entry.skills ? [] : this.usual(kind)), ...listed]
    return all.length === 0 && statOf(path.join(this.root, 'SKILL.md')) ? [this.root] : all
  }

  /** The usual file, those that are listed, and what is written in place. */
  tables(key: string, usual: string, onBroken?: (file: string) => void): PluginFile[] {
    const declared = this.declared(key)
    const inline = declared
      .filter(isJsonObject)
      .map((values) => ({file: path.join(this.root, PLUGIN_JSON), text: '', values}))
    const listed = declared
      .filter((each) => !isJsonObject(each))
      .flatMap((written) => {
        const found = this.place(key, written)
        if (found.length === 0) onBroken?.(path.resolve(this.root, String(written)))
        return found
      })
    const files = [...new Set([...this.usual(usual), ...listed])].flatMap((file) => {
      try {
        const text = readUserFile(file) ?? ''
        return {file, text, values: parseJsonObject(text, file)}
      } catch (error) {
        this.faults.push(messageOf(error).replace(`${this.root}/`, '').replace(/\. .*/, ''))
        onBroken?.(file)
        return []
      }
    })
    return [...files, ...inline]
  }

  /** With the plugin's variables filled in and passed on. One that needs an answer from the user is left out. */
  servers(key: string, usual: string, variables: Record<string, string>): [string, unknown][] {
    const entries = this.tables(key, usual).flatMap(({values}) => {
      const table = values[key] ?? values
      return Object.entries(isJsonObject(table) ? table : {}).filter(([name]) => name !== '$schema')
    })
    return entries.flatMap(([name, server]): [string, unknown][] => {
      const asked = JSON.stringify(server).match(USER_CONFIG)
      if (asked) this.faults.push(`the server ${name} needs ${asked[0]}, which cc does not ask for`)
      const env = isJsonObject(server) && server.command && {...variables, ...(isJsonObject(server.env) && server.env)}
      return asked ? [] : [[name, withVariables(env ? {...(server as JsonObject), env} : server, variables)]]
    })
  }
}

/** What a marketplace's entry says of a plugin's parts. */
export const partsOfEntry = (entry: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => [...PART_KEYS, ...UNREAD_KEYS, 'version'].includes(key)))

export function readContents(plugin: {name: string; root: string; data: string; entry?: JsonObject}): Contents {
  const {name, root, data, entry = {}} = plugin
  if (!statOf(root)?.isDirectory()) throw new UsageError('its files are gone')
  const reader = new Reader(root, entry)
  const variables = {CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data}
  // Claude Code's names, so that the plugin's own rules and matchers fit its servers' tools.
  const servers = (key: string, usual: string): JsonObject =>
    Object.fromEntries(reader.servers(key, usual, variables).map(([own, server]) => [`plugin:${name}:${own}`, server]))
  let lostHooks: string | undefined
  const hookFiles = reader
    .tables('hooks', 'hooks/hooks.json', (file) => {
      lostHooks = file
    })
    .map(({values: {description: _, $schema: __, ...values}, ...rest}) => ({
      ...rest,
      values: {hooks: values.hooks ?? values},
    }))
  const version = reader.manifest.version ?? entry.version
  return {
    version: version === undefined ? undefined : String(version),
    variables,
    paths: {
      commands: reader.markdown('commands'),
      skills: reader.markdown('skills'),
      agents: reader.markdown('agents'),
      'output-styles': reader.markdown('output-styles'),
    },
    hookFiles,
    lostHooks,
    mcpServers: servers('mcpServers', '.mcp.json'),
    lspServers: servers('lspServers', '.lsp.json'),
    unread: [
      ...UNREAD_KEYS.filter((key) => reader.declared(key).length > 0).map((key) => `"${key}" in its manifest`),
      ...UNREAD_FILES.filter((file) => statOf(path.join(root, file))),
    ],
    faults: reader.faults,
  }
}
