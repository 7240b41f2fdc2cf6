import {expect} from 'vitest'
import {NoteIndex} from '../../../src/features/memory/recall.ts'
import {call, test} from '../../support/fixtures.mjs'

const read = (file_path) => call('read_file', {file_path})
const RULE = 'Money is in cents.'
const count = (text) => text.split(RULE).length - 1

function api(world) {
  world.write('api/AGENTS.md', RULE)
  world.write('api/v1/a.js', 'a')
  world.write('api/b.js', 'b')
  world.write('c.js', 'c')
}

test("a subfolder's memory file comes once, with the first file touched under it", async ({world, model}) => {
  api(world)
  model.script(read('c.js'), read('api/v1/a.js'), read('api/b.js'), {text: 'ok'})
  await world.agent('go')
  expect(model.resultsOf().map(({text}) => count(text))).toEqual([0, 1, 0])
})

test.for([
  ['a command', call('run_shell', {command: 'cat api/b.js'})],
  ['a new file', call('write_file', {file_path: 'api/new/n.js', content: 'n'})],
])('%s brings it too', async ([, reply], {world, model}) => {
  api(world)
  model.script(reply, {text: 'ok'})
  await world.agent('go')
  expect(count(model.textOf())).toBe(1)
})

test('a sub-agent gets it although its parent has it', async ({world, model}) => {
  api(world)
  model.script(read('api/b.js'), call('spawn_sub_agent', {prompt: 'look'}), read('api/b.js'), {text: 'r'}, {text: 'ok'})
  await world.agent('go')
  expect(count(model.textOf(3))).toBe(1)
})

test('it is told again after a compaction', async ({world, model}) => {
  api(world)
  world.write('api/AGENTS.md', `${'Background.\n'.repeat(100)}${RULE}\n${'Details.\n'.repeat(100)}`)
  world.write('api/b.js', 'a line of the first file\n'.repeat(900))
  const reads = Array.from({length: 9}, (_, n) => read(world.write(`f${n}`, `a line of file ${n}\n`.repeat(600))))
  model.script(read('api/b.js'), ...reads, {text: 'ok'})
  await world.agent('go', ['--settings', '{"llm": {"contextWindow": 32000}, "autoCompact": "offline"}'])
  expect(model.textOf()).toContain('was compacted')
  expect(count(model.textOf())).toBe(1)
})

test.for([
  ['in a dependency', 'node_modules/x', [], {}],
  ['under a deny rule', 'api', ['--disallowed-tools', 'Read(api/AGENTS.md)'], {}],
  ['with memory off', 'api', [], {CC_PROJECT_MEMORY: '0'}],
])('a memory file %s is left out', async ([, folder, flags, env], {world, model}) => {
  world.write(`${folder}/AGENTS.md`, RULE)
  model.script(read(world.write(`${folder}/a.js`, 'a')), {text: 'ok'})
  await world.agent('go', flags, {env})
  expect(model.resultsOf()[0].isError).toBe(false)
  expect(count(model.textOf())).toBe(0)
})

test.for([
  ['parseToken throws', 'fix the token parser'],
  ['the token is parsed twice', 'look at parseToken'],
  ['HTTPServer leaks', 'the http layer'],
  ['GitHub needs a token', 'push to github'],
  ['The libraries need bazel', 'update the library'],
  ['Running migrations locks it', 'migrate it'],
])('the note %j is recalled for %j', ([text, prompt]) => {
  const note = {category: 'x', text}
  expect(new NoteIndex([note, {category: 'y', text: 'Staging needs the VPN'}]).recall(prompt)).toEqual([note])
})
