import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {converse, textsOf} from './support.mjs'

test('no two shipped commands claim one name, and /help shows each', async ({world}) => {
  const {json, stderr} = await world.cc(['slash', 'list', '--json'])
  expect(stderr).toBe('')
  expect(json.find(({name}) => name === 'help')).toMatchObject({aliases: ['h', '?'], kind: 'local', source: 'builtin'})
  const [bare, help, one] = textsOf(await converse(world, ['/', '/H', '/? /quit']))
  expect(bare).toBe(help)
  for (const {name} of json) expect(help).toMatch(new RegExp(`^  /${name}[, ]`, 'm'))
  expect(one).toContain('Usage: /exit')
})

test('local commands and typos cost nothing, and paths are prompts', async ({world, model}) => {
  const typo = await world.cc(['agent', '-p', '/stauts'])
  expect([typo.code, typo.stdout]).toEqual([2, ''])
  expect(typo.stderr).toContain('Did you mean /status?')
  model.otherwise = {text: 'ok'}
  const local = ['/status', '/context', '/todos', '/tasks', '/history', '/hooks', '/stats', '/mode', '/add-dir']
  const results = await converse(world, [...local, '/usr/bin/env is missing', '/tmp is full'])
  expect(results.map((result) => result.subtype)).toEqual(Array(local.length + 2).fill('success'))
  expect(model.requests.map(({messages}) => messages.length)).toEqual([1, 3])
  expect(model.textOf(0)).toContain('/usr/bin/env is missing')
  expect(model.textOf()).not.toContain('/status')
})

test('a name goes by precedence, and what is shadowed stays reachable', async ({world, model}) => {
  world.write('.claude/commands/status.md', 'project status')
  world.write('.claude/commands/deploy.md', 'project deploy')
  world.write('~/.claude/commands/deploy.md', 'personal deploy')
  world.write('~/.claude/skills/deploy/SKILL.md', 'skill deploy')
  model.otherwise = (body) => ({text: body.messages.at(-1).content.at(-1).text.split('\n').at(-1)})
  const lines = ['/project:status', '/deploy', '/user:deploy', '/skill:deploy', '/status']
  expect(textsOf(await converse(world, lines, ['--trust']))).toEqual([
    'project status',
    'project deploy',
    'personal deploy',
    'skill deploy',
    expect.stringContaining('Version:'),
  ])
  expect((await world.agent('/deploy')).json.result).toBe('personal deploy')
})

test('/help aligns each section, however long a name is', async ({world}) => {
  const sections = (await world.agent('/help', world.fake([]))).json.result.split('\n\n').slice(0, -1)
  for (const section of sections) {
    const starts = section.match(/^ {2}\/.*? {2}(?=\S)/gm).map(({length}) => length)
    expect(starts).toEqual(Array(section.split('\n').length - 1).fill(starts[0]))
  }
})

test('a command that lacks its arguments fails a script, and says what is missing', async ({world}) => {
  for (const line of ['/cowork', '/batch', '/loop']) {
    const {code, json} = await world.agent(line, world.fake([]))
    expect([code, json.result]).toEqual([2, expect.stringContaining(line.slice(1))])
    expect(json.result).not.toContain('multiple values')
  }
})

test('/think off says when the model cannot stop thinking', async ({world, model}) => {
  const said = async (name) => (await world.agent('/think off', ['--model', name])).json.result
  expect(await said('claude-sonnet-5-6')).toContain('always thinks')
  expect(await said('claude-sonnet-4-6')).toBe('Thinking: off')
  expect(model.requests).toEqual([])
})
