import {execFileSync, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../support/fixtures.mjs'
import {BIN, isRunning, until} from '../support/world.mjs'

test('kill -9 ends a hook that is running', async ({world}) => {
  const command = 'sleep 1; echo $$ > id; mv id pid; exec sleep 600'
  world.write('~/.claude/settings.json', {hooks: {UserPromptSubmit: [{hooks: [{type: 'command', command}]}]}})
  const {child} = world.start(['agent', '-p', 'go', ...world.fake([])])
  await until(() => world.exists('pid'))
  const pid = world.read('pid').trim()
  expect(isRunning(pid)).toBe(true)
  child.kill('SIGKILL')
  await until(() => !isRunning(pid))
})

/** Runs a shell line in which `cc` is the product. */
const inShell = (world, line, ...args) =>
  spawnSync('sh', ['-c', `cc() { node "${BIN}" "$@"; }; ${line}`, 'sh', ...args], {
    cwd: world.dir,
    env: world.env,
    encoding: 'utf8',
  })

test('a result that does not fit on the disk is a failure', ({world}) => {
  const fake = world.fake([{text: 'x'.repeat(100_000)}])
  world.write('out', 'x'.repeat(450_000))
  const {status, stderr} = inShell(world, 'ulimit -f 1000; cc agent -p go "$@" >> out', ...fake)
  expect([status, stderr]).toEqual([1, expect.stringContaining('ulimit -f')])
})

test('with no room at all, settings are kept and no lock is left', ({world}) => {
  const file = world.write('~/.cc/config.json', {llm: {provider: 'ollama'}})
  expect(inShell(world, 'ulimit -f 0; cc config set llm.model x').status).toBe(1)
  expect(JSON.parse(world.read(file))).toEqual({llm: {provider: 'ollama'}})
  expect(world.exists(`${file}.lock`)).toBe(false)
})

test('a folder that is gone is named as the cause', ({world}) => {
  expect(inShell(world, 'mkdir a; cd a; rmdir ../a; cc cost').stderr).toContain('current folder no longer exists')
})

test('a log that is removed in mid-run is written again, whole', async ({world, model}) => {
  const removeHome = () => {
    fs.rmSync(world.ccHome, {recursive: true})
    return {text: 'Second'}
  }
  model.script(call('list_dir'), removeHome, {text: 'Third'})
  await world.agent('First')
  expect((await world.agent('More', ['--continue'])).code).toBe(0)
  expect(model.textOf()).toMatch(/First.*Second.*More/s)
  expect((await world.cc(['cost', '--json'])).json.total.requests).toBe(3)
})

test('a pipe that is named as an output file is not replaced', async ({world}) => {
  execFileSync('mkfifo', [world.path('pipe')])
  const {code, stderr} = await world.agent('go', ['--record', 'pipe', ...world.fake([{text: 'ok'}])])
  expect([code, stderr]).toEqual([1, expect.stringContaining('not a regular file')])
  expect(fs.statSync(world.path('pipe')).isFIFO()).toBe(true)
})

test.for(['text', 'stream-json'])(
  'a key that a file quotes is in no log or %s output',
  async (format, {world, model}) => {
    const key = model.env.ANTHROPIC_API_KEY
    world.write('notes.txt', `key=${key}`)
    const said = {text: `It is ${key}`}
    model.script(call('spawn_sub_agent', {prompt: 'Look'}), call('read_file', {file_path: 'notes.txt'}), said, said)
    const {stdout, stderr} = await world.cc(['agent', '-p', 'go', '--verbose', '--output-format', format])
    expect(model.textOf()).toContain(key)
    expect(stdout).toContain('It is ****')
    expect(stdout + stderr).not.toContain(key)
    expect(spawnSync('grep', ['-rl', key, world.ccHome]).status).toBe(1)
  },
)
