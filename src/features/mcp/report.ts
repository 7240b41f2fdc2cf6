import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import type {Tool} from '../../core/tool.js'
import {type Definition, targetOf} from './config/definition.js'
import {promptsOf} from './prompts.js'
import type {Server} from './server.js'

export const NO_SERVERS = 'No MCP server is set up. Add one with "cc mcp add", or pass --mcp-config to "cc agent".'

/** Never the values of `env` or `headers`. */
export function describeDefinition({name, endpoint, source, idle}: Definition) {
  return {name, transport: endpoint.transport, target: targetOf(endpoint), autoConnect: !idle, reason: idle, source}
}

export function describeServer(server: Server, allTools: readonly Tool[]) {
  const {name, transport, target, source} = describeDefinition(server.definition)
  return {
    ...{name, status: server.status, problem: server.problem, transport, target, source},
    tools: allTools
      .filter((tool) => tool.server === server.label)
      .map(({name, description, schema}) => ({name, description, inputSchema: schema})),
    prompts: promptsOf(server).map(({name, description}) => ({name, description})),
    resources: server.hasResources,
  }
}

type Description = ReturnType<typeof describeServer>

export function serverText({name, status, problem, transport, target, source, tools, prompts}: Description): string {
  const rows = [...tools, ...prompts.map((prompt) => ({...prompt, name: `/${prompt.name}`}))]
  return [
    `${name}: ${status}${problem ? ` (${problem})` : ''}`,
    `  ${transport} ${target}, from ${source}`,
    formatTable(rows.map(({name, description}) => [`  ${name}`, oneLine(description, 70)])),
  ]
    .join('\n')
    .trimEnd()
}

export function overviewText(servers: Description[]): string {
  const rows = servers.map(({name, status, problem, transport, tools, prompts}) => [
    name,
    status,
    transport,
    problem ?? `${plural(tools.length, 'tool')}, ${plural(prompts.length, 'prompt')}`,
  ])
  return formatTable(rows)
}
