import type {Project} from '../../../config/project.js'
import {messageOf, UsageError} from '../../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import {parseEndpoint, RESERVED_NAMES} from './definition.js'
import {findDefinitions, unknownServer} from './sources.js'

export interface Registration {
  name: string
  /** A URL, or a command and its arguments. */
  target: string[]
  transport?: string
  /** Each `NAME=value`. */
  env?: string[]
  /** Each `Name: value` or `Name=value`. */
  headers?: string[]
  autoConnect: boolean
}

function pairsOf(flag: string, pattern: RegExp, written: string[] = []): JsonObject | undefined {
  const pairs = written.map((text) => {
    const [, name, value] = pattern.exec(text) ?? []
    if (name === undefined) throw new UsageError(`${flag} takes NAME=VALUE. Give a name before each value.`)
    return [name, value]
  })
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined
}

function entryFor({target: [first = '', ...args], transport, env, headers, autoConnect}: Registration): JsonObject {
  const isUrl = /^(https?|wss?):\/\//i.test(first)
  if (isUrl && !URL.canParse(first) && !first.includes('${')) throw new UsageError('that is not a valid URL. Check it.')
  if (isUrl ? args.length > 0 || env : headers)
    throw new UsageError('arguments and --env go with a command, and --header with a URL. Leave out the others.')
  const fields = isUrl
    ? {url: first, headers: pairsOf('--header', /^([\w-]+)\s*[:=]\s*(.*)$/, headers)}
    : {command: first, args, env: pairsOf('--env', /^(\w+)=(.*)$/s, env)}
  return {type: parseEndpoint({type: transport, ...fields}).transport, ...fields, autoConnect}
}

/** Stores a server in the user's `config.json`, in place of any of that name. */
export async function register(
  project: Project,
  registration: Registration,
): Promise<{file: string; replaced: boolean}> {
  const {name} = registration
  let entry: JsonObject
  try {
    if (!/^[A-Za-z0-9][\w-]*$/.test(name))
      throw new UsageError('a name has only letters, digits, "-" and "_". Pick another.')
    if (RESERVED_NAMES.includes(name.toLowerCase()))
      throw new UsageError('that name is kept for a bridge. Pick another.')
    entry = entryFor(registration)
  } catch (error) {
    throw new UsageError(`Cannot add "${name}": ${messageOf(error)}`)
  }
  let replaced = false
  const file = await project.edit('config', (current) => {
    replaced = holds(current, name)
    return [{path: ['mcpServers', name], value: entry}]
  })
  return {file, replaced}
}

function holds({mcpServers}: JsonObject, name: string): boolean {
  return isJsonObject(mcpServers) && Object.hasOwn(mcpServers, name)
}

/** Returns the file that the server was in. */
export function unregister(project: Project, name: string): Promise<string> {
  return project.edit('config', (current) => {
    if (holds(current, name)) return [{path: ['mcpServers', name], value: undefined}]
    const known = findDefinitions(project, {survey: true}, () => {})
    const source = known.find((definition) => definition.name === name)?.source
    throw source
      ? new UsageError(`"${name}" is in ${source}, which cc does not edit. Remove it there.`)
      : unknownServer(name, known)
  })
}
