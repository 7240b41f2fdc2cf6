import {expect} from 'vitest'
import {test} from '../../engine/providers/support.mjs'
import {call} from '../../support/fixtures.mjs'

const DOLLAR = {input_tokens: 0, output_tokens: 100_000}
const limit = (usd, ...flags) => ['--max-budget-usd', `${usd}`, ...flags]

test('a run stops before the next paid request, a sub-agent’s and a retry included', async ({world, model}) => {
  model.otherwise = {...call('list_dir'), usage: DOLLAR}
  model.script({...call('spawn_sub_agent', {prompt: 'Look'}), usage: DOLLAR})
  const run = await world.agent('Go', limit(2.5))
  expect([run.code, model.requests.length]).toEqual([1, 3])
  expect(run.json).toMatchObject({subtype: 'error_max_budget_usd', total_cost_usd: 3})
  expect((await world.cc(['cost', '--json'])).json.total_cost_usd).toBe(3)

  model.script({text: 'Half', streamError: 'overloaded_error', usage: {input_tokens: 500_000}})
  expect([(await world.agent('Go', limit(1))).json.subtype, model.requests.length]).toEqual(['error_max_budget_usd', 4])
})

test('no unpriced model is asked, be it the main one, a fallback or a sub-agent’s', async ({world, model}) => {
  for (const flag of ['--model', '--fallback-model'])
    expect(await world.agent('Go', limit(5, flag, 'claude-opus-9'))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('unpriced'),
    })
  world.write('~/.claude/agents/odd.md', '---\nname: odd\ndescription: Odd\nmodel: claude-opus-9\n---\nHelp.')
  model.script(call('spawn_sub_agent', {prompt: 'Look', subagent_type: 'odd'}), {text: 'Done'})
  const run = await world.agent('Go', limit(5))
  expect(run.stderr + model.textOf()).toContain('unpriced')
  expect(new Set(model.requests.map((body) => body.model))).toEqual(new Set(['claude-sonnet-5-6']))

  model.otherwise = {text: 'Done', usage: DOLLAR}
  const priced = (price) =>
    world.agent(
      'Go',
      limit(5, '--model', 'claude-opus-9', '--settings', JSON.stringify({llm: {pricing: {'claude-opus-9': price}}})),
    )
  expect((await priced({input: 1, output: 30})).json.total_cost_usd).toBe(3)
  expect((await priced({input: 1, output: '30'})).code).toBe(2)
})

test('a server that gives no token counts cannot run past a budget', async ({world, serve}) => {
  const {server, flags} = serve('deepseek')
  server.otherwise = {...call('list_dir'), noUsage: true}
  const run = await world.agent('Go', limit(5, ...flags))
  expect([run.json.subtype, run.json.total_cost_usd, server.requests.length]).toEqual(['error_max_budget_usd', null, 1])
  expect((await world.cc(['cost', '--json'])).json.unpriced).toMatchObject([
    {model: 'deepseek-flash (no token counts)'},
  ])
})
