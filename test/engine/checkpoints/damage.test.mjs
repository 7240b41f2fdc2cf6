import fs from 'node:fs'
import os from 'node:os'
import {setTimeout as sleep} from 'node:timers/promises'
import {expect, vi} from 'vitest'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {test} from '../../support/fixtures.mjs'
import {ownPacks, rot, save} from './damage.mjs'
import {checkpoint, projectOf, sh, storeOf} from './disk.mjs'

/** A checkpoint of files that are old enough not to be read again. */
async function settled(world) {
  for (const name of ['a', 'lib/b']) world.write(name, `old ${name}`)
  await sleep(30)
  return save(world)
}

async function afterRestoring(world, id) {
  sh(world, 'echo new > a; echo new > lib/b')
  await restore(new Store(projectOf(world)), id)
  return ['a', 'lib/b'].map(world.read)
}

test.for([
  ['a changed byte', (world) => rot(world, 'old a')],
  ['an emptied pack', (world) => fs.truncateSync(ownPacks(world)[0])],
  ['a pack cut short', (world) => fs.truncateSync(ownPacks(world)[0], 50)],
  ['a deleted pack', (world) => fs.rmSync(ownPacks(world)[0])],
  ['a damaged index', (world) => world.write(`${storeOf(world)}/packs/index`, 'rot\n')],
  ['a deleted index', (world) => fs.rmSync(`${storeOf(world)}/packs/index`)],
])('a new checkpoint is whole after %s', async ([, damage], {world}) => {
  await settled(world)
  damage(world)
  await save(world)
  expect(await afterRestoring(world, '2')).toEqual(['old a', 'old lib/b'])
})

test('damage between two checkpoints of one run is repaired, for the earlier one too', async ({world}) => {
  const {store} = await settled(world)
  await sleep(10)
  rot(world, 'old a')
  await store.locked(async () => store.record(await store.scan(), {kind: 'manual', label: ''}))
  expect(await afterRestoring(world, '1')).toEqual(['old a', 'old lib/b'])
})

test('a pack is read back after a restart, although its size and time are as they were', async ({world}) => {
  await settled(world)
  const [pack] = ownPacks(world)
  const [stats, {statSync}] = [fs.statSync(pack), fs]
  rot(world, 'old a')
  vi.spyOn(fs, 'statSync').mockImplementation((file, ...rest) => (file === pack ? stats : statSync(file, ...rest)))
  vi.spyOn(os, 'uptime').mockReturnValue(-60)
  await save(world).finally(() => vi.restoreAllMocks())
  expect(await afterRestoring(world, '2')).toEqual(['old a', 'old lib/b'])
})

test('a damaged folder listing is named, and holds up no other file', async ({world}) => {
  await settled(world)
  rot(world, '[["b"')
  sh(world, 'echo new > a; echo new > lib/b')
  const {blocked} = await restore(new Store(projectOf(world)), '1')
  expect(blocked.map(({path}) => path)).toEqual([world.path('lib')])
  expect(world.read('a')).toBe('old a')
  expect(world.read('lib/b')).toBe('new\n')
})

test('an undo names a folder whose listing is damaged, and takes back the rest', async ({world}) => {
  await settled(world)
  const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
  const command = {label: 'call', effects: [{kind: 'exec', command: ''}], warn: expect.fail}
  await checkpoints.guard(command, async () => sh(world, 'echo new > a; echo new > lib/b'))
  rot(world, '[["b"')
  const {restored, left} = await checkpoints.undoRun()
  expect(restored).toEqual(['a'])
  expect(left).toEqual([{path: 'lib', why: expect.stringContaining('damaged')}])
  expect(world.read('lib/b')).toBe('new\n')
})

test('verify repairs a copy from the intact file', async ({world}) => {
  await settled(world)
  rot(world, 'old a')
  const run = await checkpoint(world, 'verify')
  expect(run.code).toBe(0)
  expect(run.json).toMatchObject({ok: true, repaired: ['a'], damaged: []})
  expect(await afterRestoring(world, '1')).toEqual(['old a', 'old lib/b'])
})

test('verify names what is lost, and exits 1', async ({world}) => {
  await settled(world)
  rot(world, 'old a')
  world.write('a', 'new')
  const run = await world.cc(['checkpoint', 'verify'])
  expect(run.code).toBe(1)
  expect(run.stdout).toContain('a (in cp0001)')
})

test('verify says when a whole checkpoint is lost', async ({world}) => {
  await settled(world)
  fs.rmSync(`${storeOf(world)}/packs`, {recursive: true})
  world.write('a', 'new')
  expect((await world.cc(['checkpoint', 'verify'])).stdout).toContain('every file (in cp0001)')
})
