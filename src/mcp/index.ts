import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'
import type {McpOptions} from '../core/run-options.js'

/** The MCP servers, editor and device of one run. */
export interface Connections extends Extension {
  servers(): {name: string; status: string}[]
}

/** Starts connecting, and returns at once. */
export function openConnections(
  _project: Project,
  _options: McpOptions & {interactive?: boolean},
  _run: {mayRead(path: string): boolean; warn(text: string): void},
): Connections {
  return {servers: () => []}
}
