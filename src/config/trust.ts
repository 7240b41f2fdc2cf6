import path from 'node:path'
import type {Host, Workspace} from '../core/host.js'
import {isJsonObject, valueAt} from '../core/json.js'
import {readUserFile} from '../platform/files.js'
import {type Layer, readLayers} from './layers.js'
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

const isProjectLayer = ({scope}: Layer): boolean => scope === 'project' || scope === 'local'

function grantingFiles(layers: readonly Layer[], {projectRoot}: Where): GrantingFile[] {
  // A worktree also reads the main tree's local settings, which are trusted under the name that they have there.
  const localFile = path.join(projectRoot, '.claude', 'settings.local.json')
  const files: GrantingFile[] = layers.filter(isProjectLayer).map(({scope, file, values}) => ({
    file: scope === 'local' ? localFile : file,
    grants: splitSettings(values).grants,
  }))
  // An approval of `.mcp.json` grants whatever that file starts.
  for (const {grants} of files)
    if (grants.some(([key]) => MCP_APPROVALS.includes(key)))
      grants.push(['.mcp.json', readUserFile(path.join(projectRoot, '.mcp.json')) ?? ''])
  return [...files, ...frontmatterGrants(projectRoot)]
    .filter(({grants}) => grants.length > 0)
    .map(({file, grants}) => ({file: path.relative(projectRoot, file), grants}))
}

/** What the project's files would grant, as they are on disk now. */
export function readGrants(host: Host, where: Where): GrantingFile[] {
  if (where.projectRoot === host.places.home) return []
  return grantingFiles(readLayers(host, {...where, cwd: where.projectRoot}), where)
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
  return files.length > named.length ? [...named, `grants in ${files.length - named.length} more files`] : named
}

function withoutGrants(layer: Layer, layers: Layer[]): Layer {
  const {kept} = splitSettings(layer.values)
  const modeOf = ({values}: Layer): string => String(valueAt(values, 'permissions.defaultMode')).toLowerCase()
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
): {layers: Layer[]; trust: Trust} {
  const trusted = (confirmed: boolean): ReturnType<typeof applyTrust> => ({
    layers,
    trust: {trusted: true, confirmed, lapsed: false, withheld: [], withheldHooks: false},
  })
  // In the home folder, the "project" files are the user's own.
  if (trustedForThisRun || where.projectRoot === host.places.home) return trusted(true)
  const files = grantingFiles(layers, where)
  const record = new TrustStore(host, where).read()
  if (record && covers(record, files)) return trusted(record.confirmed)
  return {
    layers: layers.map((layer) => (isProjectLayer(layer) ? withoutGrants(layer, layers) : layer)),
    trust: {
      trusted: false,
      confirmed: false,
      lapsed: record !== undefined,
      withheld: describe(files),
      withheldHooks: files.some(({file, grants}) => file.endsWith('.json') && grants.some(([key]) => key === 'hooks')),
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
  const files = readGrants(host, workspace)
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
export async function keepingTrust(host: Host, where: Where, change: () => Promise<void>): Promise<void> {
  const store = new TrustStore(host, where)
  await store.locked(async () => {
    const before = readGrants(host, where)
    const nothingWithheld = before.length === 0 || covers(store.read(), before)
    await change()
    if (!nothingWithheld) return
    const after = readGrants(host, where)
    const known = new Set(before.map(digestOf))
    const changed = after.filter((file) => !known.has(digestOf(file)))
    if (changed.length <= 1 && changed.every(({file}) => file.endsWith('.json'))) remember(store, where, after, false)
  })
}
