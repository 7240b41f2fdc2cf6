import {expect} from 'vitest'
import {adaptSchema} from '../../../src/features/mcp/tools/schema.ts'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, configFlags, scripted, toolNames} from './support/servers.mjs'

const text = {type: 'string'}
const object = (properties, required) => ({type: 'object', properties, ...(required && {required})})

test.for([
  [undefined, object({})],
  [{$schema: 'draft-07', type: 'object', required: ['gone']}, object({})],
  [{allOf: [object({a: text}, ['a']), object({b: text})]}, object({a: text, b: text}, ['a'])],
  [
    {oneOf: [object({kind: {const: 1}, a: text}, ['kind', 'a']), object({kind: {const: 2}}, ['kind'])]},
    object({kind: {anyOf: [{const: 1}, {const: 2}]}, a: text}, ['kind']),
  ],
  [
    {$ref: '#/$defs/a', $defs: {a: {$ref: '#/$defs/a', ...object({x: text})}}},
    expect.objectContaining(object({x: text})),
  ],
  [
    object({list: {type: 'array'}, pair: {type: 'array', items: [text]}, old: {type: 'any', required: true}}),
    object({list: {type: 'array', items: {}}, pair: {type: 'array', prefixItems: [text], items: {}}, old: {}}),
  ],
  [object({'ids[]': text, type: text}, ['ids[]']), object({ids__: text, type: text}, ['ids__'])],
])('a schema is made one plain object: %j', ([written, adapted]) => {
  expect(adaptSchema(written).schema).toEqual(adapted)
})

test('a schema is cut below 20 levels', () => {
  let schema = text
  for (let depth = 0; depth < 20_000; depth++) schema = object({next: schema})
  expect(JSON.stringify(adaptSchema(schema).schema).split('next')).toHaveLength(22)
})

test('odd names and schemas pass the provider, and reach the server as it wrote them', async ({world, model}) => {
  const names = ['a.b', 'a_b', '天气', '地图', `${'long'.repeat(20)}1`, `${'long'.repeat(20)}2`]
  const inputSchema = {anyOf: [object({$filter: text})]}
  const tools = names.map((name) => ({name, inputSchema, description: `\ud800${'d'.repeat(3000)}`}))
  const offered = (body) => body.tools.filter(({name}) => name.startsWith('mcp__my_server__'))
  model.script((body) => ({tools: offered(body).map(({name}) => ({name, input: {_filter: name}}))}), {text: 'done'})
  await world.agent('go', [...configFlags({'my server': scripted({tools, pageSize: 2})}), ...BYPASS])
  const results = model.resultsOf().map((result) => result.text)
  expect(results.map((result) => result.split(' ')[0]).sort()).toEqual(names.toSorted())
  expect(results).toContain('a_b got {"$filter":"mcp__my_server__a_b"}')
  expect(offered(model.requests[0])[0].description).toHaveLength(2048)
})

test('results of every kind are kept within limits', async ({world, model}) => {
  const image = {type: 'image', mimeType: 'image/png', data: btoa('GIF89a\x01\0\x01\0')}
  const cases = [
    [{content: [], isError: true}, '(no output)'],
    [{content: [], structuredContent: {n: 1}}, '{"n":1}'],
    [{content: [{type: 'text', text: 'x'.repeat(500)}]}, 'Cut at 400 of 500 characters'],
    [{content: [{...image, data: btoa('not an image')}]}, '12 bytes of image/png, which cannot be shown'],
    [{content: Array(11).fill(image)}, 'Only the first 10 of 11 images'],
  ]
  model.script({tools: cases.map(([result]) => ({name: 'mcp__s__act', input: {result}}))}, {text: 'done'})
  await world.agent('go', [...configFlags({s: scripted()}), ...BYPASS], {env: {MAX_MCP_OUTPUT_TOKENS: '100'}})
  expect(model.resultsOf()).toEqual(
    cases.map(([{isError = false}, shown]) => ({text: expect.stringContaining(shown), isError})),
  )
  expect(JSON.stringify(model.requests[1]).match(/"media_type":"image\/gif"/g)).toHaveLength(10)
})

test('structured content is added unless the text repeats it', async ({world, model}) => {
  const cases = [
    ['Found 2.', {issues: [17, 18]}, 'Found 2.\n{"issues":[17,18]}'],
    ['{"b": 2, "a": 1}', {a: 1, b: 2}, '{"b": 2, "a": 1}'],
    ['plain words', {result: 'plain words'}, 'plain words'],
  ]
  const results = cases.map(([text, structuredContent]) => ({content: [{type: 'text', text}], structuredContent}))
  model.script({tools: results.map((result) => ({name: 'mcp__s__act', input: {result}}))}, {text: 'done'})
  await world.agent('go', [...configFlags({s: scripted()}), ...BYPASS])
  expect(model.resultsOf().map((result) => result.text)).toEqual(cases.map(([, , told]) => told))
})

test('500 tools are looked up on demand, and judged under their own names', async ({world, model}) => {
  const through = (n, input) => ({name: 'call_mcp_tool', input: {name: `mcp__big__report_${n}`, arguments: input}})
  const shell = {name: 'call_mcp_tool', input: {name: 'run_shell', arguments: {command: 'echo hi'}}}
  model.script(
    call('search_mcp_tools', {query: 'topic321 topic322'}),
    {tools: [through(321, {limit: 1}), through(321, {}), through(322, {limit: 1}), through(5, {limit: 1}), shell]},
    {text: 'done'},
    {text: 'done'},
  )
  const flags = configFlags({big: scripted({count: 500, pageSize: 7}), small: scripted()})
  const permissions = {allow: ['mcp__big', 'mcp__small'], deny: ['mcp__big__report_322'], ask: ['mcp__big__report_5']}
  const run = await world.agent('go', [...flags, '--settings', JSON.stringify({permissions})])
  const mcpTools = () => toolNames(model).filter((name) => name.includes('mcp'))
  expect(mcpTools()).toEqual(['mcp__small__act', 'search_mcp_tools', 'call_mcp_tool'])
  expect(model.received[0].bytes).toBeLessThan(18_000)
  const [found, allowed, invalid, , , other] = model.resultsOf().map((result) => result.text)
  expect(JSON.parse(found)).toMatchObject({name: 'mcp__big__report_321', schema: {required: ['limit']}})
  expect(allowed).toBe('report_321 got {"limit":1}')
  expect(invalid).toContain('Invalid arguments for mcp__big__report_321')
  expect(other).toContain('is not an MCP tool')
  expect(run.json.permission_denials.map(({tool_name}) => tool_name)).toEqual([
    'mcp__big__report_322',
    'mcp__big__report_5',
  ])

  await world.agent('go', [
    ...flags,
    '--settings',
    JSON.stringify({permissions}),
    '--allowed-tools',
    'mcp__big__report_9',
  ])
  expect(mcpTools()).toEqual(['mcp__big__report_9'])
})
