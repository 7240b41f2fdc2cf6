// What a plugin adds beside its commands, and what it holds that is not loaded.
import path from 'node:path'
import {isJsonObject, valueAt} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import {listFolder, statOf} from '../../platform/files.js'
import {MARKDOWN_FOLDERS} from './format.js'
import type {CcPlugin} from './plugin.js'
import type {PluginTools} from './tools.js'

const LABELS = {
  tools: 'Tools',
  hooks: 'Hooks',
  providers: 'Providers',
  observer: 'Observer',
  mcpServers: 'MCP servers',
  languageServers: 'Language servers',
  rules: 'Rules',
  settings: 'Settings',
  skills: 'Skills',
  agents: 'Agents',
  outputStyles: 'Output styles',
  notLoaded: 'Not loaded',
} as const

export type Summary = Record<keyof typeof LABELS, string[]>

/** Where a Claude Code plugin keeps its parts, and where an oclif plugin declares the same. */
const FOREIGN_FILES = {
  'hooks/hooks.json': 'declare hooks under "oclif.hooks"',
  '.mcp.json': 'declare servers under "oclif.cc.mcpServers"',
  '.lsp.json': 'language servers are set under "plugins.lsp.servers"',
}

const namesIn = (folder: string): string[] =>
  listFolder(folder).flatMap((entry) => {
    if (/\.md$/i.test(entry.name)) return entry.name.slice(0, -3)
    return entry.isDirectory() && namesIn(path.join(folder, entry.name)).length > 0 ? entry.name : []
  })

function notLoadedIn({root, markdown, pjson}: CcPlugin): string[] {
  const folders = [...new Set([root, markdown ?? root])]
  const files = Object.entries(FOREIGN_FILES).flatMap(([name, advice]) =>
    folders
      .map((folder) => path.join(folder, name))
      .filter((file) => statOf(file))
      .map((file) => `${path.relative(root, file)} (${advice})`),
  )
  const unnamed = MARKDOWN_FOLDERS.filter((name) => !markdown && namesIn(path.join(root, name)).length > 0)
  return [
    ...files,
    ...unnamed.map((name) => `the Markdown in ${name}/ (set "oclif.cc.markdown" to ".")`),
    ...[pjson.oclif?.plugins ?? []].flat().map((name) => `the oclif plugin ${name} (install it by itself)`),
  ]
}

export function describeServer([name, entry]: [string, unknown]): string {
  const words = ['url', 'command', 'args'].flatMap((key) => valueAt(entry, key) ?? [])
  return `${name} (${oneLine(words.join(' '), 200)})`
}

export function summaryOf(plugin: CcPlugin, {tools, clashes}: PluginTools): Summary {
  const {name, markdown, parts} = plugin
  const {mcpServers, permissions} = parts.values
  const markdownIn = (folder: string): string[] => (markdown ? namesIn(path.join(markdown, folder)) : [])
  return {
    tools: tools.filter((tool) => tool.plugin === name).map((tool) => tool.name),
    hooks: parts.hooks.map(({event, matcher}) => (matcher ? `${event} on ${matcher}` : event)),
    providers: parts.providers.map((provider) => provider.name),
    observer: parts.observer === undefined ? [] : [parts.observer],
    mcpServers: Object.entries(isJsonObject(mcpServers) ? mcpServers : {}).map(describeServer),
    languageServers: [],
    rules: ['deny', 'ask'].flatMap((kind) =>
      [valueAt(permissions, kind) ?? []].flat().map((rule) => `${kind} ${rule}`),
    ),
    settings: parts.settings.map(({key}) => key),
    skills: markdownIn('skills'),
    agents: markdownIn('agents'),
    outputStyles: markdownIn('output-styles'),
    notLoaded: [...notLoadedIn(plugin), ...clashes.flatMap((clash) => (clash.plugin === name ? clash.text : []))],
  }
}

/** A line for each kind that the plugin has. */
export function describeSummary(summary: Summary): string[] {
  return Object.entries(LABELS).flatMap(([kind, label]) => {
    const items = summary[kind as keyof Summary]
    return items.length > 0 ? `${label}: ${items.join(kind === 'notLoaded' ? '; ' : ', ')}` : []
  })
}
