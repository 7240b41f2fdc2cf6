import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from './support.mjs'

const KEY = 'sk-stored-0123456789abcdef'
const statusOf = ({json}) => Object.fromEntries(json.checks.map(({name, status}) => [name, status]))

test('a stored key and URL are masked, and serve only their own provider', async ({world, serve}) => {
  const {server, url} = serve('deepseek')
  const config = (...args) => world.cc(['config', ...args], {input: `${KEY}\n`})
  const outputs = [
    await config('set', 'llm.provider', 'DeepSeek'),
    await config('set', 'llm.apikey', '-'),
    await config(`llm.baseUrl=${url}/`),
  ]
  world.write('~/.claude/settings.json', {model: 'opus', env: {GITHUB_TOKEN: KEY}})
  server.otherwise = {text: 'Done'}
  await world.agent('Go')
  await world.agent('Go', serve('mistral').flags)
  await config('set', 'llm.provider', 'mistral')
  await world.agent('Go', ['--base-url', serve('mistral').url])
  await world.agent('Go', ['--provider', 'deepseek'])
  expect(server.headers.map(({authorization}) => authorization)).toEqual([
    `Bearer ${KEY}`,
    undefined,
    undefined,
    `Bearer ${KEY}`,
  ])
  expect(server.requests[0].model).toBe('deepseek-flash')

  outputs.push(
    await config('list', '--json'),
    await config('get', 'llm'),
    await world.agent('/config llm.providers.deepseek.apiKey'),
  )
  expect(outputs.at(-1).json.result).toBe('****cdef')
  expect(outputs.filter(({code, stdout, stderr}) => code !== 0 || (stdout + stderr).includes(KEY))).toEqual([])
  expect(fs.statSync(world.path('~/.cc/config.json')).mode & 0o777).toBe(0o600)
})

test('set keeps comments, and saves nothing that a run would refuse', async ({world}) => {
  const before = '\uFEFF{\r\n  // mine\r\n  "version": 1,\r\n}\r\n'
  world.write('~/.cc/config.json', before)
  const refused = [
    'llm.provider gpt',
    'llm.modle x',
    'llm.contextWindow 12k',
    'llm.pricing.m {"input":1}',
    'permissions.deny Bash',
    'llm.apiKey k --scope project',
  ]
  for (const line of refused) expect((await world.cc(['config', 'set', ...line.split(' ')])).code, line).toBe(2)
  expect(world.read('~/.cc/config.json')).toBe(before)
  await world.cc(['config', 'set', 'llm.pricing.qwen3.8-max', '{"input": 1, "output": 2}'])
  expect((await world.cc(['config', 'get', 'llm.pricing.qwen3.8-max.output', '--json'])).json.value).toBe(2)
  await world.cc(['config', 'unset', 'llm.pricing'])
  expect((await world.cc(['config', 'get', 'llm.pricing'])).code).toBe(1)
  expect(world.read('~/.cc/config.json')).toContain('// mine\r\n')
})

test('config.json of format 1 opens', async ({world}) => {
  world.write('~/.cc/config.json', fs.readFileSync(new URL('../../fixtures/formats/config-1.json', import.meta.url)))
  const {json} = await world.cc(['doctor', '--offline', '--json'])
  expect(json.checks.map(({detail}) => detail)).toEqual(
    expect.arrayContaining(['dashscope, with qwen3.8-max', '$1 in, $5 out, per million tokens']),
  )
})

test('doctor tries the key without paying, and names each fault', async ({world, serve}) => {
  const {server, flags} = serve('deepseek')
  const doctor = () => world.cc(['doctor', '--json', ...flags], {env: {DEEPSEEK_API_KEY: KEY}})
  server.listing = [200, {data: [{id: 'deepseek-flash'}]}]
  const healthy = await doctor()
  expect([healthy.code, statusOf(healthy)]).toMatchObject([
    0,
    {node: 'ok', git: 'ok', ripgrep: 'ok', server: 'ok', commands: 'ok'},
  ])

  server.listing = [401, {error: {message: `Bad key ${KEY}`}}]
  world.write('.claude/settings.json', {
    hooks: {Stop: [{hooks: [{type: 'command', command: 'true'}]}]},
    permissions: {deny: ['Bash(']},
  })
  world.write('~/.claude/commands/cost.md', 'Mine')
  const sick = await doctor()
  expect([sick.code, statusOf(sick)]).toMatchObject([
    1,
    {server: 'fail', permissions: 'fail', trust: 'warn', commands: 'warn'},
  ])
  expect([(healthy.stdout + sick.stdout).includes(KEY), server.requests]).toEqual([false, []])

  world.write('.claude/settings.json', '{\n"a": }')
  expect((await world.cc(['doctor'])).stdout).toMatch(/ok +git.*FAIL +settings .*settings.json:2:/s)
})
