import path from 'node:path'
import type {Project} from '../../config/project.js'
import {STATUS_LINE} from '../../config/repl-preferences.js'
import {isSwitchOn} from '../../core/host.js'
import {isJsonObject} from '../../core/json.js'
import type {McpOptions} from '../../core/run-options.js'
import {resolveTyped} from '../../platform/paths.js'
import {HOOKS} from '../hooks/settings.js'
import {credentialStores, isCredential} from './credentials.js'
import {isBulkFolder, realDisk, walkTree} from './disk.js'

/** Files and folders with these names control what later runs may do, in any folder. */
export const PROTECTED_NAMES: readonly string[] = ['.git', '.claude', '.chainlesschain', '.mcp.json']

export const START_UP_FILES: readonly string[] = [
  ...['.profile', '.bashrc', '.bash_profile', '.bash_login', '.bash_logout', '.bash_aliases', '.kshrc', '.cshrc'],
  ...['.zshrc', '.zshenv', '.zprofile', '.zlogin', '.zlogout', '.tcshrc', '.config/fish'],
  ...['.gitconfig', '.config/git', '.claude.json', '.ssh'],
]
const SCRIPT_RUNNER = /^((ba|z|da)?sh|node|python[\d.]*|ruby|perl|php|bun|deno|tsx|source|\.)$/
const SCRIPT_NAME = /\.((ba|z)?sh|[cm]?[jt]s|py|rb|pl|php|jq|awk)$/

/** Every `command` under a hooks or status-line setting, with its `args`. */
function commandsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn)
  if (!isJsonObject(value)) return []
  if (typeof value.command !== 'string') return Object.values(value).flatMap(commandsIn)
  return [[value.command, ...(Array.isArray(value.args) ? value.args.map((arg) => `"${arg}"`) : [])].join(' ')]
}

/** The scripts that a command line names, including those that do not exist yet. */
function scriptsNamedBy(command: string, {workspace, host}: Project, root = workspace.projectRoot): string[] {
  return command.split(/[;&|\n]+/).flatMap((part) => {
    const words = (part.match(/(?:"[^"]*"|'[^']*'|[^\s"'<>()])+/g) ?? []).map((word) =>
      word
        .replace(/["']/g, '')
        .replace(/\$\{?(CLAUDE_PROJECT_DIR|CC_PROJECT_DIR|PWD)\b(:-[^}]*)?\}?/g, () => root)
        .replace(/^\$\{?HOME\b\}?/, '~'),
    )
    const program = words.findIndex((word) => !/^(\w+=|(env|exec)$)/.test(word))
    const isRun = (word: string, index: number): boolean =>
      index === program ? word.includes('/') : SCRIPT_RUNNER.test(path.basename(words[index - 1] ?? ''))
    return words
      .filter((word, index) => !word.startsWith('-') && (SCRIPT_NAME.test(word) || isRun(word, index)))
      .flatMap((word) => [workspace.cwd, root].map((from) => resolveTyped(word, from, host.places.home)))
      .filter((file) => realDisk.kindOf(file) !== 'folder')
  })
}

const withTargets = (files: string[]): string[] => [...new Set([...files, ...files.map(realDisk.realPath)])]

/** The files and folders whose content decides what later runs may do. Absolute; some may not exist. */
export function protectedPaths(project: Project, {mcpConfig = []}: Pick<McpOptions, 'mcpConfig'> = {}): string[] {
  const {workspace, settings} = project
  const {places} = project.host
  const folders = new Set([...workspace.roots, workspace.projectRoot, workspace.gitRoot ?? workspace.cwd])
  const commands = [...settings.all(HOOKS), ...settings.all(STATUS_LINE)]
  return withTargets([
    ...[...folders].flatMap((folder) => PROTECTED_NAMES.map((name) => path.join(folder, name))),
    places.ccHome,
    places.claudeHome,
    places.legacyHome,
    ...START_UP_FILES.map((name) => path.join(places.home, name)),
    ...settings.layers.map(({file}) => file).filter((file) => path.isAbsolute(file)),
    ...mcpConfig
      .filter((given) => !given.trimStart().startsWith('{'))
      .map((given) => resolveTyped(given, workspace.cwd, places.home)),
    ...commands.flatMap(({value, layer}) =>
      commandsIn(value).flatMap((command) => scriptsNamedBy(command, project, layer.folder)),
    ),
  ])
}

/** The stores that the credential guard covers, with where their links lead; undefined when it is off. */
export function guardedStores({host}: Project): string[] | undefined {
  return isSwitchOn(host.env.CC_CREDENTIAL_GUARD, true) ? withTargets(credentialStores(host)) : undefined
}

/** The credential files and folders that exist now, in the home folder and under the roots. Absolute, no globs. */
export function credentialPaths(project: Project): string[] {
  const stores = guardedStores(project)
  if (!stores) return []
  const found = [...stores]
  for (const root of project.workspace.roots)
    walkTree(realDisk, root, (file, {name, kind}) => {
      if (kind !== 'folder' && isCredential(file, []) && realDisk.kindOf(file) === 'file') found.push(file)
      return kind === 'folder' && !isBulkFolder(name)
    })
  return withTargets(found.filter(realDisk.kindOf))
}
