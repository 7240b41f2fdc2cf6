import {fileURLToPath} from 'node:url'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {isRunning, until} from '../../support/world.mjs'
import {edit, play, useServers} from './support.mjs'

const SERVER = fileURLToPath(new URL('scripted-server.cjs', import.meta.url))

function serve(world, mode, {timeout, permissions, command = 'node'} = {}) {
  const server = {command, args: [SERVER, mode], extensions: ['.x'], env: {PID_FILE: world.path('~/pid')}}
  useServers(world, {servers: {scripted: server}, timeout}, permissions)
  world.write('a.x', 'one\nBAD old\n')
}

test("an edit's result has the error that it introduced, and not the old one that it moved", async ({world}) => {
  serve(world, 'sound')
  const {results} = await play(world, [...edit('a.x', 'one', 'one\nBAD new\ntwo'), ...edit('a.x', 'two', 'three')])
  expect(results[0]).toMatch(/introduced:\na\.x:2:1: bad word$/)
  expect(results[1]).not.toContain('bad word')
})

test('no server starts in a project that nobody has trusted', async ({world}) => {
  serve(world, 'sound')
  const run = await play(world, edit('a.x', 'one', 'BAD'), [])
  expect(world.exists('~/pid')).toBe(false)
  expect(run.stderr).toContain('cc trust')
})

test.for([
  ['silent', 'did not answer within 1 s'],
  ['dead', 'ended with status 3'],
  ['garbled', 'not the language server protocol'],
  ['missing', 'could not be started'],
])('a %s server costs one warning, and the edits are made', async ([mode, cause], {world}) => {
  serve(world, mode, {timeout: mode === 'silent' ? 1 : 20, command: mode === 'missing' ? 'no-such-server' : 'node'})
  const run = await play(world, [...edit('a.x', 'one', 'two'), ...edit('a.x', 'two', 'three')])
  expect(run.stderr.match(/.*lsp.*/g)).toEqual([expect.stringContaining(cause)])
  expect(world.read('a.x')).toContain('three')
  expect(run.code).toBe(0)
})

test('a server that ignores signals has ended when the run has', async ({world}) => {
  serve(world, 'sound')
  await play(world, edit('a.x', 'one', 'two'))
  expect(isRunning(world.read('~/pid'))).toBe(false)
})

test('a server ends when cc is killed', async ({world}) => {
  serve(world, 'silent', {timeout: 60})
  const {child} = world.start(['agent', '-p', 'go', '--trust', ...world.fake(edit('a.x', 'one', 'two'))])
  const pid = await until(() => world.exists('~/pid') && world.read('~/pid'))
  expect(isRunning(pid)).toBe(true)
  child.kill('SIGKILL')
  await until(() => !isRunning(pid))
})

test('references leave out a file that the model may not read', async ({world}) => {
  serve(world, 'sound', {permissions: {deny: ['Read(secret.x)']}})
  world.write('secret.x', 'hunter2')
  const {results} = await play(world, [call('lsp_references', {file: 'a.x', symbol: 'one'})])
  expect(results[0]).toBe('a.x:1:1: one\n1 left out by the read rules')
})

test('the tools are not offered until a server is set up', async ({world, model}) => {
  model.otherwise = {text: 'Done.'}
  await world.agent('go')
  expect(JSON.stringify(model.requests[0])).not.toContain('lsp_')
})
