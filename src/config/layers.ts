import fs from 'node:fs'
import path from 'node:path'
import type {Bundle} from '../core/bundle.js'
import {messageOf, refuseNewerFormat, UsageError} from '../core/errors.js'
import type {Host, Places} from '../core/host.js'
import type {JsonObject} from '../core/json.js'
import {isMissing, readUserFile, statOf} from '../platform/files.js'
import {inMainWorkTree} from '../platform/git.js'
import {ancestorsOf, isInside, resolveTyped} from '../platform/paths.js'
import {parseJsonObject, refuseRepeatedKeys} from './json-file.js'

export const CONFIG_FORMAT = 1

const RESTRICTIONS = /^(permissions(\.(deny|ask))?|hooks(\.PreToolUse)?|sandbox)$/
const POLICY_RULES = /^((env|llm)(\.\w+)*|availableModels|maxBudgetUsd|cleanupPeriodDays)$/

/** From highest to lowest. */
export type Scope = 'managed' | 'flag' | 'local' | 'project' | 'user' | 'config' | 'plugin'

/** One settings file. */
export interface Layer {
  scope: Scope
  /** Its path, or `--settings` for JSON given on the command line. */
  file: string
  text: string
  values: JsonObject
  /** False for the files of a project that is not trusted; what they would grant is gone from `values`. */
  trusted: boolean
  /**
   * Set on a file that is not the project's own, such as the repository root's seen from a package.
   * Its paths start at this folder, and it brings only restrictions and hooks.
   */
  folder?: string
  /** Set on a policy that CC_MANAGED_SETTINGS names, which anyone may have written. */
  isAdded?: boolean
}

/** The folders that hold a project's settings and definitions. */
export const SET_UP_FOLDERS: readonly string[] = ['.claude', '.chainlesschain']

export const isProjectLayer = ({scope}: Layer): boolean => scope === 'project' || scope === 'local'

export function settingsFile(scope: 'local' | 'project' | 'user' | 'config', places: Places, root: string): string {
  if (scope === 'config') return path.join(places.ccHome, 'config.json')
  if (scope === 'user') return path.join(places.claudeHome, 'settings.json')
  return path.join(root, '.claude', scope === 'local' ? 'settings.local.json' : 'settings.json')
}

/** A policy that is there, or is named, and cannot be read must not pass for no policy. */
function readPolicy<Value>(file: string, read: () => Value | undefined): Value {
  let cause = 'there is no such file, or it is a link to nothing'
  try {
    const value = read()
    if (value !== undefined) return value
  } catch (error) {
    if (error instanceof UsageError) throw error
    cause = messageOf(error)
  }
  throw new UsageError(`The policy ${file} cannot be read (${cause}), so nothing was run. Have it repaired.`)
}

/** A link to nothing counts, and so does what we may not look at. */
function isPresent(file: string): boolean {
  try {
    return fs.lstatSync(file, {throwIfNoEntry: false}) !== undefined
  } catch (error) {
    return !isMissing(error)
  }
}

/**
 * CC_MANAGED_SETTINGS adds a policy file; it cannot take the machine's own away. Nor can a program that gives the
 * library other variables take away the one that its process was given.
 */
export function managedLayers({env, places}: Host): Layer[] {
  const folder = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'
  const dropIns = path.join(folder, 'managed-settings.d')
  const names = isPresent(dropIns) ? readPolicy(dropIns, () => fs.readdirSync(dropIns)) : []
  const installed = [
    ...names
      .filter((name) => /\.json$/i.test(name))
      .sort()
      .reverse()
      .map((name) => path.join(dropIns, name)),
    ...[path.join(folder, 'managed-settings.json')].filter(isPresent),
  ]
  const added = [...new Set([process.env.CC_MANAGED_SETTINGS, env.CC_MANAGED_SETTINGS])].flatMap((typed) =>
    typed ? resolveTyped(typed, '.', places.home) : [],
  )
  const read = (file: string): Layer[] =>
    layerOf(
      'managed',
      file,
      readPolicy(file, () => readUserFile(file)),
    )
  return [...installed.flatMap(read), ...added.flatMap(read).map((layer) => ({...layer, isAdded: true}))]
}

function layerOf(scope: Scope, file: string, text = readUserFile(file)): Layer[] {
  if (text === undefined) return []
  const values = parseJsonObject(text, file)
  refuseRepeatedKeys(text, file, RESTRICTIONS)
  if (scope === 'managed') refuseRepeatedKeys(text, file, POLICY_RULES)
  return [{scope, file, text, values, trusted: true}]
}

function flagLayer(flag: string, cwd: string, home: string): Layer[] {
  if (flag.trimStart().startsWith('{')) return layerOf('flag', '--settings', flag)
  const layers = layerOf('flag', resolveTyped(flag, cwd, home))
  if (layers.length === 0) throw new UsageError(`--settings: there is no file ${flag}. Give a path, or JSON in { }.`)
  return layers
}

function configLayer(file: string): Layer[] {
  const layers = layerOf('config', file)
  const version = layers[0]?.values.version
  refuseNewerFormat(file, version, CONFIG_FORMAT)
  return layers
}

export const localFileIn = (folder: string): string => path.join(folder, '.claude', 'settings.local.json')

/** Git puts no local settings in a new worktree, so the main tree's stand in, or else restrict beside its own. */
function localLayers(folder: string, gitRoot: string | undefined): Layer[] {
  const [own, main] = [localFileIn(folder), localFileIn(inMainWorkTree(folder, gitRoot))]
  if (own === main || !statOf(own)) return layerOf('local', main)
  return [...layerOf('local', main).map((layer) => ({...layer, folder})), ...layerOf('local', own)]
}

const projectLayers = (folder: string): Layer[] => [
  ...layerOf('project', path.join(folder, '.claude', 'settings.json')),
  ...layerOf('project', path.join(folder, '.chainlesschain', 'config.json')),
]

/** The settings files of a folder other than the project's root, as they are written. */
export function layersOfFolder(folder: string, gitRoot?: string): Layer[] {
  return [...localLayers(folder, gitRoot), ...projectLayers(folder)].map((layer) => ({...layer, folder}))
}

/** Every settings file that exists, highest first. */
export function readLayers(
  host: Host,
  where: {cwd: string; projectRoot: string; gitRoot?: string},
  flag?: string,
): Layer[] {
  const {places} = host
  const fileOf = (scope: Parameters<typeof settingsFile>[0]): string => settingsFile(scope, places, where.projectRoot)
  const {projectRoot, gitRoot} = where
  // In the home folder, the "project" files are the user's own.
  const above = ancestorsOf(projectRoot).filter(
    (folder) => folder !== projectRoot && folder !== places.home && isInside(gitRoot ?? projectRoot, folder),
  )
  return [
    ...managedLayers(host),
    ...(flag === undefined ? [] : flagLayer(flag, where.cwd, places.home)),
    // Before the project's own, so that a package cannot switch off what the root switched on.
    ...above.reverse().flatMap((folder) => layersOfFolder(folder, gitRoot)),
    ...localLayers(projectRoot, gitRoot),
    ...(where.projectRoot === places.home ? [] : projectLayers(projectRoot)),
    ...layerOf('user', fileOf('user')),
    ...configLayer(fileOf('config')),
    ...layerOf('config', path.join(places.legacyHome, 'config.json')),
  ]
}

/** What plugins give as a settings file would. It ranks below every file. */
export function pluginLayers(bundles: readonly Bundle[]): Layer[] {
  return bundles.flatMap(({layer}) =>
    layer ? {...layer, scope: 'plugin', text: JSON.stringify(layer.values), trusted: true} : [],
  )
}
