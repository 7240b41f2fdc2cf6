import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {save} from './damage.mjs'
import {checkpoint} from './disk.mjs'

async function twoVersions(world) {
  world.write('a', 'one\n')
  await save(world, {label: 'Before the upgrade'})
  world.write('a', 'two\n')
  const {store} = await save(world)
  world.write('a', 'three\n')
  return store
}

test('diff compares two checkpoints, named by label and as latest', async ({world}) => {
  await twoVersions(world)
  const {json} = await checkpoint(world, 'diff', 'before the upgrade', 'latest')
  expect(json).toMatchObject({from: 'cp0001', to: 'cp0002', changes: [{path: 'a', status: 'modified'}]})
  expect(json.diff).toContain('-one\n+two\n')
})

test('diff compares one checkpoint with the present', async ({world}) => {
  await twoVersions(world)
  expect((await world.cc(['checkpoint', 'diff', '2'])).stdout).toContain('-two\n+three\n')
})

test('a label that several checkpoints have means the newest', async ({world}) => {
  await twoVersions(world)
  const {store} = await save(world, {label: 'Before the upgrade'})
  expect(store.journal.find('Before the upgrade').id).toBe('cp0003')
})

test('an empty id matches no checkpoint that lacks a label', async ({world}) => {
  const {journal} = await twoVersions(world)
  expect(() => journal.find('')).toThrow('no checkpoint ""')
})

test('of two labels that differ only in case, the one typed is taken', async ({world}) => {
  for (const label of ['Before', 'before']) await save(world, {label})
  expect((await world.cc(['checkpoint', 'diff', 'Before', '--json'])).json.from).toBe('cp0001')
})

test.for(['1', 'Latest'])('the label %s, which reads as an id, gets a warning', async (label, {world}) => {
  expect((await world.cc(['checkpoint', 'create', label])).stderr).toContain('Use cp0001 for this one')
})

test.for(['diff 1', 'show 1 --diff'])(
  'git applies a piped %s with CRLF and control characters',
  async (words, {world}) => {
    const old = 'one\r\n\x1b[1m\f\r\n'
    world.write('a', old)
    await save(world)
    world.write('a', 'two\r\n\x1b[1m\f\r\n')
    world.git('apply', '-R', world.write('../a.patch', (await world.cc(['checkpoint', ...words.split(' ')])).stdout))
    expect(world.read('a')).toBe(old)
  },
)
