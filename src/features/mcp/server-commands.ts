import {defineArgs, defineCommand, jsonFlag} from '../../engine/commands/index.js'

const handlers = () => import('./handlers.js')
const oauth = () => import('./oauth/handlers.js')

const serverArgument = defineArgs({server: {description: 'Its URL or name', required: true}})

export const serverCommands = [
  defineCommand({
    name: 'mcp add',
    description: 'Register an MCP server for all your projects',
    examples: [
      'cc mcp add files -c npx -a "-y,@modelcontextprotocol/server-filesystem,." --auto-connect',
      'cc mcp add notes --auto-connect -e NOTES_DIR=/srv/notes -- python -u server.py',
      "cc mcp add tracker -u https://mcp.example.com/mcp -H 'Authorization: Bearer ${TRACKER_TOKEN}' --auto-connect",
    ],
    strict: false,
    args: {name: {description: 'Its tools become mcp__NAME__TOOL', required: true}},
    flags: {
      command: {
        type: 'string',
        char: 'c',
        description: 'The program of a stdio server; or put it after --',
        exclusive: ['url'],
      },
      args: {
        type: 'string',
        char: 'a',
        description: 'Its arguments, separated by commas',
        dependsOn: ['command'],
        anyValue: true,
      },
      url: {type: 'string', char: 'u', description: 'The address of a remote server'},
      transport: {type: 'string', char: 't', description: 'stdio, http, sse or ws, if the address does not tell'},
      env: {type: 'string', char: 'e', multiple: true, description: 'NAME=VALUE for a stdio server'},
      header: {type: 'string', char: 'H', multiple: true, description: '"Name: value" for a remote server'},
      'auto-connect': {type: 'boolean', description: 'Connect in every run, not only after /mcp connect'},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).add(call),
  }),
  defineCommand({
    name: 'mcp remove',
    description: 'Remove a server that "cc mcp add" registered',
    examples: ['cc mcp remove tracker'],
    args: {name: {description: "The server's name", required: true}},
    flags: jsonFlag,
    run: async (call) => (await handlers()).remove(call),
  }),
  defineCommand({
    name: 'mcp list',
    description: 'List the MCP servers that are set up, without starting any',
    examples: ['cc mcp list', 'cc mcp list --json'],
    flags: jsonFlag,
    run: async (call) => (await handlers()).list(call),
  }),
  defineCommand({
    name: 'mcp tools',
    description: 'Connect to MCP servers, and list their tools and prompts',
    examples: ['cc mcp tools', 'cc mcp tools tracker --json', 'cc mcp tools --mcp-config mcp.json'],
    args: {name: {description: 'One server; by default, all'}},
    flags: {
      'mcp-config': {type: 'string', multiple: true, description: 'A file of more servers, or its JSON'},
      'project-mcp': {type: 'boolean', description: "Start the servers of the project's .mcp.json too"},
      ...jsonFlag,
    },
    run: async (call) => (await handlers()).listTools(call),
  }),
  defineCommand({
    name: 'mcp login',
    description: 'Log in to a remote MCP server with OAuth',
    examples: [
      'cc mcp login https://mcp.example.com/mcp',
      'cc mcp login tracker --no-open --port 8765',
      'cc mcp login tracker --client-credentials --client-id ci',
    ],
    args: serverArgument,
    flags: {
      scope: {type: 'string', description: 'The scopes to ask for, separated by spaces'},
      'client-id': {
        type: 'string',
        description: 'A client that is registered already; MCP_CLIENT_SECRET gives its secret',
      },
      'client-credentials': {
        type: 'boolean',
        description: 'Log in as the client itself, with no browser, as in CI',
        exclusive: ['port'],
      },
      'private-key': {
        type: 'string',
        helpValue: 'FILE',
        description: 'A PEM key that signs for the client, in place of its secret',
        dependsOn: ['client-credentials'],
      },
      issuer: {
        type: 'string',
        helpValue: 'URL',
        description: 'The only authorization server that may be sent the credentials',
        dependsOn: ['client-credentials'],
      },
      port: {type: 'integer', min: 0, max: 65_535, description: 'The loopback port that the browser comes back to'},
      'no-open': {type: 'boolean', description: 'Only print the address to visit', aliases: ['no-browser']},
      ...jsonFlag,
    },
    run: async (call) => (await oauth()).login(call),
  }),
  defineCommand({
    name: 'mcp logout',
    description: 'Delete the stored login of a remote MCP server',
    examples: ['cc mcp logout tracker', 'cc mcp logout https://mcp.example.com/mcp'],
    args: serverArgument,
    flags: jsonFlag,
    run: async (call) => (await oauth()).logout(call),
  }),
]
