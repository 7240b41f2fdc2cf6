import path from 'node:path'
import type {Host, Workspace} from '../core/host.js'
import {isJsonObject} from '../core/json.js'
import type {SettingDefinition} from '../core/setting.js'
import {plural} from '../core/text.js'
import {readUserFile} from '../platform/files.js'
import {findGitRoot} from '../platform/git.js'
import {modeOf, restrictionsOf} from './inherited.js'
import {isProjectLayer, type Layer, localFileIn, readLayers} from './layers.js'
import {frontmatterGrants} from './trust-frontmatter.js'
import {splitSettings} from './trust-settings.js'
import {type TrustRecord, TrustStore, type Where} from './trust-store.js'

export interface Trust {
  /** Whether what the project grants applies. */
  trusted: boolean
  /** A person vouched for the project as a whole, and not only for single rules that they added. */
  confirmed: boolean
  /** It was trusted, and what it grants has changed since. */
  lapsed: boolean
  /** What the project's settings would grant and do not, in words for the user. */
  withheld: string[]
  /** Withheld hooks may be guards, so a headless run does not go on without them. */
  withheldHooks: boolean
}

/** One file of a project, with the parts of it that need trust. */
export interface GrantingFile {
  /** Relative to the project's root. */
  file: string
  grants: [key: string, value: unknown][]
}

/** A `Project`, which imports this module. */
interface TrustedPlace {
  host: Host
  workspace: Workspace
  settings: {definitions: readonly SettingDefinition[]}
  reload(): void
}

const MAX_FILES_NAMED = 5
const MCP_APPROVALS = ['enableAllProjectMcpServers', 'enabledMcpjsonServers']
const WORDS = new Map([
  ['permissions.allow', 'allow rules'],
  ['permissions.defaultMode', 'the permission mode'],
  ['permissions.additionalDirectories', 'extra directories'],
  ['statusLine', 'the status line'],
  ['llm', 'provider settings (llm)'],
])

/** A worktree also reads the main tree's local settings, which are trusted under the name that they have there. */
const trustedNameOf = ({scope, file}: Layer, folder: string): string => (scope === 'local' ? localFileIn(folder) : file)

function settingsGrants(layer: Layer, folder: string, definitions: readonly SettingDefinition[]): GrantingFile {
  const {grants} = splitSettings(layer.values, definitions)
  // An approval of `.mcp.json` grants whatever that file starts.
  if (grants.some(([key]) => MCP_APPROVALS.includes(key)))
    grants.push(['.mcp.json', readUserFile(path.join(folder, '.mcp.json')) ?? ''])
  return {file: path.relative(folder, trustedNameOf(layer, folder)), grants}
}

function grantingFiles(
  layers: readonly Layer[],
  {projectRoot}: Where,
  definitions: readonly SettingDefinition[],
): GrantingFile[] {
  return [
    ...layers
      .filter((layer) => isProjectLayer(layer) && !layer.folder)
      .map((own) => settingsGrants(own, projectRoot, definitions))
      .filter(({grants}) => grants.length > 0),
    ...frontmatterGrants(projectRoot),
  ]
}

/** Of a file of another folder, only the hooks can be trusted from here. Empty when it has none. */
function inheritedHooks(layer: Layer, {projectRoot}: Where, definitions: readonly SettingDefinition[]): GrantingFile[] {
  if (!layer.folder) return []
  const grants = splitSettings(layer.values, definitions).grants.filter(([key]) => key === 'hooks')
  return grants.length > 0 ? [{file: path.relative(projectRoot, trustedNameOf(layer, layer.folder)), grants}] : []
}

/** Whether `cc trust` was run in the folder that a file belongs to, with the file as it is now. */
export function trustsHooksOf(
  layer: Layer,
  folder: string,
  host: Host,
  definitions: readonly SettingDefinition[],
): boolean {
  const record = new TrustStore(host, {projectRoot: folder, gitRoot: findGitRoot(folder)}).read()
  return covers(record, [settingsGrants(layer, folder, definitions)])
}

function grantsOnDisk({host, workspace: where, settings: {definitions}}: TrustedPlace): {
  own: GrantingFile[]
  inherited: GrantingFile[]
} {
  if (where.projectRoot === host.places.home) return {own: [], inherited: []}
  const layers = readLayers(host, {...where, cwd: where.projectRoot})
  return {
    own: grantingFiles(layers, where, definitions),
    inherited: layers.flatMap((layer) => inheritedHooks(layer, where, definitions)),
  }
}

/** What the project's files, and the hooks above it, would grant as they are on disk now. */
export function readGrants(project: TrustedPlace): GrantingFile[] {
  const {own, inherited} = grantsOnDisk(project)
  return [...inherited, ...own]
}

