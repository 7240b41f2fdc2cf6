import {expect} from 'vitest'
import {writeClaudePlugin} from '../../cli/plugins/support.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {converse, textsOf} from '../commands/support.mjs'
import {checkpoint, sh} from './disk.mjs'
import {runIn} from './runs.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const FAILING = [...BYPASS, '--verify', 'false', '--verify-attempts', '1', '--rollback-on-failure']
const DONE = {text: 'done'}
const write = (file_path) => call('write_file', {file_path, content: 'agent'})
const WRITER = call('run_shell', {command: 'while :; do date +%N >> late; sleep 0.02; done', run_in_background: true})

test('a file goes back only as far as what a person saved between two calls', async ({world}) => {
  world.write('a', 'one\n')
  const run = runIn(world)
  await run.shell('echo first >> a')
  sh(world, 'echo mine >> a')
  await run.shell('echo second >> a')
  expect((await run.rollBack()).skipped).toEqual(['a'])
  expect(world.read('a')).toBe('one\nfirst\nmine\n')
})

test('a file that a person saved during a command is pointed out, and can be had back', async ({world}) => {
  world.write('mine', 'old')
  const run = runIn(world)
  await run.write('edited', 'agent')
  await run.shell('echo agent > named', () => world.write('mine', 'saved'))
  const rollback = await run.rollBack()
  expect(rollback.unnamed).toEqual(['mine'])
  await checkpoint(world, 'restore', rollback.checkpoint, 'mine', '--force')
  expect([world.read('mine'), world.exists('named')]).toEqual(['saved', false])
})

test.for([
  ['mv d/a b', 'echo mine > d/a', 'b'],
  ['mv d e', 'echo mine > d', 'e/a'],
])('after "%s" and a person\'s "%s", the moved file stays', async ([command, theirs, kept], {world}) => {
  world.write('d/a', 'original')
  const run = runIn(world)
  await run.shell(command)
  sh(world, theirs)
  expect((await run.rollBack()).left).toContainEqual({path: kept, why: expect.stringContaining('moved here')})
  expect(world.read(kept)).toBe('original')
})

test.for([
  ['file tool', (other) => other.write('theirs', 'kept\n')],
  ['command', (other) => other.shell('echo kept > theirs')],
])("what another run's %s wrote during a command stays", async ([, work], {world}) => {
  const run = runIn(world)
  await run.shell('echo agent > ours', () => work(runIn(world)))
  const {restored, left} = await run.rollBack()
  expect(restored).toEqual(['ours'])
  expect(left).toEqual([{path: 'theirs', why: expect.stringContaining('another run')}])
  expect(world.read('theirs')).toBe('kept\n')
})

test("a run is rolled back in the middle of another run's command", async ({world}) => {
  const run = runIn(world)
  await runIn(world).shell('true', async () => {
    await run.shell('echo agent > ours', () => world.write('theirs', 'kept'))
    await run.rollBack()
  })
  expect(world.exists('ours')).toBe(false)
  expect(world.read('theirs')).toBe('kept')
})

test("another run's switch of branch during a command stays", async ({world}) => {
  world.initGit()
  const run = runIn(world)
  await run.shell('true', () => runIn(world).shell('git checkout -b theirs'))
  await run.rollBack()
  expect(world.git('branch', '--show-current')).toContain('theirs')
})

test('a rollback names the checkpoint that brings the attempt back', async ({world}) => {
  world.initGit()
  const {json} = await world.agent('go', [...FAILING, ...world.fake([write('try'), DONE])])
  expect(world.exists('try')).toBe(false)
  await checkpoint(world, 'restore', json.rollback.checkpoint, '--force')
  expect(world.read('try')).toBe('agent')
})

test('a rollback ends background commands, and names what they wrote', async ({world, model}) => {
  world.initGit()
  model.script(WRITER, call('run_shell', {command: 'sleep 0.1'}))
  model.otherwise = () => new Promise((resolve) => setTimeout(resolve, 100, DONE))
  const {json, stderr} = await world.agent('go', FAILING)
  expect(stderr).toContain('Ended the background command shell-1')
  expect([...json.rollback.skipped, ...json.rollback.left.map(({path}) => path)]).toContain('late')
})

test("/undo ends the turn's background commands", async ({world}) => {
  world.initGit()
  const server = call('run_shell', {command: 'touch up; sleep 60', run_in_background: true})
  const script = world.fake([server, DONE, DONE, DONE])
  const [, undone, tasks] = textsOf(await converse(world, ['serve', '/undo', '/tasks'], [...BYPASS, ...script]))
  expect(undone).toMatch(/Ended the background commands:\n {2}shell-1/)
  expect(tasks).toContain('killed')
})

test('/redo brings back undone turns in order, and the model is told', async ({world, model}) => {
  world.initGit()
  model.script(write('a'), DONE, write('b'), DONE, DONE)
  const lines = ['one', 'two', '/undo', '/undo', '/redo', '/redo', '/redo', '/undo', 'next']
  const [first, second, third, again] = textsOf(await converse(world, lines)).slice(4)
  expect(first).toContain('Redoing "one"')
  expect(second).toContain('Redoing "two"')
  expect(third).toContain('Nothing to redo')
  expect(again).toContain('Undoing "two"')
  expect(world.git('status', '--short').trim()).toBe('?? a')
  expect(model.textOf()).toMatch(/brought back your undone changes.*\n {2}a/)
})

test('a redo leaves a file that a person has saved since the undo', async ({world}) => {
  world.write('a', 'old')
  const run = runIn(world)
  await run.write('a', 'agent')
  await run.undo()
  world.write('a', 'mine')
  expect((await run.redo()).skipped).toEqual([world.path('a')])
  expect(world.read('a')).toBe('mine')
})

test('the model is told once of a restore that was made from a shell', async ({world, model}) => {
  world.initGit()
  model.script(write('made'), DONE, DONE, DONE)
  await world.agent('go')
  await checkpoint(world, 'restore', '1', '--force')
  await converse(world, ['next', 'and next'], ['--continue'])
  expect(model.textOf().match(/restored from a checkpoint.*\n {2}made/g)).toHaveLength(1)
})

test("what a plugin's hook makes of an edited file is rolled back with the edit", async ({world}) => {
  const hooks = {PostToolUse: [{hooks: [{type: 'command', command: 'echo formatted >> a && touch "$HOME/ran"'}]}]}
  const plugin = writeClaudePlugin(world, 'formatter', {'hooks/hooks.json': {hooks}})
  await world.agent('go', [...world.fake([write('a'), DONE]), ...FAILING, '--plugin-dir', plugin])
  expect([world.exists('~/ran'), world.exists('a')]).toEqual([true, false])
})
