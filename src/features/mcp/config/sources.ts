import path from 'node:path'
import {parseJsonObject} from '../../../config/json-file.js'
import {type Project, readsFrom} from '../../../config/project.js'
import {messageOf, UsageError} from '../../../core/errors.js'
import {isSwitchOn} from '../../../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../../core/json.js'
import type {McpOptions} from '../../../core/run-options.js'
import {readUserFile, statOf} from '../../../platform/files.js'
import {resolveTyped} from '../../../platform/paths.js'
import {
  DISABLED_PROJECT_SERVERS,
  ENABLE_ALL_PROJECT_SERVERS,
  ENABLED_PROJECT_SERVERS,
  MCP_SERVERS,
} from '../settings.js'
import {type Definition, parseEndpoint, RESERVED_NAMES} from './definition.js'
import {objectionTo} from './policy.js'

/** Claude Code keeps its history in the same file as its servers. */
const MAX_CLAUDE_STATE_BYTES = 64 * 1024 * 1024

type Warn = (text: string) => void

/** The `mcpServers` of one file. */
interface Listing {
  source: string
  servers: unknown
  folder?: string
  idle?(name: string, entry: JsonObject): string | undefined
  /** What is idle here stays so. */
  barred?: boolean
}

function serversIn(text: string, source: string): unknown {
  const values = parseJsonObject(text, source)
  const key = Object.keys(values).find((name) => /^(mcp[-_]?)?servers$/i.test(name))
  if (key !== undefined) return values[key]
  if (Object.values(values).every((entry) => isJsonObject(entry) && (entry.command || entry.url))) return values
  throw new UsageError(`${source} has no "mcpServers". Write {"mcpServers": {"NAME": {"command": "…"}}}.`)
}

function flagListing(flag: string, {workspace, host}: Project): Listing {
  if (flag.trimStart().startsWith('{')) return {source: '--mcp-config', servers: serversIn(flag, '--mcp-config')}
  const source = resolveTyped(flag, workspace.cwd, host.places.home)
  const text = readUserFile(source)
  if (text === undefined) throw new UsageError(`--mcp-config: there is no file ${flag}. Give a path, or JSON in { }.`)
  return {source, servers: serversIn(text, source)}
}

function registeredListings({settings}: Project): Listing[] {
  const idle: Listing['idle'] = (_, {autoConnect}) =>
    autoConnect === false ? 'added without --auto-connect' : undefined
  return settings.all(MCP_SERVERS).map(({value, layer}) => ({source: layer.file, servers: value, idle}))
}

/** What `claude mcp add` stored for this project and for the user. */
function claudeListings({host, workspace, options}: Project): Listing[] {
  const source = path.join(host.env.CLAUDE_CONFIG_DIR ? host.places.claudeHome : host.places.home, '.claude.json')
  const text = readUserFile(source, MAX_CLAUDE_STATE_BYTES)
  if (!text || !/"mcpServers"\s*:\s*\{\s*[^\s}]/.test(text)) return []
  const quick = tryParseJson(text)
  const state = isJsonObject(quick) ? quick : parseJsonObject(text, source)
  const projects = isJsonObject(state.projects) ? state.projects : {}
  const own = [workspace.cwd, workspace.projectRoot, workspace.gitRoot]
    .map((folder) => folder && projects[folder])
    .filter(isJsonObject)
  const disabled = own.flatMap(({disabledMcpServers}) => disabledMcpServers)
  const idle = (name: string): string | undefined => (disabled.includes(name) ? 'disabled in Claude Code' : undefined)
  const read = [...(readsFrom(options, 'local') ? own : []), ...(readsFrom(options, 'user') ? [state] : [])]
  return read.map(({mcpServers}) => ({source, servers: mcpServers ?? {}, idle}))
}

