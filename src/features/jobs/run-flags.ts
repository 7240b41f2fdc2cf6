import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import {defineFlags, type Values} from '../../engine/commands/index.js'

export const UNATTENDED_MAX_TURNS = 50
/** What a bare `--goal` stands for. */
export const ACTIVE_GOAL = 'active'

const MODEL = {helpGroup: 'model'}
const PERMISSIONS = {helpGroup: 'permission'}
const LIMITS = {helpGroup: 'limit'}
const CONTEXT = {helpGroup: 'context'}
const CONNECTIONS = {helpGroup: 'connection'}

/** The flags that shape a run, for every command that starts an agent. */
export const runFlags = defineFlags({
  provider: {
    type: 'string',
    ...MODEL,
    description: 'anthropic, openai, ollama, deepseek, dashscope, mistral, gemini or volcengine',
  },
  model: {type: 'string', ...MODEL, char: 'm', description: 'The model; each provider has a default'},
  'base-url': {type: 'string', ...MODEL, helpValue: 'URL', description: "A server that speaks the provider's API"},
  'fallback-model': {
    type: 'string',
    ...MODEL,
    multiple: true,
    description: 'Tried in order when the model is down or unknown (up to 3)',
  },
  think: {
    type: 'string',
    ...MODEL,
    helpValue: '[hard|ultra]',
    optionalValue: {bare: 'on', accepts: new RegExp(`^(${THINK_LEVELS.join('|')})$`, 'i')},
    description: 'Turn extended thinking on',
  },
  ultrathink: {type: 'boolean', ...MODEL, description: 'The same as --think ultra'},
  'thinking-budget': {
    type: 'integer',
    ...MODEL,
    min: 1,
    helpValue: 'TOKENS',
    description: 'For models that think to a budget',
  },
  effort: {type: 'string', ...MODEL, helpValue: EFFORTS.join('|'), description: 'How hard the model works'},
  fake: {type: 'string', ...MODEL, helpValue: 'FILE', description: 'Play a script of replies against the real tools'},
  record: {
    type: 'string',
    ...MODEL,
    helpValue: 'FILE',
    description: 'Write the replies of this run as a script for --fake',
  },

  'permission-mode': {
    type: 'string',
    ...PERMISSIONS,
    helpValue: 'MODE',
    description: 'plan, default, acceptEdits, workspace or bypassPermissions',
  },
  'allowed-tools': {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    aliases: ['allowedTools'],
    helpValue: 'TOOLS',
    description: 'Offer only these tools; one written as Tool(pattern) is allowed too',
  },
  'disallowed-tools': {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    aliases: ['disallowedTools'],
    helpValue: 'TOOLS',
    description: 'Deny these tools or rules',
  },
  tools: {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    helpValue: 'TOOLS',
    description: 'Offer only these built-in tools; "" is none and "default" is all',
  },
  'dangerously-skip-permissions': {
    type: 'boolean',
    ...PERMISSIONS,
    description: 'The same as --permission-mode bypassPermissions',
  },
  'add-dir': {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    helpValue: 'DIR',
    description: 'Another folder that the agent may read and edit',
  },
  settings: {type: 'string', ...PERMISSIONS, helpValue: 'FILE|JSON', description: 'Settings for this run'},
  'setting-sources': {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    helpValue: 'user,project,local',
    description: 'Read settings, memory and definitions from these only',
  },
  trust: {type: 'boolean', ...PERMISSIONS, description: "Trust the project's settings and hooks for this run"},
  'plugin-dir': {
    type: 'string',
    ...PERMISSIONS,
    multiple: true,
    helpValue: 'DIR',
    description: 'Load the plugin in this folder for this run only',
    exclusive: ['safe-mode', 'bare'],
  },
  'safe-mode': {
    type: 'boolean',
    ...PERMISSIONS,
    description: 'Run without hooks, memory, plugins and other customisation',
  },
  bare: {
    type: 'boolean',
    ...PERMISSIONS,
    description: 'Run without hooks, memory, plugins and registered MCP servers, but with skills and macros',
  },
  sandbox: {type: 'boolean', ...PERMISSIONS, description: "Run commands in the operating system's sandbox"},
  checkpoint: {
    type: 'boolean',
    ...PERMISSIONS,
    allowNo: true,
    description: 'Snapshot files before each change (default: in a git repository)',
  },

  'max-turns': {
    type: 'integer',
    ...LIMITS,
    min: 1,
    helpValue: 'N',
    description: `Model replies for one prompt (default: ${UNATTENDED_MAX_TURNS} when unattended)`,
  },
  'max-budget-usd': {type: 'dollars', ...LIMITS, description: 'Make no request once this much is spent'},
  tag: {
    type: 'string',
    ...LIMITS,
    multiple: true,
    helpValue: 'KEY=VALUE',
    description: 'Label the spending, for "cc cost --by tag:KEY"',
  },

  'system-prompt': {type: 'string', ...CONTEXT, helpValue: 'TEXT', description: 'Replace the system prompt'},
  'append-system-prompt': {type: 'string', ...CONTEXT, helpValue: 'TEXT', description: 'Add to the system prompt'},
  'system-prompt-file': {
    type: 'string',
    ...CONTEXT,
    helpValue: 'FILE',
    exclusive: ['system-prompt'],
    description: "Replace the system prompt with a file's text",
  },
  'append-system-prompt-file': {
    type: 'string',
    ...CONTEXT,
    helpValue: 'FILE',
    description: "Add a file's text to the system prompt",
  },
  'output-style': {
    type: 'string',
    ...CONTEXT,
    helpValue: 'NAME',
    description: 'Answer in a style; see "cc output-style list"',
  },
  agent: {
    type: 'string',
    ...CONTEXT,
    helpValue: 'NAME',
    description: 'Run as this sub-agent definition; see "cc agents list"',
  },
  agents: {
    type: 'string',
    ...CONTEXT,
    helpValue: 'FILE|JSON',
    description: 'Sub-agents for this run, as {"NAME": {"description": "…", "prompt": "…"}}',
  },
  goal: {
    type: 'string',
    ...CONTEXT,
    helpValue: '[ID]',
    optionalValue: {bare: ACTIVE_GOAL, accepts: /^goal-\d+$/i},
    description: 'Work toward a goal (default: the newest active one)',
  },

  'mcp-config': {
    type: 'string',
    ...CONNECTIONS,
    multiple: true,
    helpValue: 'FILE|JSON',
    description: 'MCP servers for this run',
  },
  'strict-mcp-config': {type: 'boolean', ...CONNECTIONS, description: 'Use only the servers of --mcp-config'},
  mcp: {
    type: 'boolean',
    ...CONNECTIONS,
    allowNo: true,
    description: 'Connect to the registered MCP servers (default: on)',
  },
  'project-mcp': {type: 'boolean', ...CONNECTIONS, description: "Start the servers in the project's .mcp.json"},
  ide: {
    type: 'boolean',
    ...CONNECTIONS,
    allowNo: true,
    description: "Connect to an editor (default: in the editor's terminal)",
  },
  pdh: {
    type: 'boolean',
    ...CONNECTIONS,
    allowNo: true,
    description: "Connect to a device bridge (default: in the app's terminal)",
  },
})

export const sessionFlags = defineFlags({
  resume: {
    type: 'string',
    ...CONTEXT,
    char: 'r',
    helpValue: '[ID]',
    optionalValue: {bare: '', accepts: /^[^-]/},
    exclusive: ['continue'],
    description: 'Go on with a stored session; at a terminal, leave out the id to pick one',
  },
  continue: {type: 'boolean', ...CONTEXT, char: 'c', description: "Go on with this project's last session"},
  'fork-session': {type: 'boolean', ...CONTEXT, description: 'Go on in a copy, and leave the stored session as it is'},
  'session-id': {type: 'string', ...CONTEXT, helpValue: 'UUID', description: 'The id to give a new or forked session'},
  'session-persistence': {
    type: 'boolean',
    ...CONTEXT,
    allowNo: true,
    description: 'Save the session, so that it can be resumed and its cost counted (default: on)',
  },
})

export type RunFlags = Values<typeof runFlags & typeof sessionFlags>
