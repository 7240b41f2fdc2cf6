import {expect} from 'vitest'
import {WebSocketServer} from 'ws'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, configFlags, httpServer, listen, openStream, toolNames} from './support/servers.mjs'

const said = (text) => ({content: [{type: 'text', text}]})

/** The result that the model gets from one call of `act`. */
async function act({world, model}, entry) {
  model.script(call('mcp__s__act'), {text: 'done'})
  await world.agent('go', [...configFlags({s: entry}), ...BYPASS])
  return model.resultsOf()[0]
}

const statusOf = async (world, entry, env) =>
  (await world.cc(['mcp', 'tools', '--json', ...configFlags({s: entry})], {env})).stdout

test.for([
  [{}, /^cc-agent\/\d/],
  [{'User-Agent': 'mine/1'}, /^mine\/1$/],
])('every request names its client, given the headers %j', async ([headers, name], {world}) => {
  const {url, seen} = await httpServer()
  const socket = await listen()
  new WebSocketServer({server: socket.server}).on('connection', (open, request) => {
    seen.push({step: 'socket', headers: request.headers})
    open.close()
  })
  await world.cc([
    'mcp',
    'tools',
    ...configFlags({s: {url, headers}, w: {url: `ws://127.0.0.1:${socket.port}`, headers}}),
  ])
  expect(seen.map(({step}) => step)).toEqual(expect.arrayContaining(['initialize', 'tools/list', 'socket']))
  for (const {headers} of seen) expect(headers['user-agent']).toMatch(name)
})

test.for([
  ['is cut', (response) => openStream(response).write(': working\n\n', () => response.destroy())],
  ['ends with no answer', (response) => openStream(response).end()],
  ['cannot be resumed', (response) => openStream(response).end('id: 1\nretry: 10\ndata:\n\n')],
  [
    'is half a JSON body',
    (out) => out.writeHead(200, {'content-type': 'application/json'}).write('{', () => out.destroy()),
  ],
  ['never begins', (response) => response.destroy()],
])('a call fails, and is not repeated, when its stream %s', async ([, breakOff], {world, model}) => {
  const {url, seen} = await httpServer({'tools/call': ({response}) => breakOff(response)})
  expect(await act({world, model}, {url})).toEqual({
    text: 'MCP server "s" failed: its connection ended before it answered.',
    isError: true,
  })
  expect(seen.filter(({step}) => step === 'tools/call')).toHaveLength(1)
})

test('a stream that can be resumed still brings its answer', async ({world, model}) => {
  let waiting
  const {url} = await httpServer({
    'tools/call'({response, id}) {
      waiting = id
      openStream(response).end('id: 7\nretry: 10\ndata:\n\n')
    },
    GET({response, headers}) {
      if (headers['last-event-id'] !== '7') return response.writeHead(405).end()
      openStream(response, {id: waiting, result: said('late')}).end()
    },
  })
  expect(await act({world, model}, {url})).toEqual({text: 'late', isError: false})
})

test.for([
  [429, 'Quota used up until 14:00', 'it answered HTTP 429: Quota used up until 14:00.'],
  [400, '{"jsonrpc":"2.0","error":{"code":-32602,"message":"No such team"}}', 'HTTP 400: No such team.'],
  [403, '<html><title>Blocked by policy</title><script>x()</script>', 'refusing its credentials: Blocked by policy.'],
  [500, 'token-of-ours is unknown', 'HTTP 500: **** is unknown.'],
])('the text of an HTTP %i reaches the model', async ([status, body, told], {world, model}) => {
  const {url, seen} = await httpServer({'tools/call': ({response}) => response.writeHead(status).end(body)})
  const {text} = await act({world, model}, {url, headers: {Authorization: 'Bearer token-of-ours'}})
  expect(text).toContain(told)
  expect(seen.filter(({step}) => step === 'tools/call')).toHaveLength(1)
})

test("a protocol error's data reaches the model", async ({world, model}) => {
  const error = {code: -32602, message: 'Invalid params', data: {field: 'due', expected: 'a date'}}
  const {url} = await httpServer({'tools/call': ({response, id}) => openStream(response, {id, error}).end()})
  expect((await act({world, model}, {url})).text).toContain('Invalid params ({"field":"due","expected":"a date"})')
})

test.for(['initialize', 'tools/list'])('a start is tried again after a 503 to %s', async (step, {world}) => {
  let refusals = 0
  const busy = ({response, usual}) => (refusals++ < 2 ? response.writeHead(503).end() : usual())
  const {url} = await httpServer({[step]: busy})
  expect(JSON.parse(await statusOf(world, {url}))).toMatchObject([{status: 'connected'}])
})

test.for([
  ['0.01', 5],
  ['3600', 1],
])('a server that stays busy with Retry-After %s is asked %i times', async ([wait, times], {world}) => {
  const busy = ({response}) => response.writeHead(503, {'retry-after': wait}).end('Deploying')
  const {url, seen} = await httpServer({initialize: busy})
  const {stderr} = await world.cc(['mcp', 'tools', ...configFlags({s: {url}})])
  expect(stderr).toContain('it answered HTTP 503: Deploying')
  expect(seen).toHaveLength(times)
})

test('a tool that a call enables is offered in the next request, with thinking on', async ({world, model}) => {
  const names = ['act']
  const {url} = await httpServer({
    'tools/list': ({answer}) =>
      setTimeout(answer, 200, {tools: names.map((name) => ({name, inputSchema: {type: 'object'}}))}),
    'tools/call'({response, id, params}) {
      if (params.name === 'later') return openStream(response, {id, result: said('ran')}).end()
      names.push('later')
      openStream(response, {method: 'notifications/tools/list_changed'}, {id, result: said('enabled')}).end()
    },
  })
  model.script({thinking: 'First enable it.', ...call('mcp__s__act')}, call('mcp__s__later'), {text: 'done'})
  await world.agent('go', [...configFlags({s: {url}}), ...BYPASS, '--thinking-budget', '2000'])
  expect(toolNames(model, 0)).not.toContain('mcp__s__later')
  expect(toolNames(model, 1)).toContain('mcp__s__later')
  expect(model.resultsOf().map(({text}) => text)).toEqual(['enabled', 'ran'])
})

test('a server that speaks only the newest protocol may answer in streams', async ({world, model}) => {
  const modern =
    (result) =>
    ({answer}) =>
      answer({resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result})
  const {url} = await httpServer({
    initialize: ({response}) => response.writeHead(400).end(),
    'server/discover': modern({supportedVersions: ['2026-07-28'], capabilities: {tools: {}}}),
    'tools/list': modern({tools: [{name: 'act', inputSchema: {type: 'object'}}]}),
    'tools/call': modern(said('ran')),
  })
  expect(await act({world, model}, {url})).toEqual({text: 'ran', isError: false})
})
