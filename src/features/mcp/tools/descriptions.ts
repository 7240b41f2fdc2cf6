// These tools exist only while a server has resources. Rules and hooks must know their names before that.
import type {ToolDescription} from '../../../core/tool-description.js'
import {object, STRING} from '../../../core/tool-schema.js'

export const listResources = {
  name: 'list_mcp_resources',
  description: 'List the resources and URI templates of one MCP server, or of all.',
  summary: 'Lists the resources of [MCP servers](mcp.md); offered when one has any',
  schema: object({}, {server: STRING}),
  claudeName: 'ListMcpResourcesTool',
  effects: () => [],
} satisfies ToolDescription

export const readResource = {
  name: 'read_mcp_resource',
  description: 'Read a resource of an MCP server.',
  summary: 'Reads one of those resources',
  schema: object({server: STRING, uri: STRING}),
  claudeName: 'ReadMcpResourceTool',
  effects: ({server}) => (typeof server === 'string' ? [{kind: 'mcp', server, tool: 'read_mcp_resource'}] : []),
} satisfies ToolDescription
