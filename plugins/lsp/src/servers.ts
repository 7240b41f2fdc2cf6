import path from 'node:path'
import type {PluginContext} from 'cc-agent/plugin'
import {definitionsOf} from './definitions.js'
import {isInside} from './files.js'
import {Server} from './server.js'

export const NEEDS_TRUST =
  'A language server may run a project’s code, so none is started until you run "cc trust" or pass --trust.'

/** The servers that this conversation has started in this project, by name. */
export const startedServers = (cc: PluginContext): Map<string, Server> => cc.use(cc.projectRoot, () => new Map())

/** The server for a file, started at its first use, or the reason why there is none. */
export function serverFor(file: string, cc: PluginContext): Server | string {
  if (!isInside(cc.projectRoot, file)) return `${file} is outside the project.`
  const extension = path.extname(file).toLowerCase()
  const definition = definitionsOf(cc).find(({languages}) => Object.hasOwn(languages, extension))
  if (!definition) return `No language server is set up for "${extension}" files. "cc lsp" lists those that are.`
  if (!cc.trusted) return NEEDS_TRUST
  const started = startedServers(cc)
  const server = started.get(definition.name) ?? new Server(definition, cc)
  started.set(definition.name, server)
  return server
}
