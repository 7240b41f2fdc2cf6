import type {Project} from '../../../config/project.js'
import {UsageError} from '../../../core/errors.js'
import {expandEndpoint, parseEndpoint, type RemoteEndpoint} from '../config/definition.js'
import {findDefinitions, unknownServer} from '../config/sources.js'

/** The server that `cc mcp login` or `logout` was given, by its URL or its name. */
export function loginTarget(project: Project, target: string, warn: (text: string) => void): RemoteEndpoint {
  const known = findDefinitions(project, {survey: true}, warn)
  const isUrl = /^https?:\/\//i.test(target)
  const found = known.find(({name, endpoint}) => name === target || ('url' in endpoint && endpoint.url === target))
  // An unapproved `.mcp.json` could put any variable of ours into the request.
  if (found?.barred && !isUrl) throw new UsageError(`"${target}" is off (${found.idle}). Give its URL instead.`)
  if (!found && !isUrl) throw unknownServer(target, known)
  const written = found && !found.barred ? found.endpoint : parseEndpoint({url: target})
  const endpoint = expandEndpoint(written, project.env, (variable) => warn(`\${${variable}} is not set.`))
  if (endpoint.transport === 'stdio' || endpoint.transport === 'ws')
    throw new UsageError(`"${target}" is a ${endpoint.transport} server. Only HTTP and SSE servers have a login.`)
  if (!URL.canParse(endpoint.url)) throw new UsageError(`The URL of "${target}" is not valid. Check it.`)
  return endpoint
}
