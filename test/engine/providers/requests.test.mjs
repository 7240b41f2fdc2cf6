import {expect} from 'vitest'
import {priceList} from '../../../src/engine/pricing/pricer.ts'
import {knownContextWindow} from '../../../src/engine/providers/models.ts'
import {PROVIDERS, providerNamed} from '../../../src/engine/providers/table.ts'
import {direct, refusal, test} from './support.mjs'

const go = {role: 'user', content: [{type: 'text', text: 'Go'}]}
const ratesOf = async (provider, model, promptTokens = 1000) =>
  (await priceList({all: () => [], find: () => undefined})(provider, model))?.(Date.parse('2026-12-25'), promptTokens)

test('OpenAI gets the session’s id as its cache key, after a resume too', async ({world, serve}) => {
  const {server, flags} = serve('openai')
  server.otherwise = {text: 'Done'}
  const {session_id} = (await world.agent('Go', flags)).json
  await world.agent('More', [...flags, '--continue'])
  expect(server.requests.map((body) => body.prompt_cache_key)).toEqual([session_id, session_id])
})

test('Anthropic is asked to stream a file’s content', async ({world, model}) => {
  model.script({text: 'Done'})
  await world.agent('Go')
  expect(model.requests[0].tools.find(({name}) => name === 'write_file').eager_input_streaming).toBe(true)
})

test.for([
  ['anthropic', 'eager_input_streaming'],
  ['openai', 'prompt_cache_key'],
])('%s: a gateway that refuses %s is asked without it from then on', async ([provider, field], {serve}) => {
  const {server, url} = serve(provider)
  const hasField = (body) => JSON.stringify(body).includes(field)
  server.otherwise = (body) => (hasField(body) ? refusal(400, `${field}: not permitted`) : {text: 'Done'})
  const ask = direct(provider, url)
  const request = {sessionId: 's', tools: [{name: 'write', description: '', schema: {properties: {content: {}}}}]}
  expect((await ask(request)).notices).toEqual([expect.stringContaining(`without ${field}`)])
  await ask(request)
  expect(server.requests.map(hasField)).toEqual([true, false, false])
})

test('reasoning that is sealed only in the last event goes back', async ({serve}) => {
  const {server, url} = serve('azure')
  server.otherwise = {thinking: 'Hm', text: 'Done'}
  const ask = direct('openai', url)
  await ask({messages: [go, (await ask()).reply.message, go]})
  expect(server.requests[1].input[1]).toMatchObject({type: 'reasoning', encrypted_content: 'sealed'})
})

test('reasoning_details go back joined and signed', async ({serve}) => {
  const {server, url} = serve('openai')
  server.hasOnlyChat = true
  const sealed = {type: 'reasoning.encrypted', index: 1, data: 'sealed'}
  const thought = (fields) => ({type: 'reasoning.text', index: 0, ...fields})
  const pieces = [thought({text: 'Let me '}), thought({text: 'see'}), thought({signature: 'signed'}), sealed]
  const last = {choices: [{delta: {content: 'Done'}, finish_reason: 'stop'}]}
  server.otherwise = {events: [...pieces.map((piece) => ({choices: [{delta: {reasoning_details: [piece]}}]})), last]}
  const ask = direct('openai', url)
  await ask({messages: [go, (await ask()).reply.message, go]})
  expect(server.requests[1].messages[1].reasoning_details).toEqual([
    thought({text: 'Let me see', signature: 'signed'}),
    sealed,
  ])
})

test.for([
  ['dashscope', 'qwen3.8-max', {effort: 'high'}, 'no effort level'],
  ['ollama', 'qwen3-coder', {effort: 'high'}, 'no effort level'],
  ['anthropic', 'claude-haiku-4-5', {effort: 'high'}, 'no effort level'],
  ['gemini', 'gemini-3.8-flash', {effort: 'max'}, 'asked for high'],
  ['anthropic', 'claude-sonnet-5-6', {budgetTokens: 4000}, 'no thinking budget'],
  ['openai', 'gpt-4.1', {level: 'on'}, 'cannot think'],
])('%s says once that %s cannot take %j', async ([provider, model, thinking, words], {serve}) => {
  const {server, url} = serve(provider)
  server.otherwise = {text: 'Done'}
  const ask = direct(provider, url)
  expect((await ask({model, thinking})).notices).toEqual([expect.stringContaining(words)])
  expect((await ask({model, thinking})).notices).toEqual([])
})

test.for([
  ['mistral', 'mistral-large-4', {reasoning_effort: 'high'}],
  ['ollama', 'gpt-oss:20b', {think: 'high'}],
])('%s passes an effort on to %s', async ([provider, model, sent], {serve}) => {
  const {server, url} = serve(provider)
  server.script({text: 'Done'})
  await direct(provider, url)({model, thinking: {effort: 'high'}})
  expect(server.requests[0]).toMatchObject(sent)
})

// Ollama is asked for its window, and its models are free.
const OFFERED = PROVIDERS.filter(({wire}) => wire !== 'ollama').flatMap(({name, models}) =>
  models.map((id) => [name, id]),
)

test.for(OFFERED)('%s %s has a price and a window of its own', async ([provider, model]) => {
  expect((await ratesOf(provider, model)).output).toBeGreaterThan(0)
  expect(knownContextWindow({contextWindow: 0}, model)).toBeGreaterThanOrEqual(200_000)
})

test.for([
  ['us.anthropic.claude-sonnet-5-6-v1:0', 10, 1_000_000],
  ['global.anthropic.claude-opus-5-6', 20, 1_000_000],
  ['arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0', 5, 200_000],
  ['claude-sonnet-4-5@20250929', 15, 200_000],
  ['anthropic/claude-fable-5.2', 40, 1_000_000],
  ['openai/gpt-6.1-sol', 10, 1_050_000],
  ['google/gemini-4-argon', 20, 1_048_576],
  ['deepseek/deepseek-flash', 0.6, 1_000_000],
])('%s is known through any gateway', async ([model, output, window]) => {
  for (const provider of ['anthropic', 'openai']) {
    expect((await ratesOf(provider, model)).output).toBe(output)
    expect(knownContextWindow(providerNamed(provider), model)).toBe(window)
  }
})

test('a GPT prompt of over 272K tokens costs more', async () => {
  expect(await ratesOf('openai', 'gpt-6.2-sol', 300_000)).toMatchObject({input: 4, output: 15, cacheRead: 0.2})
})

test('an open model on a compatible server is not billed as its maker’s hosted one', async () => {
  expect(await ratesOf('openai', 'deepseek-r1')).toBeUndefined()
})
