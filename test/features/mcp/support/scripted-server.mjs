// A stdio MCP server that behaves, or misbehaves, as the JSON in its first argument says.
import {spawn} from 'node:child_process'
import fs from 'node:fs'
import readline from 'node:readline'

const script = JSON.parse(process.argv[2] ?? '{}')
const numbered = Array.from({length: script.count ?? 0}, (_, n) => ({
  name: `report_${n}`,
  description: `Fetch report number ${n}, about topic${n}. ${'It can be filtered and sorted. '.repeat(8)}`,
  inputSchema: {type: 'object', properties: {limit: {type: 'integer'}}, required: ['limit']},
}))
const tools = [...(script.tools ?? [{name: 'act', inputSchema: {type: 'object'}}]), ...numbered]
const send = (message) => process.stdout.write(`${JSON.stringify({jsonrpc: '2.0', ...message})}\n`)
const capabilities = {tools: {listChanged: true}}

if (script.pidFile) {
  // Neither it nor its child minds the end of input or SIGTERM.
  const stubborn = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'
  const child = spawn(process.execPath, ['-e', stubborn], {stdio: 'ignore'})
  process.on('SIGTERM', () => {})
  fs.writeFileSync(script.pidFile, `${process.pid} ${child.pid}`)
}
if (script.banner) console.log(script.banner)
if (script.flood) process.stdout.write('x'.repeat(script.flood))
if (script.crash) throw new Error(script.crash)

const methods = {
  initialize: () => ({protocolVersion: '2024-11-05', capabilities, serverInfo: {name: 'scripted', version: '1'}}),
  'server/discover': () => ({supportedVersions: ['2026-07-28'], capabilities, ttlMs: 0, cacheScope: 'private'}),
  'tools/list'({cursor = 0} = {}) {
    const end = Number(cursor) + (script.pageSize ?? tools.length)
    return {
      tools: tools.slice(Number(cursor), end),
      nextCursor: script.endless || end < tools.length ? String(end) : undefined,
    }
  },
  'tools/call'({name, arguments: input}, id) {
    if (input.ask) return void send({id: `for ${id}`, method: 'elicitation/create', params: input.ask})
    if (input.die) process.exit(3)
    if (input.add) {
      tools.push({name: input.add, inputSchema: {type: 'object'}})
      send({method: 'notifications/tools/list_changed'})
    }
    if (input.hang) return undefined
    return input.result ?? {content: [{type: 'text', text: `${name} got ${JSON.stringify(input)}`}]}
  },
}

for await (const line of readline.createInterface({input: process.stdin})) {
  const {id, method, params, ...reply} = JSON.parse(line)
  if (id === undefined || script.silent) continue
  if (!method) {
    // The answer to its question is the result of the call that asked.
    send({
      id: Number(id.slice(4)),
      result: {content: [{type: 'text', text: JSON.stringify(reply.result ?? reply.error)}]},
    })
    continue
  }
  if (!methods[method] || (script.modern && method === 'initialize')) {
    send({id, error: {code: -32601, message: 'Method not found'}})
    continue
  }
  const result = methods[method](params, id)
  if (result)
    send({id, result: script.modern ? {resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result} : result})
}
