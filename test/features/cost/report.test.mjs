import fs from 'node:fs'
import {calcPrice, findProvider} from '@pydantic/genai-prices'
import fc from 'fast-check'
import {expect} from 'vitest'
import {promptTokens} from '../../../src/core/usage.ts'
import {ownTariff} from '../../../src/engine/pricing/price-table.ts'
import {publishedTariff} from '../../../src/engine/pricing/published-prices.ts'
import {costAt} from '../../../src/engine/pricing/tariff.ts'
import {CACHE_FORMAT} from '../../../src/features/cost/ledger.ts'
import {call, test} from '../../support/fixtures.mjs'
import {claudeLine, header, lines, spent} from './support.mjs'

const M = 1_000_000
const NOON = '2026-12-02T12:00:00.000Z'
const cost = async (world, ...args) => (await world.cc(['cost', '--json', ...args])).json
const log = (world, id, entries, cwd = '/srv/shop') =>
  world.write(`~/.cc/sessions/p/${id}.jsonl`, lines([header(id, cwd), ...entries]))
const column = ({rows}, key, value = 'cost_usd') => rows.map((row) => [row[key], row[value]])

test('our sums agree with the price package, for every model, hour and size', () => {
  const models = Object.entries({
    anthropic: 'anthropic',
    openai: 'openai',
    deepseek: 'deepseek',
    mistral: 'mistral',
    gemini: 'google',
  })
    .flatMap(([provider, providerId]) => findProvider({providerId}).models.map(({id}) => ({provider, providerId, id})))
    // Google also lists Claude, which we price by its maker's list wherever it runs.
    .map((model) => (model.id.startsWith('claude-') ? {...model, providerId: 'anthropic'} : model))
    .filter(({provider, id}) => publishedTariff(provider, id))
  const count = fc.oneof(fc.nat(150_000), fc.constantFrom(0, 100_000, 200_000))
  const usages = fc.record({input: count, output: count, cacheRead: count, cacheWrite5m: count, cacheWrite1h: count})
  const times = fc
    .integer({min: Date.parse('2026-01-01') / 1.8e6, max: Date.parse('2027-03-01') / 1.8e6})
    .map((slot) => slot * 1.8e6)
  expect(models.length).toBeGreaterThan(100)
  for (const {provider, providerId, id} of models) {
    const agrees = (usage, time) => {
      const writes = {
        cache_write_tokens: usage.cacheWrite5m + usage.cacheWrite1h,
        cache_write_1h_tokens: usage.cacheWrite1h,
      }
      const theirs = {
        input_tokens: promptTokens(usage),
        output_tokens: usage.output,
        cache_read_tokens: usage.cacheRead,
        ...writes,
      }
      const {total_price} = calcPrice(theirs, id, {providerId, timestamp: new Date(time)})
      for (const tariff of [publishedTariff(provider, id), ownTariff(provider, id)].filter(Boolean))
        expect(costAt(tariff(time, promptTokens(usage)), usage), id).toBeCloseTo(total_price, 9)
    }
    fc.assert(fc.property(usages, times, agrees), {seed: 6, numRuns: provider === 'deepseek' ? 60 : 8})
  }
})

