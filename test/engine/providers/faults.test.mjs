import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import {attempts} from '../../../src/engine/providers/attempt.ts'
import {providerNamed} from '../../../src/engine/providers/table.ts'
import {anthropicWire} from '../../../src/engine/providers/wires/anthropic.ts'
import {chatWire} from '../../../src/engine/providers/wires/chat.ts'
import {ollamaWire} from '../../../src/engine/providers/wires/ollama.ts'
import {responsesWire} from '../../../src/engine/providers/wires/responses.ts'
import {call} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {ONE_PER_WIRE, test} from './support.mjs'

const WIRES = {anthropic: anthropicWire, openai: responsesWire, ollama: ollamaWire, deepseek: chatWire}
const busy = (status) => ({status, headers: {'retry-after-ms': '1'}})
const refusal = (status, message, type = 'invalid_request_error') => ({
  status,
  error: {type, message},
  body: {error: {type, message}},
})
const modelsAsked = (server) => server.requests.map(({model}) => model)

// In this process, since a run of the binary for each byte would take minutes.
test.for(ONE_PER_WIRE)('%s: a stream cut at any byte gives the whole reply or a retry', async (provider, {serve}) => {
  const {server, url} = serve(provider)
  const endpoint = {row: providerNamed(provider), baseUrl: url, isCustom: true, env: {}}
  const stream = attempts(WIRES[provider](endpoint), endpoint, () => ({startMs: 30_000, idleMs: 30_000}))
  const messages = [{role: 'user', content: [{type: 'text', text: 'Go'}]}]
  const request = {model: 'm', system: '', tools: [], messages, thinking: {}, signal: new AbortController().signal}
  const tool = {name: 'write_file', input: {file_path: 'a', content: '好'}}
  let whole = 0
  let cutAt = 0
  for (; whole < 5; cutAt++) {
    server.script({text: '你好😀!', tools: [tool], cutAt, reset: cutAt % 3 === 1})
    const events = []
    try {
      for await (const event of stream(request)) events.push(event)
    } catch (error) {
      expect(error.kind, `${error.message} at ${cutAt}`).toBe('transient')
      expect(events.filter(({type}) => type === 'reply')).toEqual([])
      expect('你好😀!'.startsWith(events.map(({text}) => text ?? '').join(''))).toBe(true)
      continue
    }
    expect(events.at(-1)).toMatchObject({stop: 'tool_use', message: {content: [{text: '你好😀!'}, tool]}})
    whole++
  }
  expect(cutAt).toBeGreaterThan(250)
})

test.for(ONE_PER_WIRE)(
  '%s: rides out a storm of 429 and 529, for at most 15 retries',
  async (provider, {world, serve}) => {
    const {server, flags} = serve(provider)
    const storm = Array.from({length: 15}, (_, n) => busy([429, 529, 503][n % 3]))
    server.script(...storm, {text: 'Calm'}, ...storm, busy(529), {text: 'Never asked for'})
    const options = {env: {CC_MAX_RETRIES: '99'}}
    expect((await world.agent('Go', flags, options)).json).toMatchObject({result: 'Calm', usage: {output_tokens: 20}})
    const failed = await world.agent('Go', flags, options)
    expect([failed.code, failed.json.subtype, server.requests.length]).toEqual([1, 'error_during_execution', 32])
    expect(failed.stderr).toMatch(/Retry 15 of 15.*answered 529.*--fallback-model/s)
  },
)

test('waits as Retry-After says, but not for an hour', async ({world, model}) => {
  model.script({status: 429, headers: {'retry-after': '1'}}, {status: 429, headers: {'retry-after': '3600'}})
  const run = await world.agent('Go')
  expect(model.received[1].time - model.received[0].time).toBeGreaterThan(950)
  expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('asks for a wait of 1h')])
})

test('a reply that fails midway is billed, asked for again, and not shown twice', async ({world, model}) => {
  model.script({text: 'Hello', streamError: 'overloaded_error'}, {text: 'Hello world'})
  const run = await world.cc(['agent', '-p', 'Go', '--output-format', 'stream-json', '--include-partial-messages'])
  const lines = jsonLines(run.stdout)
  expect(lines.map((line) => line.event?.delta?.text ?? '').join('')).toBe('Hello world')
  expect(lines.at(-1)).toMatchObject({result: 'Hello world', usage: {input_tokens: 200, output_tokens: 21}})
})

