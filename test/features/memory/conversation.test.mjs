import fs from 'node:fs'
import {expect} from 'vitest'
import {rememberNote} from '../../../src/features/memory/cc-md.ts'
import {Memory} from '../../../src/features/memory/extension.ts'
import {NoteIndex} from '../../../src/features/memory/recall.ts'
import {call, test} from '../../support/fixtures.mjs'
import {projectOf} from '../../support/project.mjs'
import {ROOT} from '../../support/world.mjs'

const systemOf = (model) => JSON.stringify(model.requests.at(-1).system)
const slash = async (world, line, ...flags) => (await world.agent(line, flags)).json.result

test('memory reaches the model under the read rules, and --safe-mode leaves it out', async ({world, model}) => {
  world.write('CLAUDE.md', 'Use tabs. @style.md @.env @locked.md')
  for (const name of ['style.md', '.env', 'locked.md']) world.write(name, `inside-${name}`)
  world.write('.claude/rules/api.md', '---\npaths: ["src/api/**"]\n---\ninside-rule')
  world.write('.claude/settings.json', {permissions: {deny: ['Read(locked.md)']}})
  world.write('~/.chainlesschain/USER.md', 'I know Go')
  model.otherwise = {text: 'ok'}
  const {stderr} = await world.agent('go')
  expect(systemOf(model)).toMatch(/<project-instructions>.*Use tabs.*Read .claude\/rules\/api.md .* src\/api/)
  expect(systemOf(model).match(/inside-[\w.]+/g)).toEqual(['inside-style.md'])
  expect(stderr).toMatch(/\.env was left out[\s\S]*locked\.md was left out/)
  expect(model.textOf()).toContain('I know Go')
  await world.agent('go', ['--safe-mode'])
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/Use tabs|I know Go/)
})

test.for([
  [{'CLAUDE.md': 'Old'}, '@CLAUDE.md\n\n## Notes\n\n- one $&\n- two\n  lines\n'],
  [
    {'cc.md': '\uFEFF## Notes\r\n\r\n- old\r\n\r\n## End\r\n'},
    '\uFEFF## Notes\r\n\r\n- old\r\n- one $&\r\n- two\r\n  lines\r\n\r\n## End\r\n',
  ],
])('# note joins cc.md as it was saved, and the conversation: %j', async ([files, expected], {world}) => {
  for (const [name, text] of Object.entries(files)) world.write(name, text)
  const project = projectOf(world)
  const state = new Map()
  for (const note of [' one $& ', 'two\nlines']) await rememberNote(project, state, note)
  expect(world.read('cc.md')).toBe(expected)
  expect(new Memory(project).facts(state)['new instructions']).toContain('- one $&\n- two')
})

test.for([
  ['how do I deploy to staging?', ['Deploying needs the VPN']],
  ['请修改数据库的配置', ['数据库使用只读副本']],
  ['what is the weather', []],
])('recall for "%s"', ([prompt, expected]) => {
  const texts = ['Deploying needs the VPN', 'The linter is strict', '数据库使用只读副本']
  const index = new NoteIndex(texts.map((text) => ({category: 'tip', text})))
  expect(index.recall(prompt).map(({text}) => text)).toEqual(expected)
})

test('notes are added, recalled, counted and cleared', async ({world, model}) => {
  await slash(world, "/memory add deploy Staging needs the team's VPN")
  await slash(world, '/memory add style Use tabs')
  model.script(call('read_file', {file_path: 'missing'}), {text: 'ok'})
  await world.agent('push this to staging')
  expect(model.textOf()).toContain("- deploy: Staging needs the team's VPN")
  expect(model.textOf()).not.toContain('Use tabs')
  expect(await slash(world, '/stats', '--continue')).toMatch(
    /Notes +2\n[\s\S]*Task +none\nTool calls +1, of which 1 failed/,
  )
  expect(await slash(world, '/memory remove 1')).toContain('Removed: Staging')
  expect(await slash(world, '/reindex')).toBe('Indexed 1 note, with 3 terms.')
  expect((await world.agent('/memory clear')).code).toBe(2)
  expect(await slash(world, '/memory clear --force')).toContain('Removed 1 note')
})

test('stored notes: version 1 opens; a newer one and what is over a limit are refused', async ({world, model}) => {
  const refusal = async (line) => (await world.agent(line)).stderr
  await slash(world, '/memory add a b')
  const file = `~/.cc/notes/${fs.readdirSync(world.path('~/.cc/notes'))[0]}`
  world.write(file, fs.readFileSync(`${ROOT}/test/fixtures/formats/notes-v1.json`))
  expect(await slash(world, '/memory list')).toBe('1  deploy  Staging needs the VPN')
  expect(await refusal(`/memory add a ${'x'.repeat(1000)}`)).toContain('limited to 1000 characters')
  expect(await refusal(`/profile set ${'x'.repeat(8000)}`)).toContain('limited to 8000 bytes')
  world.write(file, {version: 1, notes: Array(1000).fill({category: 'c', text: 'd'})})
  expect(await refusal('/memory add a b')).toContain('limited to 1000 notes')
  world.write(file, {version: 2})
  model.script({text: 'ok'})
  expect(await world.agent('go')).toMatchObject({code: 0, stderr: expect.stringContaining('has format 2')})
})

test('/task and /profile reach a running conversation without changing its prefix', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  await world.agent('one')
  await slash(world, '/task Ship the parser', '--continue')
  await slash(world, '/profile set I am new to Rust')
  await world.agent('two', ['--continue'])
  expect(model.textOf()).toMatch(/new to Rust[\s\S]*Ship the parser/)
  expect(model.requests[1].system).toEqual(model.requests[0].system)
  await slash(world, '/task clear', '--continue')
  await slash(world, '/profile clear')
  await world.agent('three', ['--continue'])
  expect(model.textOf().match(/no longer applies/g)).toHaveLength(2)
})
