import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const write = (name) => call('write_file', {file_path: name, content: name})
const next = async (world, line, flags = []) => (await world.agent(line, ['-c', ...flags])).json
const PLAN = `Findings:\n1. one\n2. two\n\nPlan:
1. [low] Write docs (after: 3)
2. [HIGH] Migrate data (after: none)
3. [medium] Add the API (after: none)
4. [low] Drop the old table (after: 2-3)`

test('a plan is studied read-only, approved, and run in dependency order, going on after a failure', async ({
  world,
  model,
}) => {
  model.script(write('early'), {text: PLAN})
  expect((await world.agent('/plan add an API')).json.permission_denials).toHaveLength(1)
  expect(model.textOf(0)).toContain('(after: 1)')
  expect((await next(world, '/plan execute')).result).toContain('not approved')
  expect((await next(world, '/p risk')).result).toMatch(/^\[ \] 2\. Migrate data \(risk: high\)/)
  expect((await next(world, '/plan approve')).result).toContain('Plan (approved)')
  expect((await next(world, '/do', ['--permission-mode', 'plan'])).result).toContain('is a ceiling')

  model.script({text: 'No access. [[step:failed no database]]'}, write('api'), {text: '1. a\n2. b'}, {text: 'docs'})
  expect(await next(world, '/plan execute')).toMatchObject({
    is_error: true,
    last_reply: expect.stringContaining('no database'),
  })
  model.script({text: 'migrated'}, {text: 'dropped'})
  expect(await next(world, '/do')).toMatchObject({is_error: false, result: expect.stringContaining('Plan (done)')})
  expect(model.textOf().match(/(?<=Carry out step )\d/g)).toEqual(['2', '3', '1', '2', '4'])
  expect([world.exists('early'), world.exists('api')]).toEqual([false, true])
})

test.for([
  ['1. [low] a (after: 2)\n2. [low] b (after: 1)', '/do', 'wait in a circle'],
  ['1. [low] a (after: 9)', '/plan approve', 'step 9, and there is none'],
  ['It is fine as it is.', '/plan show', 'There is no plan'],
])('the plan %j is not run', async ([text, line, message], {world}) => {
  await world.agent('/plan x', world.fake([{text}]))
  expect(await next(world, line, world.fake([]))).toMatchObject({
    is_error: true,
    result: expect.stringContaining(message),
  })
})

test('/auto goes on until done, stops when it goes in circles, and resumes', async ({world, model}) => {
  const look = [call('list_dir', {path: '.'}), {text: 'still looking'}]
  model.script(...look, ...look, ...look, ...look)
  expect((await world.agent('/auto fix it')).json).toMatchObject({is_error: true, num_turns: 8})
  expect((await next(world, '/auto')).result).toMatch(/^stopped, 4 rounds: fix it\n.*without progress/)
  model.script(write('fix'), {text: 'fixed'}, {text: 'checked [[auto:done]]'})
  expect((await next(world, '/auto resume')).is_error).toBe(false)
  model.script({text: '[[auto:blocked I need a password]]'})
  expect((await next(world, '/auto deploy')).result).toContain('I need a password')
  await next(world, '/auto cancel')
  expect((await next(world, '/auto list')).result).toBe('done, 6 rounds: fix it\ncancelled, 1 round: deploy')
})

test('/cowork runs its team side by side, read-only, and merges what came in', async ({world, model}) => {
  const member = (reply) => async () => {
    await until(() => model.requests.length >= 3)
    return reply
  }
  const refused = {status: 400, error: {type: 'invalid_request_error', message: 'no'}}
  model.script(member({text: 'report A'}), member({text: 'report B'}), member(refused))
  model.script({text: 'rebuttal A'}, {text: 'rebuttal B'}, {text: 'the verdict'})
  const run = await world.agent('/cowork Debate drop the cache?', ['--permission-mode', 'bypassPermissions'])
  expect([run.json.result, run.stderr]).toEqual(['the verdict', expect.stringContaining('gave no report')])
  expect(model.requests[0].tools.map(({name}) => name)).not.toContain('write_file')
  for (const report of ['report A', 'report B']) expect(model.textOf()).toContain(report)
})

test('the members of /cowork get the conversation and the files that the subject names', async ({world, model}) => {
  world.write('design.md', 'THE DESIGN')
  model.script({text: 'Use ZEBRA as the queue.'})
  model.otherwise = {text: 'fine'}
  await world.agent('propose a queue')
  await next(world, '/cowork compare that with @design.md')
  for (const member of [1, 2, 3]) expect(model.textOf(member)).toMatch(/propose a queue.*ZEBRA.*THE DESIGN/s)
})

test('in a debate, each member answers the others before the verdict', async ({world, model}) => {
  model.script(
    ...['report A', 'report B', 'report C', 'answer A', 'answer B', 'answer C', 'verdict'].map((text) => ({text})),
  )
  expect((await world.agent('/cowork debate drop the cache?')).json.result).toBe('verdict')
  for (const report of ['report A', 'report B', 'report C']) expect(model.textOf(3)).toContain(report)
  expect(model.textOf().match(/answer [ABC]/g)).toHaveLength(3)
})

test('a --fake script for a debate of one round still ends in its verdict', async ({world}) => {
  const script = world.fake(['a', 'b', 'c', 'verdict'].map((text) => ({text})))
  expect((await world.agent('/cowork debate drop the cache?', script)).json.result).toBe('verdict')
})

test('the format of /cowork may end in a colon', async ({world, model}) => {
  model.otherwise = {text: 'A view.'}
  expect((await world.agent('/cowork Compare: two caches')).code).toBe(0)
  expect(model.textOf(0)).toContain('The subject: two caches')
})