test('silence brings a notice, then a time-out and a retry', async ({world, model}) => {
  model.script({text: 'Late', stallAt: 300}, {text: 'Here'})
  const run = await world.agent('Go', [], {env: {CC_IDLE_TIMEOUT: '2s'}})
  expect(run.json.result).toBe('Here')
  expect(run.stderr).toMatch(/No word from the model for 1s.*sent nothing for 2s/s)
})

test('falls back when a model is unknown or busy, but not on a bad key or after it spoke', async ({world, model}) => {
  const run = () => world.agent('Go', ['--model', 'a', '--fallback-model', 'b,c'], {env: {CC_MAX_RETRIES: '0'}})
  model.script(refusal(404, 'model: a', 'not_found_error'), busy(529), call('list_dir'), {text: 'Done'})
  expect((await run()).json.result).toBe('Done')
  expect(modelsAsked(model)).toEqual(['a', 'b', 'c', 'b'])
  for (const fault of [
    refusal(401, 'invalid x-api-key'),
    refusal(429, 'enforced_spend_limit_reached'),
    {text: 'Half', streamError: 'overloaded_error'},
  ]) {
    model.requests.length = 0
    model.script(fault)
    expect([(await run()).code, modelsAsked(model)]).toEqual([1, ['a']])
  }
  expect((await world.agent('Go', ['--fallback-model', 'a,b,c,d'])).code).toBe(2)
})

test.for(ONE_PER_WIRE)('%s: the key is in no output, log or recording', async (provider, {world, serve}) => {
  const {server, flags} = serve(provider)
  const key = 'sk-very-secret-0123456789abcdef'
  server.script(
    call('list_dir'),
    {...refusal(500, `Oops ${key}`), ...busy(500)},
    refusal(401, `Incorrect API key: ${key}`),
  )
  const env = {[`${provider.toUpperCase()}_API_KEY`]: key, CC_DEBUG: '1', ANTHROPIC_LOG: 'debug', OPENAI_LOG: 'debug'}
  const run = await world.agent('Go', [...flags, '--verbose', '--record', 'r.json'], {env})
  expect(run.stderr).toContain(`Incorrect API key: ****. Check the key in ${provider.toUpperCase()}_API_KEY`)
  const files = fs.readdirSync(world.base, {recursive: true}).map((name) => path.join(world.base, name))
  const stored = files.filter((file) => fs.statSync(file).isFile()).map((file) => fs.readFileSync(file, 'utf8'))
  expect(
    [run.stdout, run.stderr, JSON.stringify(server.requests), ...stored].filter((text) => text.includes(key)),
  ).toEqual([])
})

test('a recording plays back, and a script that is wrong or runs out says so', async ({world, model}) => {
  const replies = [{text: 'Writing', ...call('write_file', {file_path: 'a', content: 'x'})}, {text: 'Done'}]
  model.script(...replies)
  await world.agent('Go', ['--record', 'r.json'])
  expect(JSON.parse(world.read('r.json'))).toEqual(replies)
  fs.rmSync(world.path('a'))
  expect((await world.agent('Go', ['--fake', 'r.json'])).json).toMatchObject({result: 'Done', total_cost_usd: 0})
  expect([world.read('a'), model.requests.length]).toEqual(['x', 2])
  expect(await world.agent('Go', world.fake([call('list_dir')]))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('ran out'),
  })
  expect(await world.agent('Go', world.fake([{tools: 'x'}]))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('reply 1'),
  })
})

test('a server that is always slow is remarked on once', async ({world, model}) => {
  model.script({text: 'Late', stallAt: 300}, {text: 'Late', stallAt: 300}, {text: 'Here'})
  const run = await world.agent('Go', [], {env: {CC_IDLE_TIMEOUT: '1s'}})
  expect(run.json.result).toBe('Here')
  expect(run.stderr.match(/No word from the model/g)).toHaveLength(1)
})
