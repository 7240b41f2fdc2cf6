import {createCipheriv} from 'node:crypto'
import fs from 'node:fs'
import {expect, vi} from 'vitest'
import {DAY_MS} from '../../../src/core/duration.ts'
import {pruneIfDue, removeCheckpoints} from '../../../src/engine/checkpoints/prune.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {DEFAULT_RETENTION, expiredInUse} from '../../../src/engine/checkpoints/retention.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {call, test} from '../../support/fixtures.mjs'
import {isStored, save, storeBytes} from './damage.mjs'
import {checkpoint, projectOf, storeOf} from './disk.mjs'

const KIB = 1024
const noise = (seed, size) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size))
const idsOf = ({journal}) => journal.load().checkpoints.map(({id}) => id)

test.for([
  ['grows by a line', (bytes) => Buffer.concat([bytes, Buffer.from('a line\n')])],
  ['gains a line at its start', (bytes) => Buffer.concat([Buffer.from('a line\n'), bytes])],
])('a large file that %s adds little to the store, and comes back', async ([, change], {world}) => {
  const changed = change(noise(1, 2048 * KIB))
  world.write('log', noise(1, 2048 * KIB))
  await save(world)
  const before = storeBytes(world)
  world.write('log', changed)
  await save(world)
  expect(storeBytes(world) - before).toBeLessThan(100 * KIB)
  world.write('log', '')
  await restore(new Store(projectOf(world)), '2')
  expect(fs.readFileSync(world.path('log')).equals(changed)).toBe(true)
})

async function withWorktree(world) {
  world.initGit()
  const cwd = world.path('../tree')
  world.git('worktree', 'add', '-q', cwd)
  world.write('../tree/own', 'only in the worktree')
  return cwd
}

test('a worktree shares the copies of its repository', async ({world}) => {
  const cwd = await withWorktree(world)
  for (const file of ['data', '../tree/data']) world.write(file, noise(1, 200 * KIB))
  await save(world)
  await save(world, {cwd})
  expect(storeBytes(world)).toBeLessThan(250 * KIB)
})

test("a prune keeps a worktree's copies until that worktree is gone", async ({world}) => {
  const cwd = await withWorktree(world)
  await save(world, {cwd})
  const {store} = await save(world)
  const prune = () => store.locked(() => removeCheckpoints(store, store.journal.checkpoints))
  await prune()
  expect(isStored(world, 'only in the worktree')).toBe(true)
  world.git('worktree', 'remove', '--force', cwd)
  await prune()
  expect(isStored(world, 'only in the worktree')).toBe(false)
})

/** Five checkpoints of 300 KiB each under a cap of 1 MiB. */
async function overflow(world, kindOf, end) {
  world.write('~/.claude/settings.json', {checkpoints: {maxSizeMiB: 1}})
  let store
  for (let n = 1; n <= 5; n++) {
    world.write('data', noise(n, 300 * KIB))
    store = (await save(world, {kind: kindOf(n)})).store
    end(store, n)
  }
  return store
}

test('the size cap prunes the oldest checkpoints', async ({world}) => {
  const store = await overflow(
    world,
    () => 'call',
    (each) => each.close(),
  )
  expect(idsOf(store)).toEqual(['cp0003', 'cp0004', 'cp0005'])
  expect(storeBytes(world)).toBeLessThan(1024 * KIB)
})

test('the size cap keeps a checkpoint that was made by hand', async ({world}) => {
  const store = await overflow(
    world,
    (n) => (n === 1 ? 'manual' : 'call'),
    (each) => each.close(),
  )
  expect(idsOf(store)).toEqual(['cp0001', 'cp0004', 'cp0005'])
})

test("neither the size cap nor a prune takes a running job's checkpoints", async ({world}) => {
  const store = await overflow(
    world,
    () => 'call',
    (each, n) => n === 2 || each.close(),
  )
  const {json} = await checkpoint(world, 'prune', '--keep', '0')
  expect(json.in_use).toBe(4)
  expect(idsOf(store)).toEqual(['cp0002', 'cp0003', 'cp0004', 'cp0005'])
})

const NOW = Date.UTC(2026, 0, 1)
const daysAgo = (...days) => days.map((day) => ({kind: 'call', day, time: new Date(NOW - day * DAY_MS).toISOString()}))

test.for([
  ['steady use expires what is over 30 days old', [36, 31, 25, 20, 15, 10, 5], [36, 31]],
  ['a clock that leaps ahead expires nothing', [403, 402, 401], []],
  ['a clock that was at 1970 for a while expires nothing', [3, 20_000, 1], []],
  ['a clock that falls behind expires nothing', [-400, -401], []],
])('%s', ([, days, expected]) => {
  expect(expiredInUse(daysAgo(...days), DEFAULT_RETENTION, NOW).map(({day}) => day)).toEqual(expected)
})

test('a run prunes the expired checkpoints once a day', async ({world}) => {
  vi.useFakeTimers({toFake: ['Date'], now: Date.now() - 35 * DAY_MS})
  try {
    for (let n = 0; n < 6; n++) {
      world.write('a', `version ${n}`)
      await save(world, {kind: 'run'})
      vi.setSystemTime(Date.now() + 6 * DAY_MS)
    }
  } finally {
    vi.useRealTimers()
  }
  const store = new Store(projectOf(world))
  await store.locked(() => pruneIfDue(store))
  expect(idsOf(store)[0]).toBe('cp0002')
  expect(isStored(world, 'version 0')).toBe(false)
  expect(store.journal.prunedAt).toBeGreaterThan(Date.now() - DAY_MS)
})

test('a lock left by a run that was killed protects nothing', async ({world}) => {
  await save(world, {kind: 'run'})
  const {child, done} = world.start(['--version'])
  await done
  world.write(`${storeOf(world)}/running/cp0001`, `${child.pid} 1`)
  expect((await checkpoint(world, 'prune', '--keep', '0')).json.deleted).toEqual(['cp0001'])
})

test('a run that has ended leaves no lock behind', async ({world}) => {
  world.initGit()
  await world.agent('go', world.fake([call('write_file', {file_path: 'a', content: '1'}), {text: 'ok'}]))
  expect(fs.readdirSync(`${storeOf(world)}/running`)).toEqual([])
})