/** Layout, comments and the order of keys are no part of it. */
function digestOf({file, grants}: GrantingFile): string {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : Number(a > b))
  const text = JSON.stringify([file, [...grants].sort(byKey)], (_, value: unknown) =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(byKey)) : value,
  )
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex')
}

function covers(record: TrustRecord | undefined, files: GrantingFile[]): boolean {
  const digests = new Set(Object.values(record?.checkouts ?? {}).flat())
  return record !== undefined && files.every((file) => digests.has(digestOf(file)))
}

function describe(files: GrantingFile[]): string[] {
  const named = files.slice(0, MAX_FILES_NAMED).map(({file, grants}) => {
    const parts = new Set(grants.map(([key]) => WORDS.get(key) ?? key))
    return `${[...parts].join(', ')} in ${file}`
  })
  return files.length > named.length
    ? [...named, `grants in ${plural(files.length - named.length, 'more file')}`]
    : named
}

function withoutGrants(layer: Layer, layers: Layer[], definitions: readonly SettingDefinition[]): Layer {
  const {kept} = splitSettings(layer.values, definitions)
  // Even the default mode would loosen a stricter one of the user's.
  const userIsStricter = layers.some((other) => !isProjectLayer(other) && ['plan', 'dontask'].includes(modeOf(other)))
  if (userIsStricter && modeOf(layer) !== 'plan' && isJsonObject(kept.permissions)) delete kept.permissions.defaultMode
  return {...layer, values: kept, trusted: false}
}

/** Decides whether the project is trusted, and takes from its layers what it may not grant otherwise. */
export function applyTrust(
  layers: Layer[],
  host: Host,
  where: Where,
  trustedForThisRun: boolean,
  definitions: readonly SettingDefinition[],
): {layers: Layer[]; trust: Trust} {
  // In the home folder, the "project" files are the user's own.
  const trustsAll = trustedForThisRun || where.projectRoot === host.places.home
  const files = trustsAll ? [] : grantingFiles(layers, where, definitions)
  const record = trustsAll ? undefined : new TrustStore(host, where).read()
  const trusted = trustsAll || covers(record, files)
  const withheld = trusted ? [] : [...files]
  const applied = layers.map((layer) => {
    if (!layer.folder) return trusted || !isProjectLayer(layer) ? layer : withoutGrants(layer, layers, definitions)
    const hooks = inheritedHooks(layer, where, definitions)
    const mayRun =
      trustsAll || hooks.length === 0 || covers(record, hooks) || trustsHooksOf(layer, layer.folder, host, definitions)
    if (!mayRun) withheld.unshift(...hooks)
    return restrictionsOf(layer, layers, mayRun, definitions)
  })
  return {
    layers: applied,
    trust: {
      trusted,
      confirmed: trustsAll || (trusted && record?.confirmed === true),
      lapsed: !trusted && record !== undefined,
      withheld: describe(withheld),
      withheldHooks: withheld.some(
        ({file, grants}) => file.endsWith('.json') && grants.some(([key]) => key === 'hooks'),
      ),
    },
  }
}

function remember(store: TrustStore, where: Where, files: GrantingFile[], confirmed: boolean): void {
  const old = store.read()
  store.write({
    confirmed: confirmed || old?.confirmed === true,
    checkouts: {...old?.checkouts, [where.projectRoot]: files.map(digestOf)},
  })
}

/** Remembers the project as trusted and reloads it. Returns what it now grants. */
export async function grantTrust(project: TrustedPlace): Promise<GrantingFile[]> {
  const {host, workspace} = project
  const store = new TrustStore(host, workspace)
  const files = readGrants(project)
  await store.locked(() => remember(store, workspace, files, true))
  project.reload()
  return files
}

/** Forgets the trust of the project and of its worktrees. Returns whether there was any. */
export async function revokeTrust(project: TrustedPlace): Promise<boolean> {
  const store = new TrustStore(project.host, project.workspace)
  const existed = await store.locked(() => store.remove())
  project.reload()
  return existed
}

/**
 * Makes a change of ours to the project's settings without letting its stored trust lapse.
 * Nothing is stored if the project had a grant without trust, so that one never rides along.
 */
export async function keepingTrust(project: TrustedPlace, change: () => Promise<void>): Promise<void> {
  const {host, workspace: where} = project
  const store = new TrustStore(host, where)
  await store.locked(async () => {
    const before = grantsOnDisk(project).own
    const nothingWithheld = before.length === 0 || covers(store.read(), before)
    await change()
    if (!nothingWithheld) return
    const {own: after, inherited} = grantsOnDisk(project)
    const stillTrusted = inherited.filter((file) => covers(store.read(), [file]))
    const known = new Set(before.map(digestOf))
    const changed = after.filter((file) => !known.has(digestOf(file)))
    if (changed.length <= 1 && changed.every(({file}) => file.endsWith('.json')))
      remember(store, where, [...stillTrusted, ...after], false)
  })
}
