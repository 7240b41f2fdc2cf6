import {expect, onTestFinished, vi} from 'vitest'
import {Failure} from '../../../src/engine/providers/failures.ts'
import {patient} from '../../../src/engine/providers/retry.ts'
import {providerNamed} from '../../../src/engine/providers/table.ts'
import {silencesOf} from '../../../src/engine/providers/tuning.ts'
import {direct, refusal, test} from './support.mjs'

const busy = (status = 529) => ({status, headers: {'retry-after-ms': '1'}})
const modelsAsked = (server) => server.requests.map(({model}) => model).join('')

/** Follows the default plan on a clock that its waits move. */
function retriesOf(details) {
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const next = patient(2)()
  for (let count = 0; ; count++) {
    const retry = next(new Failure('transient', 'No.', '', details), count + 1)
    if (!retry) return {count, seconds: Math.round(now / 1000)}
    now += retry.delayMs
  }
}

test.for([undefined, 0, 1000, 60_000])('a busy server that asks for %s ms is tried for three minutes', (wait) => {
  const {seconds, count} = retriesOf({isBusy: true, retryAfterMs: wait})
  expect(seconds).toBe(180)
  expect(count).toBeLessThan(35)
})

test('any other failure is retried twice', () => {
  expect(retriesOf({}).count).toBe(2)
})

test('a run outlasts more than two overloads by default', async ({world, model}) => {
  model.script(...[529, 429, 503, 500, 502, 529].map(busy), {text: 'Calm'})
  expect((await world.agent('Go')).json.result).toBe('Calm')
})

test('--timeout ends the wait for a busy server', async ({world, model}) => {
  model.otherwise = {status: 529, headers: {'retry-after': '120'}}
  const run = await world.agent('Go', ['--timeout', '3s'])
  expect(run.json.subtype).toBe('error_timeout')
})

test('a local server that is not running gets only the two quick retries', async () => {
  const {error, retries} = await direct('ollama', 'http://127.0.0.1:1')()
  expect(error.message).toContain('ollama serve')
  expect(retries).toHaveLength(2)
})

test('a fallback is tried after two retries, and the round is repeated while all are busy', async ({model}) => {
  model.script(...Array(6).fill(busy()), {text: 'Calm'})
  const {reply} = await direct('anthropic', model.url, {fallbackModels: ['b']})({model: 'a'})
  expect(reply.stop).toBe('end')
  expect(modelsAsked(model)).toBe('aaabbba')
})

test('a fallback is tried at once in place of a long wait', async ({model}) => {
  model.script({status: 429, headers: {'retry-after': '60'}}, {text: 'Calm'})
  await direct('anthropic', model.url, {fallbackModels: ['b']})({model: 'a'})
  expect(modelsAsked(model)).toBe('ab')
})

test('an unknown fallback does not end the wait for a busy model', async ({model}) => {
  model.script(busy(), busy(), busy(), refusal(404, 'model: b'), {text: 'Calm'})
  await direct('anthropic', model.url, {fallbackModels: ['b']})({model: 'a'})
  expect(modelsAsked(model)).toBe('aaaba')
})

test.for([
  [[{error: {message: 'Quota exceeded', details: [{'@type': 'google.rpc.RetryInfo', retryDelay: '37s'}]}}], 37_000],
  [{error: {message: 'Rate limit reached. Please try again in 1.5s. Visit the site.'}}, 1500],
  [{error: {message: 'Please try again in 20ms.'}}, 20],
  [{error: {message: 'Please try again in 1m30.5s'}}, 90_500],
  [{error: {message: 'Please retry after 6 seconds.'}}, 6000],
  [{error: {message: 'Provider error', metadata: {raw: '{"error": {"details": [{"retryDelay": "9s"}]}}'}}}, 9000],
])('a wait in the body is honoured: %j', async ([body, delayMs], {serve}) => {
  const {server, url} = serve('gemini')
  server.script({status: 429, body})
  expect((await direct('gemini', url)({untilRetry: true})).retries).toMatchObject([{delayMs}])
})

test.for([
  ['ollama', 'http://gpu-box:11434', 'qwen3-coder', {}, 600_000],
  ['openai', 'http://192.168.1.5:8080/v1', 'local', {}, 600_000],
  ['anthropic', 'http://localhost:4000', 'claude-sonnet-5-6', {}, 180_000],
  ['openai', 'https://api.openai.com/v1', 'gpt-6.1-sol', {}, 180_000],
  ['ollama', 'http://localhost:11434', 'qwen3-coder', {CC_IDLE_TIMEOUT: '5s'}, 5000],
])('the time to begin for %s at %s', ([provider, baseUrl, model, env, startMs]) => {
  const silences = silencesOf({env, settings: {find: () => undefined}}, {row: providerNamed(provider), baseUrl})
  expect(silences(model).startMs).toBe(startMs)
})
