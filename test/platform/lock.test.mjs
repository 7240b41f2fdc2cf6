import fs from 'node:fs'
import {expect} from 'vitest'
import {tryLock, watchOwner} from '../../src/platform/lock.ts'
import {call, test} from '../support/fixtures.mjs'
import {until} from '../support/world.mjs'

const ELSEWHERE = `${process.pid} 1700000000000 another-container 77`
const age = (file, seconds) => fs.utimesSync(file, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds)
const found = (world, folder, name) =>
  fs
    .readdirSync(world.path(folder), {recursive: true})
    .filter((file) => name.test(file))
    .map((file) => world.path(`${folder}/${file}`))

/** A run that is waiting for its first reply, and the lock of its session. */
async function waitingRun(world, model) {
  const reply = {}
  reply.promise = new Promise((resolve) => Object.assign(reply, {resolve}))
  model.script(() => reply.promise)
  const run = world.start(['agent', '-p', 'One'])
  await until(() => model.requests.length === 1)
  return {...run, answer: reply.resolve, lock: found(world, '~/.cc/sessions', /\.lock$/)[0]}
}

test('a killed run’s session goes on when another process has its pid', async ({world, model}) => {
  const {child, done, lock} = await waitingRun(world, model)
  child.kill('SIGKILL')
  await done
  fs.writeFileSync(lock, world.read(lock).replace(/^\d+/, process.pid))
  age(lock, 3)
  model.script({text: 'Done'})
  expect((await world.agent('Two', ['--continue'])).code).toBe(0)
})

test('a lock of 0.1.0 is taken over when its pid belongs to a process with another start', ({world}) => {
  const file = world.write('a.lock', `${process.ppid} 1700000000000`)
  age(file, 3)
  const lock = tryLock(file)
  expect(lock.isHeld()).toBe(true)
  lock.release()
})

test('a lock from another container holds, even under this process’s own pid', ({world}) => {
  expect(tryLock(world.write('a.lock', ELSEWHERE))).toEqual({ownerPid: process.pid, isElsewhere: true})
})

test('a lock from another container is taken over once its heartbeat has stopped', async ({world}) => {
  const file = world.write('a.lock', ELSEWHERE)
  age(file, 14.8)
  await watchOwner(file)
  const lock = tryLock(file)
  expect(lock.isHeld()).toBe(true)
  lock.release()
})

test('a holder keeps touching its lock', async ({world}) => {
  const file = world.path('a.lock')
  const lock = tryLock(file)
  age(file, 100)
  await expect(until(() => Date.now() - fs.statSync(file).mtimeMs < 50_000)).resolves.toBe(true)
  lock.release()
})

test('a holder that lost its lock does not remove the new owner’s', ({world}) => {
  const lock = tryLock(world.path('a.lock'))
  world.write('a.lock', ELSEWHERE)
  lock.release()
  expect(world.read('a.lock')).toBe(ELSEWHERE)
})

test('a paused run writes nothing after the turns of the run that took its session over', async ({world, model}) => {
  const first = await waitingRun(world, model)
  fs.rmSync(first.lock)
  model.script({text: 'Second answer'})
  await world.agent('Two', ['--continue'])
  first.answer({text: 'Late answer'})
  const run = await first.done
  expect(run.code).toBe(1)
  expect(run.stderr).toContain('Another process went on with session')
  expect(world.read(first.lock.replace(/\.lock$/, ''))).not.toContain('Late answer')
})

test('--timeout ends a wait for the checkpoint lock, and the call is not run', async ({world}) => {
  world.initGit()
  await world.cc(['checkpoint', 'create'])
  const [store] = found(world, '~/.cc/checkpoints', /^[^/]+$/)
  const lock = tryLock(`${store}/lock`)
  const write = world.fake([call('write_file', {file_path: 'x', content: 'x'})])
  const run = await world.agent('Go', [...write, '--timeout', '2s', '--permission-mode', 'acceptEdits'])
  lock.release()
  expect(run.json.subtype).toBe('error_timeout')
  expect(run.stderr).not.toContain('for a minute')
  expect(world.exists('x')).toBe(false)
})
