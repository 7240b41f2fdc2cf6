import {SSEClientTransport, type Transport} from '@modelcontextprotocol/client'
import type {Project} from '../../../config/project.js'
import {resolveTyped} from '../../../platform/paths.js'
import {type Definition, type Endpoint, targetOf} from '../config/definition.js'
import {storedLogin, takesLogin} from '../oauth/bearer.js'
import {hostedTransport} from './hosted.js'
import {HttpTransport, namedFetch, retryingFetch, userAgent} from './http.js'
import {StdioTransport} from './stdio.js'

export async function createTransport(
  definition: Definition,
  endpoint: Endpoint,
  {host, env, workspace}: Project,
  {onRubbish, isStarting}: {onRubbish(text: string): void; isStarting(): boolean},
): Promise<Transport> {
  if (definition.hosted) return hostedTransport(definition.hosted)
  if (endpoint.transport === 'stdio') {
    const cwd = resolveTyped(endpoint.cwd ?? '.', definition.folder, host.places.home)
    const own = {CLAUDE_PROJECT_DIR: workspace.projectRoot, ...endpoint.env}
    return new StdioTransport({...endpoint, cwd, env: own}, env, onRubbish)
  }
  if (!URL.canParse(endpoint.url)) throw new Error(`${targetOf(definition.endpoint)} is not a valid URL`)
  // Checked here, because the platform's own complaint would quote the value.
  const [broken] = Object.entries(endpoint.headers).find(([, value]) => /[^\t\x20-\xff]/.test(value.trim())) ?? []
  if (broken) throw new Error(`its header ${broken} holds a character that HTTP does not allow`)
  if (endpoint.transport === 'ws') {
    const headers = {'user-agent': userAgent(host), ...endpoint.headers}
    return new (await import('./websocket.js')).WebSocketTransport({...endpoint, headers}, onRubbish)
  }
  const options = {
    fetch: retryingFetch(namedFetch(host), isStarting),
    redirectPolicy: 'same-origin' as const,
    requestInit: {headers: endpoint.headers},
    authProvider: takesLogin(endpoint) ? storedLogin(host, endpoint.url) : undefined,
  }
  const url = new URL(endpoint.url)
  return endpoint.transport === 'sse' ? new SSEClientTransport(url, options) : new HttpTransport(url, options)
}
