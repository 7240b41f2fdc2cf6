import {expect} from 'vitest'
import {direct, NO_RETRIES, ONE_PER_WIRE, refusal, test} from './support.mjs'

async function answered(serve, provider, reply) {
  const {server, url} = serve(provider)
  server.script(reply)
  return direct(provider, url, NO_RETRIES)()
}

test.for(ONE_PER_WIRE)('%s: an unknown finish reason is a failure that names it', async (provider, {serve}) => {
  const {error} = await answered(serve, provider, {text: 'I will now ed', finish: 'aborted', stop: 'aborted'})
  expect(error).toMatchObject({kind: 'transient', message: expect.stringContaining('"aborted"')})
})

test.for([
  ['STOP', 'end'],
  ['eos', 'end'],
  ['MAX_TOKENS', 'max_tokens'],
  ['sensitive', 'refusal'],
  ['content_filter: RECITATION', 'refusal'],
])('the finish reason %s means %s', async ([finish, stop], {serve}) => {
  expect((await answered(serve, 'deepseek', {text: 'Some', finish})).reply.stop).toBe(stop)
})

test('a refusal’s explanation reaches the user', async ({world, model}) => {
  model.script({stop: 'refusal', stopDetails: {type: 'refusal', category: 'cyber', explanation: 'Looks like malware'}})
  const run = await world.agent('Go')
  expect(run.code).toBe(1)
  expect(run.json.result).toContain('Looks like malware')
})

test('a refusal in Chat Completions keeps its words', async ({serve}) => {
  const events = [{choices: [{delta: {refusal: 'Not that'}, finish_reason: 'stop'}]}]
  expect((await answered(serve, 'deepseek', {events})).reply).toMatchObject({stop: 'refusal', explanation: 'Not that'})
})

test.for([
  'Input is too long for requested model.',
  "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
  'Your request exceeded model token limit: 262144',
  'Prompt too long',
  'Please reduce the length of the messages or completion.',
  'prompt token count of 140000 exceeds the limit of 128000',
  'Prompt exceeds max length',
  'Input tokens exceed the configured limit of 272000 tokens.',
  'The decoder prompt (length 9000) is longer than the maximum model length of 8192.',
])('"%s" is an overflow', async (message, {serve}) => {
  expect((await answered(serve, 'deepseek', refusal(400, message))).error.kind).toBe('context_overflow')
})

test('a throttle that speaks of tokens is no overflow', async ({serve}) => {
  const events = [{error: {message: 'Too many tokens, please wait before trying again.'}}]
  const {error} = await answered(serve, 'deepseek', {events})
  expect(error).toMatchObject({kind: 'transient', details: {isBusy: true}})
})

test.for(['openai', 'ollama', 'deepseek'])('%s: an error with status 200 is shown', async (provider, {serve}) => {
  const {error} = await answered(serve, provider, {status: 200, body: {error: 'No model is loaded'}})
  expect(error.message).toContain('No model is loaded')
})

test('anthropic: an error with status 200 is shown', async ({serve}) => {
  const {error} = await answered(serve, 'anthropic', refusal(200, 'No route for this team'))
  expect(error).toMatchObject({kind: 'rejected', message: expect.stringContaining('No route for this team')})
})

test.for([
  [{status: 200, body: {error: {code: 429, message: 'Slow down'}}}, 'transient', 'Slow down'],
  [{status: 200, body: {base_resp: {status_code: 1008, status_msg: 'insufficient balance'}}}, 'auth', 'balance'],
  [{status: 200, body: {choices: [{message: {content: 'Hi'}}]}}, 'rejected', 'not as a stream'],
  [{events: [{choices: [{error: {code: 400, message: 'Bad tool'}, finish_reason: 'error'}]}]}, 'rejected', 'Bad tool'],
  [{events: [{object: 'error', message: 'Bad template', code: 400}]}, 'rejected', 'Bad template'],
  [
    {
      status: 400,
      body: {error: {message: 'Provider returned error', metadata: {raw: '{"error":{"message":"Bad id"}}'}}},
    },
    'rejected',
    'Provider returned error: Bad id',
  ],
])('the real cause is found in %j', async ([reply, kind, words], {serve}) => {
  const {error} = await answered(serve, 'deepseek', reply)
  expect(error).toMatchObject({kind, message: expect.stringContaining(words)})
})