/** A checked-in file can start any program, so it takes the flag, or an approval in a trusted project. */
function projectListings(project: Project, options: McpOptions & {survey?: boolean}, warn: Warn): Listing[] {
  const {workspace, settings, host, trust, safeMode} = project
  const source = path.join(workspace.projectRoot, '.mcp.json')
  const asked = options.projectMcp ?? (options.mcp !== false && isSwitchOn(host.env.CC_PROJECT_MCP, false))
  if (!statOf(source)) {
    if (options.projectMcp) warn(`--project-mcp: there is no ${source}.`)
    return []
  }
  if (safeMode) {
    if (asked) warn(`--safe-mode leaves out the servers of ${source}.`)
    return []
  }
  const mayApprove = trust.trusted && options.mcp !== false && options.projectMcp !== false
  const all = asked || (mayApprove && settings.get(ENABLE_ALL_PROJECT_SERVERS))
  const approved = mayApprove ? settings.get(ENABLED_PROJECT_SERVERS) : []
  if (!all && approved.length === 0 && !options.survey) return []
  const idle = (name: string): string | undefined => {
    if (settings.get(DISABLED_PROJECT_SERVERS).includes(name)) return 'disabledMcpjsonServers names it'
    return all || approved.includes(name) ? undefined : 'needs --project-mcp'
  }
  const servers = serversIn(readUserFile(source) ?? '', source)
  return [{source, servers, folder: workspace.projectRoot, idle, barred: true}]
}

function definitionsIn(listing: Listing, project: Project, onFault: Warn): Definition[] {
  const {source, servers, folder = project.workspace.cwd} = listing
  if (!isJsonObject(servers))
    throw new UsageError(`${source}: "mcpServers" must be an object, with a key for each server.`)
  return Object.entries(servers).flatMap(([name, value]) => {
    try {
      if (RESERVED_NAMES.includes(name.toLowerCase()))
        throw new UsageError('that name is kept for a bridge. Rename it.')
      const entry = isJsonObject(value) ? value : {}
      const callTimeoutMs = Number(entry.timeout) >= 1000 ? Number(entry.timeout) : undefined
      const elicitation = String(entry.elicitation ?? 'ask').toLowerCase()
      if (!['ask', 'defaults'].includes(elicitation)) throw new UsageError('"elicitation" must be "ask" or "defaults".')
      const acceptsDefaults = elicitation === 'defaults'
      const definition = {name, source, folder, endpoint: parseEndpoint(value), callTimeoutMs, acceptsDefaults}
      const objection = objectionTo(definition, project)
      const idle = objection ?? listing.idle?.(name, entry) ?? (entry.disabled === true ? 'disabled' : undefined)
      return {...definition, idle, barred: objection !== undefined || (idle !== undefined && listing.barred)}
    } catch (error) {
      onFault(`MCP server "${name}" in ${source}: ${messageOf(error)}`)
      return []
    }
  })
}

/**
 * Every configured server; the first source to name one wins. With `survey`, those of an unapproved `.mcp.json` too.
 * A fault in what `--mcp-config` names stops the run, and one elsewhere is a warning.
 */
export function findDefinitions(project: Project, options: McpOptions & {survey?: boolean}, warn: Warn): Definition[] {
  const refuse = (text: string): never => {
    throw new UsageError(text)
  }
  const leniently = (read: (project: Project) => Listing[]): Definition[] => {
    try {
      return read(project).flatMap((listing) => definitionsIn(listing, project, warn))
    } catch (error) {
      warn(`${messageOf(error)} Its MCP servers are left out.`)
      return []
    }
  }
  const hosted = (options.hostedServers ?? []).flatMap((server) => {
    const listing = {source: 'the program', servers: {[server.name]: {command: server.name}}}
    return definitionsIn(listing, project, refuse).map((definition) => ({...definition, hosted: server}))
  })
  const all = [
    ...hosted,
    ...(options.mcpConfig ?? [])
      .toReversed()
      .flatMap((flag) => definitionsIn(flagListing(flag, project), project, refuse)),
    ...(options.mcp === false ? [] : [registeredListings, claudeListings].flatMap(leniently)),
    ...leniently(() => projectListings(project, options, warn)),
  ]
  return all.filter(({name}, index) => all.findIndex((other) => other.name === name) === index)
}

export function unknownServer(name: string, known: readonly {name: string}[]): UsageError {
  const advice =
    known.length > 0
      ? `The servers are: ${known.map((server) => server.name).join(', ')}.`
      : 'Add one with "cc mcp add".'
  return new UsageError(`There is no MCP server "${name}". ${advice}`)
}