test('prices come from the user, our table, then the package, and are never guessed', async ({world}) => {
  const pricing = {'claude-opus-5': {input: 1, output: 1}, volcengine: [{match: 'seed', in: 0.5, out: 2}]}
  world.write('~/.cc/config.json', {llm: {pricing}})
  log(world, 'aaaa', [
    spent('1', NOON, 'claude-opus-5-6', {input: M, output: M, cacheRead: M, cacheWrite5m: M, cacheWrite1h: M}),
    spent('2', NOON, 'claude-opus-5', {input: M, cacheRead: M}),
    spent('3', NOON, 'gpt-6.1-sol', {output: M}, 'openai'),
    spent('4', NOON, 'doubao-seed-2', {input: M}, 'volcengine'),
    spent('5', NOON, 'deepseek-r1:8b', {input: M}, 'ollama'),
    spent('6', NOON, '=HYPERLINK("x")', {input: 7}, 'openai'),
  ])
  const report = await cost(world)
  expect(report.rows.map((row) => row.cost_usd)).toEqual([37.2, 10, 2, 0.5, 0, null])
  expect(report).toMatchObject({total_cost_usd: 49.7, total: {cache_saved_usd: -1.2}, unpriced: [{input_tokens: 7}]})
  expect((await world.cc(['cost'])).stdout).toMatch(/Total +6 .* \$49.70\+\n.*cost \$1.20 more.*is unpriced/s)
  const csv = (await world.cc(['cost', '--csv'])).stdout
  expect(csv).toContain('\nanthropic,claude-opus-5-6,1,1000000,1000000,1000000,1000000,1000000,37.2,-1.2,0,0\n')
  expect(csv).toContain(`\nopenai,"'=HYPERLINK(""x"")",1,7,0,0,0,0,,0,1,0\n`)
  expect(await world.cc(['cost', '--budget', '100'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('unpriced'),
  })
})

test('groups by local day, project and session, and gates on a budget', async ({world}) => {
  world.env.TZ = 'Asia/Kathmandu'
  const at = (time, input) => spent(time, time, 'claude-sonnet-5-6', {input: input * M})
  log(world, 'aaaa', [at('2026-12-01T18:14:59.999Z', 1), at('2026-12-01T18:15:00.000Z', 2)])
  log(world, 'bbbb', [at('2026-12-03T00:00:00.000Z', 4)], '/srv/blog')
  expect(column(await cost(world, '--by', 'day'), 'day')).toEqual([
    ['2026-12-01', 2],
    ['2026-12-02', 4],
    ['2026-12-03', 8],
  ])
  expect(column(await cost(world, '--by', 'project'), 'project')).toEqual([
    ['/srv/blog', 8],
    ['/srv/shop', 6],
  ])
  expect(
    column(await cost(world, '--by', 'session', '--since', '2026-12-02', '--until', '20261202'), 'session'),
  ).toEqual([['aaaa', 4]])
  expect((await cost(world, 'BB')).total_cost_usd).toBe(8)
  const codes = []
  for (const args of ['--budget 14', '--budget $13.99', '--budget lots', '--since 2026-02-30', 'cccc'])
    codes.push((await world.cc(['cost', ...args.split(' ')])).code)
  expect(codes).toEqual([0, 1, 2, 2, 2])
})

test('each request counts once across retries, sub-agents, resumes and forks', async ({world, model}) => {
  model.otherwise = {text: 'Done'}
  model.script({text: 'Half', streamError: 'overloaded_error'}, call('spawn_sub_agent', {prompt: 'Look'}))
  const runs = [
    await world.agent('Go'),
    await world.agent('On', ['-c']),
    await world.agent('Fork', ['-c', '--fork-session']),
  ]
  const report = await cost(world)
  expect([report.total.requests, report.total.input_tokens, model.requests.length]).toEqual([6, 600, 6])
  expect(report.total_cost_usd).toBeCloseTo(
    runs.reduce((sum, {json}) => sum + json.total_cost_usd, 0),
    8,
  )
  expect((await world.agent('/usage', ['-c'])).json.result).toMatch(/Total +1 +100 +20 /)
  expect((await world.agent('/cost --all')).json.result).toMatch(/Total +6 /)
})

test("Claude Code's replies count once, at their largest, in whichever files", async ({world}) => {
  const writes = {
    cache_creation_input_tokens: 30,
    cache_creation: {ephemeral_5m_input_tokens: 10, ephemeral_1h_input_tokens: 20},
  }
  const reply = (output_tokens, rest) => claudeLine('a', {input_tokens: 5, output_tokens, ...writes}, rest)
  const mention = {type: 'user', message: {role: 'user', content: 'usage'}}
  world.write(
    '~/.claude/projects/p/s1/subagents/agent-1.jsonl',
    lines([
      reply(999, {isSidechain: true, requestId: 'other'}),
      claudeLine('b', {output_tokens: 7}, {isSidechain: true}),
    ]),
  )
  world.write(
    '~/.claude/projects/p/s1.jsonl',
    `\uFEFF${lines([reply(1), mention, reply(100)]).replaceAll('\n', '\r\n')}{"usage": cut\n`,
  )
  world.write(
    '~/.config/claude/projects/q/s2.jsonl',
    lines([
      reply(50),
      reply(2, {requestId: 'retried'}),
      claudeLine('c', {input_tokens: 9}, {model: '<synthetic>'}),
    ]).trim(),
  )
  expect((await cost(world)).rows).toEqual([])
  const run = await world.cc(['cost', '--claude-code', '--by', 'session', '--json'])
  expect(column(run.json, 'session', 'output_tokens')).toEqual([
    ['s1', 107],
    ['s2', 2],
  ])
  expect(run.json.total).toMatchObject({
    requests: 3,
    input_tokens: 10,
    cache_write_5m_tokens: 20,
    cache_write_1h_tokens: 40,
  })
  expect(run.stderr).toMatch(/Skipped 1 damaged line in .*s1.jsonl/)
  expect(column(await cost(world, 's2', '--claude-code', '--by', 'project'), 'project', 'requests')).toEqual([
    ['/srv/shop', 1],
  ])
})

test('the cache follows logs that grow, are rewritten or go, and its loss costs only time', async ({world}) => {
  const entry = (n) => spent(`${n}`, NOON, 'claude-sonnet-5-6', {input: n})
  const tokens = async () => (await cost(world)).total.input_tokens
  const cache = world.path('~/.cc/cache/usage-cc.bin')
  const huge = {type: 'state', id: 'big', parent: null, time: NOON, key: 'usage', value: '好'.repeat(400_000)}
  const file = log(world, 'aaaa', [entry(1), huge])
  fs.appendFileSync(file, lines([entry(2)]).slice(0, 150))
  expect(await tokens()).toBe(1)
  const written = fs.statSync(cache).mtimeMs
  expect([await tokens(), fs.statSync(cache).mtimeMs]).toEqual([1, written])
  fs.appendFileSync(file, lines([entry(2), entry(4)]).slice(150))
  expect(await tokens()).toBe(7)
  log(world, 'aaaa', [entry(8), entry(16), huge, entry(32), entry(64)])
  fs.copyFileSync(file, world.path('~/.cc/sessions/p/copy.jsonl'))
  expect(await tokens()).toBe(120)
  fs.writeFileSync(cache, fs.readFileSync(cache).fill(1, fs.statSync(cache).size - 200))
  expect(await tokens()).toBe(120)
  fs.writeFileSync(cache, fs.readFileSync(cache).fill(9, 0, 1))
  expect([await tokens(), fs.readFileSync(cache)[0]]).toEqual([120, CACHE_FORMAT])
  fs.rmSync(world.path('~/.cc/cache'), {recursive: true})
  world.write('~/.cc/cache', 'not a folder')
  expect(await tokens()).toBe(120)
  world.write('~/.cc/sessions/p/aaaa.jsonl', lines([header('aaaa', '/', 99)]))
  expect(await world.cc(['cost', '--budget', '5'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('format 99'),
  })
})
