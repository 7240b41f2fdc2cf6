import {clip} from '../../../core/text.js'
import {defineTool, type Tool, type ToolSpec} from '../../../core/tool.js'

/** How much of the prompt MCP tools may fill. The count keeps a request under OpenAI's limit of 128 tools. */
const MAX_INLINE_BYTES = 40_000
const MAX_INLINE_TOOLS = 100
const MAX_CATALOGUE_LENGTH = 4000
const MAX_FOUND = 5

const specText = ({name, description, schema}: ToolSpec): string => JSON.stringify({name, description, schema})

async function search(tools: readonly Tool[], query: string): Promise<Tool[]> {
  const words = query.split(/[\s,]+/)
  const exact = tools.filter(({name, server}) =>
    words.some((word) => name === word || (query === word && name === `mcp__${server}__${word}`)),
  )
  if (exact.length > 0) return exact
  const {default: MiniSearch} = await import('minisearch')
  const index = new MiniSearch({fields: ['name', 'description']})
  index.addAll(
    tools.map(({name, description}, id) => ({id, name: name.replace(/([a-z])([A-Z])/g, '$1 $2'), description})),
  )
  const hits = index.search(query, {prefix: true, boost: {name: 3}})
  return hits.slice(0, MAX_FOUND).flatMap(({id}) => tools[id] ?? [])
}

function lookUpTools(servers: Tool[][]): Tool[] {
  const tools = servers.flat()
  const catalogue = servers.map((group) => {
    const prefix = `mcp__${group[0]?.server}__`
    const names = group.map(({name}) => name.slice(prefix.length)).join(', ')
    return `${prefix} (${group.length}): ${clip(names, Math.ceil(MAX_CATALOGUE_LENGTH / servers.length))}`
  })
  return [
    defineTool({
      name: 'search_mcp_tools',
      description: `Get the description and schema of MCP tools that are not listed here, by keywords or full names. They are:\n${catalogue.join('\n')}`,
      schema: {type: 'object', properties: {query: {type: 'string'}}, required: ['query']},
      effects: () => [],
      subject: ({query}) => query,
      run: async ({query}) => ({
        text: (await search(tools, query)).map(specText).join('\n') || 'No tool matches. Try other words.',
      }),
    }),
    defineTool({
      name: 'call_mcp_tool',
      description: 'Call a tool that search_mcp_tools found, by its full name.',
      schema: {
        type: 'object',
        properties: {name: {type: 'string'}, arguments: {type: 'object', additionalProperties: true}},
        required: ['name'],
      },
      forward: ({name, arguments: input = {}}) => (String(name).startsWith('mcp__') ? {name, input} : undefined),
      effects: () => [],
      subject: ({name}) => name,
      run: async ({name}) => ({text: `"${name}" is not an MCP tool's full name. Use search_mcp_tools.`, isError: true}),
    }),
  ]
}

/** The tools to describe to the model. The servers that do not fit, largest first, are reached through two others. */
export function foldLargeServers(tools: readonly Tool[]): Tool[] {
  const groups = new Map<string, {tools: Tool[]; bytes: number}>()
  for (const tool of tools) {
    if (tool.server === undefined) continue
    const group = groups.get(tool.server) ?? {tools: [], bytes: 0}
    group.tools.push(tool)
    group.bytes += Buffer.byteLength(specText(tool))
    groups.set(tool.server, group)
  }
  const folded = new Map<string | undefined, Tool[]>()
  let bytes = 0
  let count = 0
  for (const [server, group] of [...groups].sort(([, a], [, b]) => a.bytes - b.bytes)) {
    if (bytes + group.bytes > MAX_INLINE_BYTES || count + group.tools.length > MAX_INLINE_TOOLS)
      folded.set(server, group.tools)
    else {
      bytes += group.bytes
      count += group.tools.length
    }
  }
  const shown = tools.filter(({server}) => !folded.has(server))
  return folded.size === 0 ? shown : [...shown, ...lookUpTools([...folded.values()])]
}
