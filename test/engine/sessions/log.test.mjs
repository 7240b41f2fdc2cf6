import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import {expect} from 'vitest'
import {Session} from '../../../src/engine/sessions/session.ts'
import {call, test} from '../../support/fixtures.mjs'
import {isRunning, jsonLines, until} from '../../support/world.mjs'

const FIXTURE = fs.readFileSync(new URL('../../fixtures/formats/session-v1.jsonl', import.meta.url))

function logOf(world, id) {
  const folder = path.join(world.ccHome, 'sessions')
  return path.join(
    folder,
    fs.readdirSync(folder, {recursive: true}).find((file) => file.endsWith(`${id}.jsonl`)),
  )
}

test('a second writer is refused; after kill -9 in a tool the lock is taken over and no turn is lost', async ({
  world,
  model,
}) => {
  model.script({text: 'first answer', thinking: 'hm'}, call('run_shell', {command: 'echo $$ > pid; sleep 60'}), {
    text: 'ok',
  })
  const id = (await world.agent('one')).json.session_id
  const {child, done} = world.start(['agent', '-p', 'two', '-c', '--permission-mode', 'bypassPermissions'])
  const pid = await until(() => world.exists('pid') && Number(world.read('pid')))
  expect(await world.agent('x', ['--resume', id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--fork-session'),
  })
  child.kill('SIGKILL')
  await done
  await until(() => !isRunning(pid))
  expect((await world.agent('three', ['--resume', id.slice(0, 6)])).code).toBe(0)
  expect([model.textOf(), model.resultsOf()]).toMatchObject([
    expect.stringMatching(/one[\s\S]*first answer[\s\S]*two[\s\S]*three/),
    [{isError: true}],
  ])
})

test('a log cut anywhere resumes with a valid request, and is only added to', async ({world, model}) => {
  const reads = {thinking: 'hm', tools: [1, 2].map(() => ({name: 'list_dir', input: {path: '.'}}))}
  model.script(reads, {text: '完成'})
  model.otherwise = {text: 'ok'}
  const id = (await world.agent('one')).json.session_id
  const file = logOf(world, id)
  const whole = fs.readFileSync(file)
  const lineEnds = [...whole.entries()].flatMap(([at, byte]) => (byte === 10 ? [at] : []))
  for (const cut of lineEnds.slice(1).map((end, index) => end - (index % 2 ? 0 : 9))) {
    fs.writeFileSync(file, whole.subarray(0, cut))
    expect((await world.agent('two', ['--resume', id])).code).toBe(0)
    expect(fs.readFileSync(file).subarray(0, cut).equals(whole.subarray(0, cut))).toBe(true)
  }
})

test('a fork leaves the original as it is, and copies no usage', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  const id = (await world.agent('one')).json.session_id
  const before = fs.readFileSync(logOf(world, id), 'utf8')
  const fork = (await world.agent('two', ['--resume', id, '--fork-session'])).json.session_id
  expect([fs.readFileSync(logOf(world, id), 'utf8'), model.textOf()]).toEqual([
    before,
    expect.stringMatching(/one\nok\ntwo$/),
  ])
  expect(jsonLines(fs.readFileSync(logOf(world, fork), 'utf8')).filter(({type}) => type === 'usage')).toHaveLength(1)
  expect(fs.statSync(logOf(world, fork)).mode & 0o777).toBe(0o600)
})

test('format 1 resumes whole, and a newer format is refused by name', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  const id = (await world.agent('x')).json.session_id
  fs.writeFileSync(logOf(world, id), FIXTURE)
  await world.agent('and now', ['--resume', id])
  expect(model.textOf()).toMatch(/What is in notes.txt\?[\s\S]*Buy milk[\s\S]*A shopping note[\s\S]*and now$/)
  fs.writeFileSync(logOf(world, id), String(FIXTURE).replace('"version":1', '"version":2'))
  expect(await world.agent('x', ['--resume', id])).toMatchObject({code: 2, stderr: expect.stringContaining('format 2')})
})

test('a log with any field replaced by any value still gives a history, or a message of ours', ({world}) => {
  const pathsIn = (value, at) => [
    at,
    ...(value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => pathsIn(value[key], [...at, key]))
      : []),
  ]
  const places = pathsIn(jsonLines(String(FIXTURE)), []).slice(1)
  const damage = fc.tuple(fc.constantFrom(...places), fc.oneof(fc.jsonValue({maxDepth: 1}), fc.constant(undefined)))
  const property = fc.property(damage, ([place, value]) => {
    const lines = jsonLines(String(FIXTURE))
    place.slice(0, -1).reduce((inner, key) => inner[key], lines)[place.at(-1)] = value
    const file = world.write('log.jsonl', `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`)
    try {
      const session = Session.read({id: 'x', file}, () => {})
      expect(session.branch.contextTokens + session.messages.length).toBeGreaterThanOrEqual(0)
    } catch (error) {
      if (error.exitCode === undefined) throw error
    }
  })
  fc.assert(property, {seed: 1, numRuns: 1500})
})
