import {expect} from 'vitest'
import {folderKey} from '../../../src/platform/paths.ts'
import stored from '../../fixtures/formats/goals-v1.json'
import {test} from '../../support/fixtures.mjs'

const goal = async (world, ...args) => (await world.cc(['goal', ...args, '--json'])).json

test('a goal is set, advanced, given to runs in any worktree, assessed and closed', async ({world, model}) => {
  world.initGit()
  await goal(world, 'set', '上线 v2', '--kr', 'tests', '--kr', 'docs')
  expect(await goal(world, 'update', '--done', '1', '--note', 'half way')).toMatchObject({id: 'goal-1', progress: 50})

  model.script(
    {text: 'ok'},
    {text: 'wrote docs'},
    {text: '```json\n{"progress": 90, "done": [2, 7], "note": "near"}\n```'},
  )
  await world.agent('unrelated')
  expect(model.textOf()).not.toContain('上线')
  const run = await world.cc([
    'agent',
    '-p',
    '--goal',
    'go on',
    '--goal-assess',
    '--worktree',
    '--output-format',
    'json',
  ])
  expect(run.json).toMatchObject({result: 'wrote docs', goal: {id: 'goal-1', progress: 90}})
  expect(model.textOf(1)).toMatch(/上线 v2\n.*\[x\] tests[\s\S]*half way[\s\S]*go on$/)
  expect(await goal(world, 'show')).toMatchObject({status: 'active', keyResults: [{done: true}, {done: true}]})

  await goal(world, 'close', '1')
  expect([await goal(world, 'list'), (await goal(world, 'list', '--all')).length]).toEqual([[], 1])
  expect(await world.agent('go', ['--goal', 'goal-1'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is done'),
  })
})

test('an assessment that is not one changes nothing, and does not fail the run', async ({world}) => {
  await goal(world, 'set', 'x')
  const run = await world.agent('go', ['--goal-assess', ...world.fake([{text: 'done'}, {text: 'going well'}])])
  expect([run.code, run.stderr, (await goal(world, 'show')).progress]).toEqual([
    0,
    expect.stringContaining('not assessed'),
    0,
  ])
})

test('/goal binds the conversation until it is cleared', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  await world.agent('/goal make the build green')
  await world.agent('go', ['-c'])
  expect(model.textOf()).toContain('goal-1 (active, 0%): make the build green')
  await world.agent('/goal clear', ['-c'])
  await world.agent('go', ['-c'])
  expect(model.textOf()).toContain('"goal" reminder no longer applies')
})

test('concurrent changes are all kept, on top of format 1', async ({world}) => {
  const file = world.write(`~/.cc/goals/${folderKey(world.dir)}.json`, stored)
  expect(await goal(world, 'show')).toEqual(stored.goals[0])
  await Promise.all(
    [1, 2, 3, 4].flatMap((n) => [goal(world, 'set', `g${n}`), goal(world, 'update', '1', '--note', `n${n}`)]),
  )
  expect([(await goal(world, 'list')).length, (await goal(world, 'show', '1')).notes.length]).toEqual([5, 5])
  world.write(file, {version: 2})
  expect(await world.cc(['goal', 'set', 'x'])).toMatchObject({code: 2, stderr: expect.stringContaining('format 2')})
})
