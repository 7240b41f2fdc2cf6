import fs from 'node:fs'
import {beforeEach, expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines, until} from '../../support/world.mjs'
import {addSubmodule, running} from '../worktrees/support.mjs'

beforeEach(({world}) => {
  world.write('a.txt', 'one\n')
  world.initGit()
})

async function batch(world, ids, flags) {
  const file = world.write('~/tasks.jsonl', ids.map((id) => JSON.stringify({id, prompt: `do ${id}`})).join('\n'))
  const run = await world.cc(['batch', file, '--json', '--jobs', '1', ...flags])
  return {...run, lines: jsonLines(run.stdout)}
}
/** One task that runs a shell line, with its patch in a folder of its own. */
const shard = (world, id, line, ...flags) =>
  batch(world, [id], ['--patches', world.path(`~/out/${id}`), ...running(world, line), ...flags])
const merge = (world, verify) => world.cc(['batch', 'merge', world.path('~/out'), '--verify', verify, '--json'])

test('--commit holds the work, and not what --setup made', async ({world}) => {
  const {lines} = await batch(
    world,
    ['t'],
    ['--commit', '--setup', 'touch built', ...running(world, 'rm a.txt; touch b')],
  )
  expect(world.git('show', '--name-only', '--format=%s', lines[0].worktree.branch)).toBe('t: do t\n\na.txt\nb')
})

test('a task whose work is gone runs again', async ({world}) => {
  const flags = running(world, 'touch b')
  const first = await batch(world, ['t'], flags)
  world.git('worktree', 'remove', '--force', first.lines[0].worktree.path)
  expect((await batch(world, ['t'], flags)).lines[0].status).toBe('done')
})

test('a task whose patch outlived its worktree is skipped', async ({world}) => {
  await shard(world, 't', 'touch b')
  await world.cc(['worktree', 'prune', '--force'])
  expect((await shard(world, 't', 'touch b')).lines[0].status).toBe('skipped')
})

test('an id cannot put its patch outside the folder', async ({world}) => {
  await batch(world, ['../up'], ['--patches', world.path('~/out'), ...running(world, 'touch b')])
  expect((await merge(world, 'true')).json.merged).toMatchObject([{id: '../up'}])
})

test('work that no patch can hold fails its task', async ({world}) => {
  addSubmodule(world)
  const {lines} = await shard(world, 't', 'echo x > lib/shared.txt')
  expect(lines[0]).toMatchObject({status: 'failed', result: expect.stringContaining('changed lib')})
})

test('--task-timeout ends a hung task, and the next one runs', async ({world, model}) => {
  model.otherwise = () => (model.textOf().includes('do hung') ? new Promise(() => {}) : {text: 'ok'})
  const {lines} = await batch(world, ['hung', 'next'], ['--task-timeout', '6s'])
  expect(lines.map(({subtype}) => subtype)).toEqual(['error_timeout', 'success'])
})

test('--task-budget-usd holds for each task by itself', async ({world, model}) => {
  world.write('~/.cc/config.json', {llm: {pricing: {'claude-test': {input: 1, output: 1}}}})
  model.otherwise = {...call('list_dir', {}), usage: {input_tokens: 0, output_tokens: 1_000_000}}
  const {lines} = await batch(world, ['a', 'b'], ['-m', 'claude-test', '--task-budget-usd', '1'])
  const stopped = {subtype: 'error_max_budget_usd', num_turns: 1, result: expect.stringContaining('--task-budget-usd')}
  expect(lines).toMatchObject([stopped, stopped])
})

test('a batch stops on a bad key', async ({world, model}) => {
  model.otherwise = {status: 401}
  const {lines} = await batch(world, [...'abcde'], [])
  expect(lines.map(({status}) => status)).toEqual(['failed', 'failed', 'failed', 'not_run', 'not_run'])
})

