// Run by `npm run test:servers`, which starts Ollama and llama.cpp with a constructed model. It tests protocols only.
import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'

const {OLLAMA_HOST, LLAMA_URL} = process.env
const flagsFor = (provider, url, model = 'tiny') => ['--provider', provider, '--base-url', url, '--model', model]

test.for([
  ['ollama', 'Ollama', OLLAMA_HOST],
  ['anthropic', 'Ollama', OLLAMA_HOST],
  ['openai', 'Ollama', `${OLLAMA_HOST}/v1`],
  ['deepseek', 'Ollama', `${OLLAMA_HOST}/v1`],
  ['anthropic', 'llama.cpp', LLAMA_URL],
  ['openai', 'llama.cpp', `${LLAMA_URL}/v1`],
  ['dashscope', 'llama.cpp', `${LLAMA_URL}/v1`],
])('a tool round trip through the %s provider and %s', async ([provider, , url], {world}) => {
  world.write('hello.txt', 'Hello')
  const run = await world.agent('Read hello.txt', flagsFor(provider, url))
  expect(run.json, run.stderr).toMatchObject({
    result: 'The file has been read.',
    tool_calls: [{name: 'read_file', input: {file_path: 'hello.txt'}, is_error: false}],
  })
  expect(run.json.usage.output_tokens).toBeGreaterThan(0)
})

test('Ollama refuses a prompt that does not fit, and never cuts it', async ({world}) => {
  const settings = JSON.stringify({llm: {contextWindow: 1024}})
  const run = await world.agent('Read hello.txt', [...flagsFor('ollama', OLLAMA_HOST), '--settings', settings])
  expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('exceeds the context length')])
})

test('an unknown model falls back, and one that cannot think goes on without', async ({world}) => {
  world.write('hello.txt', 'Hello')
  const run = await world.agent('Read', [
    ...flagsFor('ollama', OLLAMA_HOST, 'absent'),
    '--fallback-model',
    'tiny',
    '--think',
  ])
  expect(run.json, run.stderr).toMatchObject({result: 'The file has been read.', total_cost_usd: 0})
  expect(run.stderr).toMatch(/Falling back from absent to tiny.*does not support thinking/s)
})

test('doctor knows which models Ollama has', async ({world}) => {
  expect((await world.cc(['doctor', ...flagsFor('ollama', OLLAMA_HOST)])).stdout).toContain('offers tiny')
  expect((await world.cc(['doctor', ...flagsFor('ollama', OLLAMA_HOST, 'absent')])).stdout).toContain(
    'ollama pull absent',
  )
})
