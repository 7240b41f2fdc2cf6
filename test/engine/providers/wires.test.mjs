import {expect} from 'vitest'
import {withoutCacheMarks} from '../../support/anthropic-rules.mjs'
import {call} from '../../support/fixtures.mjs'
import {ALL_PROVIDERS, ONE_PER_WIRE, test} from './support.mjs'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const read = (file_path) => ({name: 'read_file', input: {file_path}})
const FAST = {'retry-after-ms': '1'}

test.for(ALL_PROVIDERS)(
  '%s: parallel calls, images, thinking, usage and its own key',
  async (provider, {world, serve}) => {
    const {server, flags} = serve(provider)
    world.write('a.txt', 'alpha 你好')
    world.write('dot.png', Buffer.from(PIXEL, 'base64'))
    const usage = {input_tokens: 60, cache_read_input_tokens: 40}
    server.script(
      {thinking: 'Let me look', text: 'Reading', tools: [read('a.txt'), read('dot.png')], usage},
      {tools: [{name: 'write_file', input: {file_path: 'b.txt', content: '😀 "b"\n'}}], usage},
      {text: '完成 😀', usage},
    )
    const keys = ['OPENAI', 'OLLAMA', 'DEEPSEEK', 'DASHSCOPE', 'MISTRAL', 'GEMINI', 'VOLCENGINE', 'ANTHROPIC']
    const env = Object.fromEntries(keys.map((name) => [`${name}_API_KEY`, `key-of-${name.toLowerCase()}`]))
    const run = await world.agent('Go', [...flags, '--image', 'dot.png'], {env: {...env, OPENAI_ORG_ID: 'org-1'}})

    expect(run.json, run.stderr).toMatchObject({result: '完成 😀', num_turns: 3})
    expect(run.json.usage).toMatchObject({input_tokens: 180, cache_read_input_tokens: 120, output_tokens: 60})
    expect(world.read('b.txt')).toBe('😀 "b"\n')
    const last = JSON.stringify(server.requests[2])
    expect(last).toContain('alpha 你好')
    expect(last.split(PIXEL)).toHaveLength(3)
    expect(last).toContain({openai: '"sealed"', gemini: '"signed"', mistral: 'Reading'}[provider] ?? 'Let me look')
    const headers = JSON.stringify(server.headers?.[0] ?? server.received[0].headers)
    expect(new Set(headers.match(/key-of-\w+/g))).toEqual(new Set([`key-of-${provider}`]))
    expect(headers.includes('org-1')).toBe(provider === 'openai')
  },
)

test('one conversation passes through all eight providers', async ({world, serve}) => {
  world.write('a.txt', 'alpha')
  for (const [at, provider] of [...ALL_PROVIDERS, 'anthropic'].entries()) {
    const {server, flags} = serve(provider)
    server.script({thinking: 'Hm', tools: [read('a.txt'), read('a.txt')]}, {text: `From ${provider}`})
    const run = await world.agent(`Turn ${at}`, [...flags, ...(at > 0 ? ['--continue'] : [])])
    expect(run.json.result, run.stderr).toBe(`From ${provider}`)
  }
})

test.for(ONE_PER_WIRE)('%s: a broken or cut-off call is never run', async (provider, {world, serve}) => {
  const {server, flags} = serve(provider)
  server.script(
    {tools: [{name: 'write_file', rawInput: '{"file_path":"a","content":"hal'}]},
    {...call('write_file', {file_path: 'a', content: 'hal'}), cutOff: true, stop: 'max_tokens'},
    ...Array(4).fill({text: 'Cut', cutOff: true, stop: 'max_tokens'}),
  )
  const run = await world.agent('Go', flags)
  expect([run.code, world.exists('a')]).toEqual([1, false])
  expect(run.json.tool_calls.map((made) => made.is_error)).toEqual([true, true])
  expect(JSON.stringify(server.requests[2])).toMatch(/not a valid JSON object.*token limit inside this call/s)
})

