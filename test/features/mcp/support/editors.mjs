// Stand-ins for the two families of editor extension, and for the device app. Each tool returns its text blocks.
import {json} from 'node:stream/consumers'
import {WebSocketServer} from 'ws'
import {listen} from './servers.mjs'

export const TOKEN = 'bridge-token'

async function answer({id, method, params}, tools) {
  const results = {
    initialize: () => ({
      protocolVersion: '2024-11-05',
      capabilities: {tools: {}},
      serverInfo: {name: 'bridge', version: '1'},
    }),
    'tools/list': () => ({tools: Object.keys(tools).map((name) => ({name, inputSchema: {type: 'object'}}))}),
    async 'tools/call'() {
      if (!tools[params.name]) return {content: [], isError: true}
      const blocks = await tools[params.name](params.arguments)
      return {
        content: blocks.map((block) => ({
          type: 'text',
          text: typeof block === 'string' ? block : JSON.stringify(block),
        })),
      }
    },
  }
  return JSON.stringify({jsonrpc: '2.0', id, result: await results[method]()})
}

/** MCP over POST alone, behind a bearer token. */
export async function startHttpBridge(world, folder, tools, fields = {}) {
  const {port, origin} = await listen(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end()
    if (request.method !== 'POST') return response.writeHead(405).end()
    const message = await json(request)
    if (message.id === undefined) return response.writeHead(202).end()
    response.writeHead(200, {'content-type': 'application/json'}).end(await answer(message, tools))
  })
  const lock = {
    url: `${origin}/mcp`,
    port,
    transport: 'http',
    token: TOKEN,
    pid: process.pid,
    workspaceFolders: world.dir,
  }
  world.write(`~/.chainlesschain/${folder}/${port}.json`, {...lock, ...fields})
  return port
}

/** MCP over a WebSocket, which pushes the selection. */
export async function startSocketEditor(world, tools, selection) {
  const {server, port} = await listen()
  const verifyClient = ({req}) => req.headers['x-claude-code-ide-authorization'] === TOKEN
  new WebSocketServer({server, verifyClient}).on('connection', (socket) =>
    socket
      .on('error', () => {})
      .on('message', async (data) => {
        const message = JSON.parse(data)
        if (message.id !== undefined) socket.send(await answer(message, tools))
        else if (selection)
          socket.send(JSON.stringify({jsonrpc: '2.0', method: 'selection_changed', params: selection}))
      }),
  )
  const lock = {pid: process.pid, workspaceFolders: [world.dir], ideName: 'Socket', transport: 'ws', authToken: TOKEN}
  world.write(`~/.claude/ide/${port}.lock`, lock)
  return port
}
