import {isJsonObject} from '../../core/json.js'
import {defineSetting, harmlessWhen, SWITCH, TEXT, TEXT_LIST} from '../../core/setting.js'

const section = 'MCP and bridges'
const NAMES = {section, schema: TEXT_LIST, default: [], merge: 'list'} as const
const SERVER = {
  type: 'object',
  properties: {serverName: TEXT, serverCommand: TEXT_LIST, serverUrl: TEXT},
  additionalProperties: false,
} as const
const POLICY = {
  section,
  schema: {anyOf: [{type: 'array', items: {anyOf: [TEXT, SERVER]}}, TEXT, SERVER]},
  expected: 'a list of servers, such as [{"serverName": "github"}]',
  readerChecks: true,
  merge: 'each',
  restricts: true,
} as const

export const MCP_SERVERS = defineSetting({
  key: 'mcpServers',
  section,
  schema: {type: 'object'},
  readerChecks: true,
  merge: 'each',
  scope: 'config',
  description: 'In `config.json`: the [MCP servers](mcp.md) of `cc mcp add`',
})

export const ENABLE_ALL_PROJECT_SERVERS = defineSetting({
  key: 'enableAllProjectMcpServers',
  section,
  schema: SWITCH,
  default: false,
  trust: harmlessWhen(false),
  description: 'In a trusted project: starts all the servers of `.mcp.json`',
})

export const ENABLED_PROJECT_SERVERS = defineSetting({
  ...NAMES,
  key: 'enabledMcpjsonServers',
  description: 'In a trusted project: the servers of `.mcp.json` to start',
})

export const DISABLED_PROJECT_SERVERS = defineSetting({
  ...NAMES,
  key: 'disabledMcpjsonServers',
  trust: 'harmless',
  restricts: true,
  mistakenFor: ['disabledMcpServers'],
  description: 'Servers of `.mcp.json` that stay off',
})

export const ALLOWED_SERVERS = defineSetting({
  ...POLICY,
  key: 'allowedMcpServers',
  description: 'The only MCP servers that may start',
})

export const DENIED_SERVERS = defineSetting({
  ...POLICY,
  key: 'deniedMcpServers',
  canRead: isReadableRule,
  trust: 'harmless',
  mistakenFor: ['blockedMcpServers', 'disallowedMcpServers'],
  description: 'MCP servers that may not start',
})

export const MCP_SETTINGS = [
  MCP_SERVERS,
  ENABLE_ALL_PROJECT_SERVERS,
  ENABLED_PROJECT_SERVERS,
  DISABLED_PROJECT_SERVERS,
  ALLOWED_SERVERS,
  DENIED_SERVERS,
]

export function isReadableRule(rule: unknown): boolean {
  if (!isJsonObject(rule)) return rule === null || typeof rule === 'string'
  return typeof (rule.serverName ?? rule.serverUrl) === 'string' || Array.isArray(rule.serverCommand)
}
