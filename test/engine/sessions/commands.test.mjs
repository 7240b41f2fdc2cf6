import {spawnSync} from 'node:child_process'
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const talk = async (world, prompt, text, options) =>
  (await world.agent(prompt, world.fake([{text}]), options)).json.session_id
const session = (world, ...args) => world.cc(['session', ...args])

test('lists, shows, exports, resumes and deletes by the start of an id', async ({world, model}) => {
  const first = await talk(world, 'Name a colour', 'Teal \u001b[2J')
  world.write('../other/x', '')
  const elsewhere = await talk(world, 'Elsewhere', 'Yes', {cwd: '../other'})
  const short = first.slice(0, 6)
  expect((await session(world, 'list', '--json')).json).toMatchObject([{id: first, title: 'Name a colour', prompts: 1}])
  expect((await session(world, 'list', '--all', '--json')).json.map(({id}) => id)).toEqual([elsewhere, first])
  expect((await session(world, 'show', short)).stdout).toMatch(
    /fake\/fake.*## User\n\nName a colour\n\n## Assistant\n\nTeal ␛\[2J\n$/s,
  )

  model.script({text: 'Plum'}, {stallAt: 0})
  expect(await session(world, 'resume', short, '-p', 'Another')).toMatchObject({code: 0, stdout: 'Plum\n'})
  expect(model.textOf()).toContain('Name a colour')
  await session(world, 'export', short, '-o', 'talk.md')
  expect(world.read('talk.md')).toMatch(/Teal.*Another.*Plum/s)
  expect((await session(world, 'export', short, '-o', 'talk.md')).code).toBe(2)

  const busy = world.start(['agent', '-p', 'Wait', '--resume', first])
  await until(() => model.requests.length === 2)
  expect(await session(world, 'delete', short)).toMatchObject({code: 2, stderr: expect.stringContaining('in use')})
  busy.child.kill('SIGTERM')
  await busy.done
  const costs = () => Promise.all([[], [short]].map(async (id) => (await world.cc(['cost', '--json', ...id])).json))
  const before = await costs()
  expect(before[1].total_cost_usd).toBeGreaterThan(0)
  expect((await session(world, 'delete', short, '--json')).json).toEqual({deleted: [first]})
  expect(await costs()).toEqual(before)
  expect(spawnSync('grep', ['-rlE', 'colour|Plum', world.ccHome]).status).toBe(1)
  expect((await session(world, 'show', short)).code).toBe(2)
})

test('a damaged line is reported and left, and a newer format is refused by name', async ({world}) => {
  const id = await talk(world, 'Name a colour', 'Teal')
  const [{file}] = (await session(world, 'list', '--json')).json
  const damaged = world.read(file).replace('{"type":"usage"', '{"type":"usage\0')
  fs.writeFileSync(file, damaged)
  expect(await session(world, 'export', id)).toMatchObject({
    stdout: expect.stringContaining('Teal'),
    stderr: expect.stringContaining('damaged line'),
  })
  expect(world.read(file)).toBe(damaged)
  fs.writeFileSync(file, damaged.replace('"version":1', '"version":7'))
  for (const [args, code] of [
    [['show', id], 2],
    [['list'], 0],
    [['search', 'teal'], 0],
  ])
    expect(await session(world, ...args)).toMatchObject({code, stderr: expect.stringContaining('session format 7')})
})

test('search ranks by BM25, in English and Chinese, for people and for the model', async ({world, model}) => {
  const login = await talk(world, 'Fix the login test', 'The Timeouts were too short in auth_client.js')
  const chinese = await talk(world, 'Fix the test：修复数据库迁移脚本', '已经改好了ＳＱＬ')
  const long = await talk(
    world,
    'Fix the build test',
    `${'Other words 据库 and more. '.repeat(50)} a timeout, once. ${Array.from({length: 200}, (_, n) => `w${n}`).join(' ')}`,
  )
  const found = async (query) => (await session(world, 'search', query, '--json')).json.map(({id}) => id)
  expect((await found('TIMEOUT')).sort()).toEqual([login, long].sort())
  expect((await found('test login'))[0]).toBe(login)
  expect(await found('数据库')).toEqual([chinese, long])
  expect([await found('迁'), await found('sql'), await found('- auth'), await found('permission')]).toEqual([
    [chinese],
    [chinese],
    [login],
    [],
  ])
  expect((await session(world, 'search', '?!')).code).toBe(2)
  expect((await world.agent('/search 迁移')).json.result).toContain('user: Fix the test：修复数据库迁移脚本')

  model.script(call('search_sessions', {query: 'timeouts'}), {text: 'Done'})
  await world.agent('What about timeouts?')
  expect(model.resultsOf()).toEqual([
    {isError: false, text: expect.stringMatching(/^\S+ .*Fix the login test\n {2}assistant: The Timeouts.*js$/)},
  ])
})

const idsFound = async (world, word) => (await session(world, 'search', word, '--json')).json.map(({id}) => id)
const storedFiles = (world) =>
  fs
    .readdirSync(world.path('~/.cc'), {recursive: true})
    .map((name) => world.path(`~/.cc/${name}`))
    .filter((file) => fs.statSync(file).isFile())

test('a search finds what was said since the last search', async ({world}) => {
  const id = await talk(world, 'Name a colour', 'Teal')
  expect(await idsFound(world, 'plum')).toEqual([])
  await world.agent('Another', ['--continue', ...world.fake([{text: 'Plum'}])])
  expect(await idsFound(world, 'plum')).toEqual([id])
})

test('a damaged search index is built again', async ({world}) => {
  const id = await talk(world, 'Name a colour', 'Teal')
  await idsFound(world, 'teal')
  fs.truncateSync(
    storedFiles(world).find((file) => file.endsWith('search-index.json')),
    20,
  )
  expect(await idsFound(world, 'teal')).toEqual([id])
})

test("a deleted session's words stay in no index", async ({world}) => {
  const id = await talk(world, 'Name a colour', 'vermilion')
  await idsFound(world, 'colour')
  await session(world, 'delete', id, '--force')
  expect(storedFiles(world).filter((file) => fs.readFileSync(file, 'utf8').includes('vermilion'))).toEqual([])
})
