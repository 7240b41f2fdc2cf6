import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const stored = async (world) => (await world.cc(['session', 'list', '--all', '--json'])).json
const prune = async (world, ...flags) => (await world.cc(['session', 'prune', '--json', ...flags])).json

async function lastUsed(world, model, daysAgo, options) {
  model.script({text: 'Done.'})
  const id = (await world.agent('Go', [], options)).json.session_id
  const time = new Date(Date.now() - daysAgo * 86_400_000)
  fs.utimesSync((await stored(world)).find((row) => row.id === id).file, time, time)
  return id
}

test('sessions unused for 30 days go, and what they spent stays', async ({world, model}) => {
  const [old, recent] = [await lastUsed(world, model, 31), await lastUsed(world, model, 29)]
  const spent = async () => (await world.cc(['cost', '--json'])).json.total_cost_usd
  const before = await spent()
  expect((await prune(world, '--dry-run')).deleted).toEqual([old])
  expect((await prune(world)).deleted).toEqual([old])
  expect(await stored(world)).toMatchObject([{id: recent}])
  expect(await spent()).toBe(before)
})

test('--keep spares the newest, however old', async ({world, model}) => {
  const older = await lastUsed(world, model, 9)
  await lastUsed(world, model, 8)
  expect((await prune(world, '--days', '1', '--keep', '1')).deleted).toEqual([older])
})

test("another project's sessions go only with --all", async ({world, model}) => {
  world.write('../other/x', '')
  const id = await lastUsed(world, model, 40, {cwd: '../other'})
  expect((await prune(world)).deleted).toEqual([])
  expect((await prune(world, '--all')).deleted).toEqual([id])
})

test('a session that is in use stays, and is named', async ({world, model}) => {
  model.script({stallAt: 0})
  world.start(['agent', '-p', 'Wait'])
  await until(() => model.requests.length === 1)
  const [{id}] = await stored(world)
  expect(await prune(world, '--keep', '0')).toMatchObject({deleted: [], in_use: [id]})
})