test.for(ONE_PER_WIRE)(
  '%s: a small first request, and 50 that each begin with the last',
  async (provider, {world, serve}) => {
    const {server, flags} = serve(provider)
    for (let n = 0; n < 24; n++) world.write(`${n}.txt`, 'alpha')
    const round = (n) =>
      n % 5 ? read(`${n}.txt`) : {name: 'todo_write', input: {todos: [{content: `${n}`, status: 'completed'}]}}
    for (const resumed of [[], ['--continue']]) {
      server.script(...Array.from({length: 24}, (_, n) => ({thinking: `Step ${n}`, tools: [round(n)]})), {text: 'Done'})
      expect((await world.agent('Go', [...flags, ...resumed])).json.num_turns).toBe(25)
    }
    expect(Buffer.byteLength(JSON.stringify(server.requests[0]))).toBeLessThanOrEqual(12_000)
    const opened = server.requests.map((body) => withoutCacheMarks(body).replace(/]}$/, ''))
    expect(opened.map((body, at) => body.startsWith(opened[at - 1] ?? ''))).toEqual(Array(50).fill(true))
  },
)

test('cache breakpoints follow the conversation, unless CC_PROMPT_CACHE=0', async ({world, model}) => {
  model.script(call('list_dir'), {text: 'Done'}, {text: 'Done'})
  await world.agent('Go')
  await world.agent('Go', [], {env: {CC_PROMPT_CACHE: '0'}})
  expect(model.requests.map((body) => JSON.stringify(body).split('cache_control').length - 1)).toEqual([2, 3, 0])
  expect(model.requests[1].messages.at(-1).content.at(-1).cache_control).toEqual({type: 'ephemeral'})
})

test.for([
  [
    'anthropic',
    '--think hard',
    {model: 'claude-sonnet-5-6', thinking: {type: 'adaptive'}, output_config: {effort: 'xhigh'}},
  ],
  ['anthropic', '--model opus --ultrathink', {model: 'claude-opus-5-6', output_config: {effort: 'max'}}],
  ['anthropic', '--model claude-haiku-4-5 --thinking-budget 5000', {thinking: {type: 'enabled', budget_tokens: 5000}}],
  ['anthropic', '--model claude-opus-4-6 --effort xhigh', {output_config: {effort: 'high'}}],
  ['openai', '--effort low', {model: 'gpt-6.1-sol', reasoning: {effort: 'low'}}],
  ['deepseek', '--think ultra', {thinking: {type: 'enabled'}, reasoning_effort: 'max'}],
  ['dashscope', '--thinking-budget 2000', {enable_thinking: true, thinking_budget: 2000}],
  ['ollama', '--think', {think: true, options: {num_ctx: 32_768}}],
])('%s %s is sent in that provider’s form', async ([provider, asked, sent], {world, serve}) => {
  const {server, flags} = serve(provider)
  server.script({text: 'Done'})
  await world.agent('Go', [...flags, ...asked.split(' ')])
  expect(server.requests[0]).toMatchObject(sent)
})

test('a server with only Chat Completions, or a model without thinking, still works', async ({world, serve}) => {
  const {server, flags} = serve('openai')
  server.hasOnlyChat = true
  server.script(
    {status: 400, body: {error: '"m" does not support thinking'}},
    {status: 503, headers: FAST},
    {text: 'Done'},
  )
  const run = await world.agent('Go', [...flags, '--think'])
  expect(run.json.result).toBe('Done')
  expect(run.stderr).toContain('Going on with the model’s own thinking settings')
  expect(server.requests.map((body) => body.reasoning_effort)).toEqual(['high', undefined, undefined])
})

test('an image goes to visionModel, and is never dropped without a word', async ({world, serve}) => {
  const {server, flags} = serve('ollama')
  world.write('dot.png', Buffer.from(PIXEL, 'base64'))
  world.write('~/.cc/config.json', {llm: {provider: 'ollama', model: 'coder', visionModel: 'seer'}})
  server.otherwise = {text: 'Done'}
  await world.agent('What is dot.png', flags)
  await world.agent('What is dot.png', flags, {env: {CC_AUTO_IMAGE: '0'}})
  expect(server.requests.map(({model, messages}) => [model, messages.at(-1).images])).toEqual([
    ['seer', [PIXEL]],
    ['coder', undefined],
  ])
  server.shown.capabilities = ['completion']
  const blind = await world.agent('What is dot.png', flags)
  expect([blind.code, blind.stderr]).toEqual([1, expect.stringContaining('seer cannot read images')])
})
