import {fork} from 'node:child_process'
import {once} from 'node:events'
import http from 'node:http'
import {createRequire} from 'node:module'
import {json} from 'node:stream/consumers'
import {fileURLToPath} from 'node:url'
import {onTestFinished} from 'vitest'
import {until} from '../../../support/world.mjs'

const here = (name) => fileURLToPath(new URL(name, import.meta.url))
const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')

export const BYPASS = ['--permission-mode', 'bypassPermissions']
export const configFlags = (mcpServers) => ['--mcp-config', JSON.stringify({mcpServers})]
export const scripted = (script = {}) => ({
  command: process.execPath,
  args: [here('scripted-server.mjs'), JSON.stringify(script)],
})
export const toolNames = (model, index = -1) => model.requests.at(index).tools.map(({name}) => name)

/** The entry for the real server-everything. Over HTTP and SSE it runs until the test ends, or `stop`. */
export async function everything(type, port = 0) {
  if (type === 'stdio') return {command: process.execPath, args: [EVERYTHING]}
  const options = {execArgv: ['-r', here('loopback.cjs')], env: {PORT: String(port)}, stdio: 'ignore'}
  const child = fork(EVERYTHING, [type === 'sse' ? 'sse' : 'streamableHttp'], options)
  const exited = once(child, 'exit')
  const stop = () => child.kill('SIGKILL') && exited
  onTestFinished(stop)
  const [bound] = await once(child, 'message')
  return {type, url: `http://127.0.0.1:${bound}/${type === 'sse' ? 'sse' : 'mcp'}`, port: bound, stop}
}

/** An HTTP server on loopback, until the test ends. */
export async function listen(handler) {
  const server = http.createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const {port} = server.address()
  return {server, port, origin: `http://127.0.0.1:${port}`}
}

/** Begins an event stream with these messages. */
export function openStream(response, ...messages) {
  response.writeHead(200, {'content-type': 'text/event-stream'}).flushHeaders()
  for (const message of messages) response.write(`data: ${JSON.stringify({jsonrpc: '2.0', ...message})}\n\n`)
  return response
}

/** A streamable HTTP server with the tool `act`. `steps` take over an MCP method, or `GET`; `usual` hands it back. */
export async function httpServer(steps = {}) {
  const seen = []
  const results = {
    initialize: {protocolVersion: '2025-11-25', capabilities: {tools: {}}, serverInfo: {name: 's', version: '1'}},
    'tools/list': {tools: [{name: 'act', inputSchema: {type: 'object'}}]},
  }
  const {origin} = await listen(async (request, response) => {
    const {headers} = request
    const {id, method: step, params} = request.method === 'POST' ? await json(request) : request
    seen.push({step, headers})
    const answer = (result) => openStream(response, {id, result}).end()
    const usual = () =>
      id === undefined ? response.writeHead(request.method === 'POST' ? 202 : 405).end() : answer(results[step] ?? {})
    ;(steps[step] ?? usual)({response, id, params, headers, answer, usual})
  })
  return {url: `${origin}/mcp`, seen}
}

/** Starts a headless conversation. `say` sends a prompt and resolves at its result. */
export function converse(world, flags, options) {
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json']
  const {child, output, done} = world.start(['agent', '-p', ...formats, ...flags], {input: null, ...options})
  const results = () => output.stdout.split('"type":"result"').length
  return {
    output,
    async say(content) {
      const before = results()
      child.stdin.write(`${JSON.stringify({type: 'user', message: {role: 'user', content}})}\n`)
      await until(() => results() > before, `a result; stderr: ${output.stderr}`)
    },
    end: () => child.stdin.end() && done,
  }
}
