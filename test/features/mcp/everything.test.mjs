import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, configFlags, converse, everything} from './support/servers.mjs'

test.for(['stdio', 'http', 'sse'])('tools, images, resources and prompts over %s', async (type, {world, model}) => {
  const uri = 'demo://resource/dynamic/text/7'
  const tools = [
    {name: 'mcp__all__get-sum', input: {a: 2, b: 40}},
    {name: 'mcp__all__get-tiny-image'},
    {name: 'list_mcp_resources'},
    {name: 'read_mcp_resource', input: {server: 'all', uri}},
    {name: 'read_mcp_resource', input: {server: 'all', uri: 'demo://nothing'}},
  ]
  model.script({tools}, {text: 'done'})
  const flags = [...configFlags({all: await everything(type)}), ...BYPASS]
  const run = await world.agent('/mcp__all__args-prompt state=Texas El Paso', flags)
  expect([run.code, run.stderr]).toEqual([0, ''])
  expect(model.textOf(0)).toContain('El Paso, Texas')
  expect(model.textOf(0)).toContain('The MCP server "all" says')
  const [sum, , listing, resource, missing] = model.resultsOf()
  expect(sum).toEqual({text: 'The sum of 2 and 40 is 42.', isError: false})
  expect(JSON.stringify(model.requests[1].messages)).toContain('"media_type":"image/png"')
  expect(listing.text).toContain('all  demo://resource/dynamic/text/{resourceId}')
  expect(resource.text).toContain('Resource 7')
  expect(missing).toEqual({text: expect.stringContaining('MCP server "all" failed'), isError: true})
})

test('a stdio server gets its own variables and no keys, and its tools ask unless allowed', async ({world, model}) => {
  model.script({tools: [{name: 'mcp__all__get-env'}, {name: 'mcp__all__echo', input: {message: 'hi'}}]}, {text: 'done'})
  const all = {...(await everything('stdio')), env: {GIVEN: '${MINE}', OTHER: '${ABSENT:-fallback}'}}
  const settings = JSON.stringify({permissions: {allow: ['mcp__all__get-env']}})
  const env = {MINE: 'yes', OPENAI_API_KEY: 'sk-other', NO_PROXY: 'example.test'}
  const run = await world.agent('go', [...configFlags({all}), '--settings', settings], {env})
  const seen = JSON.parse(model.resultsOf()[0].text)
  expect(seen).toMatchObject({GIVEN: 'yes', OTHER: 'fallback', NO_PROXY: 'example.test', HOME: world.home})
  expect(Object.keys(seen).filter((name) => /KEY|ANTHROPIC|MINE/.test(name))).toEqual([])
  expect(run.json.permission_denials).toMatchObject([{tool_name: 'mcp__all__echo'}])
})

test.for(['http', 'sse'])('a restarted %s server is joined again', async (type, {world, model}) => {
  const first = await everything(type)
  const talk = converse(world, [...configFlags({all: first}), ...BYPASS])
  model.script({text: 'one'}, call('mcp__all__echo', {message: 'again'}), {text: 'two'})
  await talk.say('one')
  await first.stop()
  await everything(type, first.port)
  await talk.say('two')
  await talk.end()
  expect(model.resultsOf()).toEqual([{text: 'Echo: again', isError: false}])
})
