import {setTimeout as sleep} from 'node:timers/promises'
import {expect} from 'vitest'
import {test} from '../../engine/providers/support.mjs'
import {call} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const costing = (usd) => ({input_tokens: 0, output_tokens: usd * 100_000})
const spawning = (count) => ({
  tools: Array.from({length: count}, (_, index) => ({name: 'spawn_sub_agent', input: {prompt: `Part ${index}`}})),
  usage: costing(0),
})
const LONG = 'word '.repeat(8000)

test('twenty-five sub-agents pass a budget by at most one request', async ({world, model}) => {
  model.script(spawning(25))
  model.otherwise = () => sleep(50, {text: 'Done', usage: costing(0.4)})
  const run = await world.agent('Go', ['--max-budget-usd', '1'])
  expect(run.json.subtype).toBe('error_max_budget_usd')
  expect(run.json.total_cost_usd).toBe(1.2)
})

test('twelve sub-agents with room in the budget run side by side, with no warning from Node', async ({
  world,
  model,
}) => {
  model.script(spawning(12))
  model.otherwise = () => until(() => model.requests.length > 10).then(() => ({text: 'Done'}))
  const run = await world.agent('Go', ['--max-budget-usd', '50'])
  expect(run.code).toBe(0)
  expect(run.stderr).not.toContain('MaxListeners')
})

test('a saved loop that is killed in a round remembers what the round had spent', async ({world, model}) => {
  const paid = (index) => ({...call('list_dir', {path: './'.repeat(index + 1)}), usage: costing(1)})
  model.script(paid(0), paid(1), () => new Promise(() => {}), paid(2), paid(3), paid(4))
  const loop = world.start(['loop', '--save', 'watch', '--max-budget-usd', '3', 'Go'])
  await until(() => model.requests.length === 3)
  loop.child.kill('SIGKILL')
  await loop.done
  await world.cc(['loop', '--resume', 'watch'])
  expect((await world.cc(['cost', '--json'])).json.total_cost_usd).toBe(3)
})

test.for([
  ['text', {text: LONG}],
  ['a tool call', call('write_file', {file_path: 'a', content: LONG})],
])('a reply that breaks off in %s is estimated, and marked so', async ([, reply], {world, model}) => {
  model.script({...reply, streamError: 'overloaded_error'}, {text: 'Done'})
  const {json} = await world.agent('Go')
  expect(json.usage.output_tokens).toBeGreaterThan(10_000)
  expect(json.usage_estimated).toBe(true)
})

test('a broken reply with no counts at all has its prompt estimated too', async ({world, serve}) => {
  const {server, flags} = serve('deepseek')
  server.script({events: [{choices: [{delta: {content: LONG}}]}], cutAt: 100_000})
  const {json} = await world.agent('Go', flags, {env: {CC_MAX_RETRIES: '0'}})
  expect(json.usage.output_tokens).toBe(10_000)
  expect(json.usage.input_tokens).toBeGreaterThan(500)
})

test('a whole reply keeps the server’s counts', async ({world, model}) => {
  model.script({text: LONG})
  const {json} = await world.agent('Go')
  expect(json.usage.output_tokens).toBe(20)
  expect(json.usage_estimated).toBeUndefined()
})
