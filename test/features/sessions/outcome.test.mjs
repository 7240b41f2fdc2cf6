import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {jsonLines, ROOT, until} from '../../support/world.mjs'

const rows = async (world) => (await world.cc(['session', 'list', '--json'])).json

test('a failed run is listed and shown with its status, cost, branch and name', async ({world, model}) => {
  world.initGit()
  model.script({text: 'Done.'})
  const run = (await world.agent('Fix it', ['--verify', 'echo 2 tests fail; false', '--verify-attempts', '1'])).json
  await world.agent('/rename nightly', ['--continue'])
  const standing = {status: 'error_verification', total_cost_usd: run.total_cost_usd, branch: 'main', name: 'nightly'}
  expect(run.total_cost_usd).toBeGreaterThan(0)
  expect(await rows(world)).toMatchObject([standing])
  expect((await world.cc(['session', 'show', run.session_id, '--json'])).json).toMatchObject(standing)
  expect((await world.cc(['session', 'list'])).stdout).toMatch(/error_verification +\$0\.\d+ +main +1 prompt +nightly/)
  expect((await world.cc(['session', 'show', run.session_id])).stdout).toMatch(/^Reason .*2 tests fail/m)
})

test('the last run gives the status', async ({world, model}) => {
  model.script({status: 401}, {text: 'Done.'})
  await world.agent('Go')
  expect(await rows(world)).toMatchObject([{status: 'error_during_execution'}])
  await world.agent('Again', ['--continue'])
  expect(await rows(world)).toMatchObject([{status: 'success'}])
})

test.for([
  ['SIGKILL', null],
  ['SIGTERM', 'error_during_execution'],
])('an earlier success does not stand for a run ended by %s', async ([signal, status], {world, model}) => {
  model.script({text: 'Done.'}, {stallAt: 0})
  await world.agent('Go')
  const run = world.start(['agent', '-p', 'More', '--continue'])
  await until(() => model.requests.length === 2)
  run.child.kill(signal)
  await run.done
  expect(await rows(world)).toMatchObject([{status}])
})

test('a turn in the REPL logs its outcome', async ({world, model}) => {
  model.script({status: 401})
  await world.cc(['agent'], {input: 'Hello\n'})
  expect(await rows(world)).toMatchObject([{status: 'error_during_execution'}])
})

test('a command that sends nothing leaves no session', async ({world}) => {
  await world.agent('/help', world.fake([]))
  expect(await rows(world)).toEqual([])
})

test('a fork leaves the outcomes with the session that they happened in', async ({world}) => {
  await world.agent('Go', world.fake([{text: 'One'}]))
  await world.agent('More', ['--continue', '--fork-session', ...world.fake([{text: 'Two'}])])
  const [fork] = await rows(world)
  const outcomes = jsonLines(world.read(fork.file)).filter(({key}) => key === 'outcome')
  expect(outcomes.map(({value}) => value.result)).toEqual(['Two'])
})

test('a log of 0.1.0 is listed, shown and exported, and stays as it is', async ({world}) => {
  const id = '98c847b9-8c0c-45a3-8f91-b6a211a56ad1'
  const log = fs.readFileSync(`${ROOT}/test/fixtures/formats/session-v1.jsonl`, 'utf8')
  const file = world.write(`~/.cc/sessions/project/${id}.jsonl`, log)
  const [row] = (await world.cc(['session', 'list', '--all', '--json'])).json
  expect(row.status).toBeNull()
  expect(row.total_cost_usd).toBeGreaterThan(0)
  expect((await world.cc(['session', 'show', id])).stdout).toMatch(/Status +unknown.*A shopping note/s)
  expect((await world.cc(['session', 'export', id, '--html'])).stdout).toMatch(/Outcome unknown.*Buy milk/s)
  expect((await world.cc(['session', 'export', id, '--raw'])).stdout).toBe(log)
  expect(world.read(file)).toBe(log)
})