test('merge keeps the patches that apply and pass, and names the rest', async ({world}) => {
  await shard(world, '1', String.raw`printf 'two\r\n\351\n' > a.txt; printf '\0\1' > bin; chmod +x bin`)
  await shard(world, '2', 'echo three > a.txt')
  await shard(world, '3', 'touch broken')
  await shard(world, '4', 'true', '--verify', 'false', '--verify-attempts', '1')
  await shard(world, '10', 'touch fine && git add fine && git commit -qm fine')
  const run = await merge(world, 'test ! -e broken')
  expect(run.code).toBe(1)
  expect(run.json).toMatchObject({
    merged: [{id: '1'}, {id: '10'}],
    rejected: [
      {id: '2', reason: expect.stringContaining('not apply')},
      {id: '3', reason: expect.stringContaining('not pass')},
    ],
    failed: [{id: '4'}],
  })
  expect(world.git('log', '--format=%s')).toBe('10: do 10\n1: do 1\nStart')
  expect(fs.readFileSync(world.path('a.txt'), 'latin1')).toBe('two\r\né\n')
  expect(world.git('status', '--short')).toBe('')
})

test("merge never overwrites the user's untracked file", async ({world}) => {
  await shard(world, 't', 'echo theirs > notes')
  world.write('notes', 'mine')
  expect((await merge(world, 'true')).json.rejected).toMatchObject([{id: 't'}])
  expect(world.read('notes')).toBe('mine')
})

test('merge refuses a folder with no patches', async ({world}) => {
  world.write('~/out/readme', '')
  expect((await merge(world, 'true')).code).toBe(2)
})

test('a task that never passed the check of this run is not skipped', async ({world}) => {
  await shard(world, 't', 'touch b')
  const {lines} = await shard(world, 't', 'touch b', '--verify', 'false', '--verify-attempts', '1')
  expect(lines[0].status).toBe('failed')
})

test('merge names a shard that left nothing', async ({world}) => {
  await shard(world, 't', 'touch b', '--shard', '1/3')
  expect((await merge(world, 'true')).json.missing_shards).toEqual(['2/3', '3/3'])
})

async function dieAtWork(world, model, prompt) {
  const file = world.write('~/tasks.jsonl', JSON.stringify({id: 't', prompt}))
  model.script({text: 'Working.', stallAt: 10})
  const {child, done} = world.start(['batch', file, '--patches', world.path('~/out/t')])
  await until(() => model.requests.length > 0)
  child.kill('SIGKILL')
  await done
}

test('merge names the tasks of a runner that died', async ({world, model}) => {
  await dieAtWork(world, model, 'do t')
  expect((await merge(world, 'true')).json.failed).toMatchObject([{id: 't'}])
})

test('merge refuses a patch that was made for an earlier prompt', async ({world, model}) => {
  await shard(world, 't', 'touch b')
  const patch = world.read('~/out/t/t.patch')
  await dieAtWork(world, model, 'do something else')
  world.write('~/out/t/t.patch', patch)
  expect((await merge(world, 'true')).json.rejected).toMatchObject([{id: 't'}])
})

test('merge warns when its check rewrote what it checked', async ({world}) => {
  await shard(world, 't', 'touch b')
  expect((await merge(world, 'echo formatted > b')).stderr).toContain('the commits do not hold that')
})

test.for(['echo new > b', 'rm a.txt', 'mv a.txt b'])('a second merge knows `%s` as merged', async (line, {world}) => {
  await shard(world, 't', line)
  await merge(world, 'true')
  expect(await merge(world, 'true')).toMatchObject({code: 0, json: {merged: [{id: 't', commit: null}]}})
})

test('an interrupted merge takes its patch back, and speaks of no session', async ({world}) => {
  await shard(world, 't', 'touch b')
  const {child, done} = world.start(['batch', 'merge', world.path('~/out'), '--verify', 'touch ~/began; sleep 60'])
  await until(() => world.exists('~/began'))
  child.kill('SIGINT')
  expect((await done).stdout).toContain('t: Interrupted by SIGINT.\n')
  expect(world.exists('b')).toBe(false)
})
