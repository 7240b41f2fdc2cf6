import http from 'node:http'
import {buffer} from 'node:stream/consumers'
import {gunzipSync} from 'node:zlib'
import {expect} from 'vitest'
import {test as base, call} from '../../support/fixtures.mjs'

const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0]
const attributesOf = ({attributes}) => Object.fromEntries(attributes.map(({key, value}) => [key, plain(value)]))

/** `statuses` are its next answers, where null is none at all. */
const test = base.extend({
  collector: async ({world}, use) => {
    const collector = {
      posts: [],
      statuses: [],
      spans: (prefix = '') =>
        collector.posts
          .filter(({status}) => status === 200)
          .flatMap(({body}) => JSON.parse(body).resourceSpans)
          .flatMap(({resource, scopeSpans}) =>
            scopeSpans[0].spans.map((span) => ({...span, ...attributesOf(span), resource: attributesOf(resource)})),
          )
          .filter(({name}) => name.startsWith(prefix)),
    }
    const server = http.createServer(async (request, response) => {
      const [status = 200] = collector.statuses.splice(0, 1)
      collector.posts.push({url: request.url, headers: request.headers, body: await buffer(request), status})
      if (status !== null) response.writeHead(status).end()
    })
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
    collector.url = `http://127.0.0.1:${server.address().port}`
    collector.close = () => server.close().closeAllConnections()
    Object.assign(world.env, {OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json'})
    await use(collector)
    collector.close()
  },
})

const DONE = {text: 'Done.'}
const hello = (world, env) => world.agent('hello', world.fake([DONE]), {env})

test('a run is one trace, with its requests and tools under it', async ({world, collector}) => {
  await world.agent('look', world.fake([call('read_file', {file_path: world.write('a.txt', 'a')}), DONE]))
  const [run] = collector.spans('invoke_agent')
  const children = collector.spans().filter(({parentSpanId}) => parentSpanId === run.spanId)
  expect(children.map((span) => span['gen_ai.operation.name'])).toEqual(['chat', 'execute_tool', 'chat'])
  expect(new Set(collector.spans().map(({traceId}) => traceId)).size).toBe(1)
  expect(collector.posts[0].url).toBe('/v1/traces')
})

test('spans hold the tokens, the cost and the tags', async ({world, model, collector}) => {
  model.script({...DONE, usage: {input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 20}})
  const {json} = await world.agent('hello', ['--tag', 'team=web'])
  expect(json.total_cost_usd).toBeGreaterThan(0)
  expect(collector.spans()).toHaveLength(2)
  for (const span of collector.spans())
    expect(span).toMatchObject({
      'gen_ai.provider.name': 'anthropic',
      'gen_ai.conversation.id': json.session_id,
      'gen_ai.usage.input_tokens': 1000,
      'gen_ai.usage.cache_read.input_tokens': 900,
      'gen_ai.usage.output_tokens': 20,
      'cc.cost_usd': json.total_cost_usd,
      'cc.tag.team': 'web',
    })
})

test('a retried request is a failed span and a good one', async ({world, model, collector}) => {
  model.script({status: 529, headers: {'retry-after': '0'}}, DONE)
  await world.agent('hello')
  expect(collector.spans('chat').map((span) => span['error.type'])).toEqual(['529', undefined])
})

test('a run that fails its check is one failed span', async ({world, collector}) => {
  await world.agent('go', [...world.fake([DONE, DONE, DONE]), '--verify', 'false', '--verify-attempts', '2'])
  expect(collector.spans('invoke_agent')).toMatchObject([{status: {code: 2}, 'error.type': 'error_verification'}])
})

test('a denied call says so', async ({world, collector}) => {
  world.write('~/.claude/settings.json', {permissions: {deny: ['Edit(a)']}})
  await world.agent('go', world.fake([call('write_file', {file_path: 'a', content: 'a'}), DONE, DONE]))
  expect(collector.spans('execute_tool')).toMatchObject([{'error.type': 'permission_denied'}])
})

test("a sub-agent's requests lie under its call, and count in the run", async ({world, model, collector}) => {
  model.script(call('spawn_sub_agent', {prompt: 'look'}), DONE, DONE)
  const {json} = await world.agent('go')
  const [tool] = collector.spans('execute_tool')
  expect(collector.spans('chat').filter(({parentSpanId}) => parentSpanId === tool.spanId)).toHaveLength(1)
  expect(collector.spans('invoke_agent')[0]['cc.cost_usd']).toBe(json.total_cost_usd)
})

test('each task of a batch is a trace', async ({world, collector}) => {
  world.write('tasks.jsonl', '{"prompt": "a"}\n{"prompt": "b"}\n')
  world.initGit()
  await world.cc(['batch', 'tasks.jsonl', ...world.fake([DONE])])
  expect(new Set(collector.spans('invoke_agent').map(({traceId}) => traceId)).size).toBe(2)
  expect(collector.spans('chat')).toHaveLength(2)
})

const readPrivate = (world, env) => {
  world.write('private-name.txt', 'private text')
  const calls = [call('read_file', {file_path: 'private-name.txt'}), call('cat private-name.txt')]
  return world.agent('private prompt', world.fake([...calls, {text: 'private reply'}]), {env})
}

test('no prompt, path or file text is sent', async ({world, collector}) => {
  await readPrivate(world)
  expect(collector.spans('execute_tool')).toHaveLength(2)
  expect(JSON.stringify(collector.spans())).not.toContain('private')
})

test("tools' text is sent when the variable asks", async ({world, collector}) => {
  await readPrivate(world, {OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true'})
  expect(collector.spans('execute_tool')[0]['gen_ai.tool.call.result']).toContain('private text')
})

test('the format is protobuf by default, and headers and gzip are honoured', async ({world, collector}) => {
  await hello(world, {
    OTEL_EXPORTER_OTLP_PROTOCOL: '',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/own`,
    OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Basic%20YQ==, team=web,',
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
  })
  const [{url, headers, body}] = collector.posts
  expect(url).toBe('/own')
  expect(headers).toMatchObject({'content-type': 'application/x-protobuf', authorization: 'Basic YQ==', team: 'web'})
  expect(gunzipSync(body).toString()).toContain('invoke_agent cc')
})

test('the resource and the parent come from the variables', async ({world, collector}) => {
  const [traceId, parentSpanId] = ['ab'.repeat(16), 'cd'.repeat(8)]
  await hello(world, {TRACEPARENT: `00-${traceId}-${parentSpanId}-01`, OTEL_RESOURCE_ATTRIBUTES: 'region=eu'})
  const resource = {'service.name': 'cc', region: 'eu'}
  expect(collector.spans('invoke_agent')).toMatchObject([{traceId, parentSpanId, resource}])
})

test('switching hooks off leaves telemetry on', async ({world, collector}) => {
  world.write('~/.claude/settings.json', {disableAllHooks: true})
  await hello(world)
  expect(collector.spans('invoke_agent')).toHaveLength(1)
})

test('an untrusted project cannot turn it on', async ({world, collector}) => {
  world.write('.claude/settings.json', {env: {OTEL_EXPORTER_OTLP_ENDPOINT: collector.url}})
  expect((await hello(world, {OTEL_EXPORTER_OTLP_ENDPOINT: ''})).code).toBe(0)
  expect(collector.posts).toEqual([])
})

for (const env of [{OTEL_SDK_DISABLED: 'TRUE'}, {OTEL_TRACES_EXPORTER: 'none'}])
  test(`${Object.keys(env)} turns it off`, async ({world, collector}) => {
    expect((await hello(world, env)).stderr).toBe('')
    expect(collector.posts).toEqual([])
  })

for (const [name, value] of Object.entries({PROTOCOL: 'grpc', ENDPOINT: '127.0.0.1', HEADERS: 'Bearer secret'}))
  test(`a wrong ${name} is named, and fails nothing`, async ({world, collector}) => {
    const run = await hello(world, {[`OTEL_EXPORTER_OTLP_${name}`]: value})
    expect(run.code).toBe(0)
    expect(run.stderr).toContain(`OTEL_EXPORTER_OTLP_${name} must be`)
    expect(run.stderr).not.toContain('secret')
    expect(collector.posts).toEqual([])
  })

test('a warning names the plugin once', async ({world}) => {
  const {stderr} = await hello(world, {OTEL_EXPORTER_OTLP_ENDPOINT: 'collector'})
  expect(stderr).toMatch(/^warning: No spans are exported[^(]*\(plugin telemetry\)$/m)
})

test('a busy collector is tried again', async ({world, collector}) => {
  collector.statuses.push(503)
  await hello(world)
  expect(collector.spans()).toHaveLength(2)
})

test('a collector that never answers is given up', async ({world, collector}) => {
  collector.statuses.push(null)
  const run = await hello(world, {OTEL_EXPORTER_OTLP_TIMEOUT: '3600000'})
  expect(run.code).toBe(0)
  expect(run.stderr).toContain('did not answer in time')
})

test('a collector that is down fails nothing', async ({world, collector}) => {
  collector.close()
  const run = await hello(world)
  expect(run.code).toBe(0)
  expect(run.stderr).toContain('ECONNREFUSED')
})

test('nothing of it is loaded without the variables', async ({world}) => {
  const spy = world.write('~/spy.cjs', "process.on('exit', () => console.error(Object.keys(require.cache).join()))")
  const env = {NODE_OPTIONS: `--require ${spy}`}
  expect((await hello(world, env)).stderr).not.toContain('telemetry')
  expect((await hello(world, {...env, OTEL_TRACES_EXPORTER: 'none'})).stderr).toContain('telemetry')
})
