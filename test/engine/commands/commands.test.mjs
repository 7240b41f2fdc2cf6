import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {converse, textsOf} from './support.mjs'

const resultOf = async (world, line, flags) => (await world.agent(line, flags)).json.result

test('a cleared conversation can be listed, resumed, exported and deleted', async ({world, model}) => {
  model.otherwise = {text: 'an answer'}
  const lines = ['first topic', '/new', '/status', 'second topic', '/sessions', '/resume 2', '/export "my notes.md"']
  const results = await converse(world, [...lines, '/export "my notes.md"'])
  expect(model.textOf()).not.toContain('first topic')
  expect(results[2].result).toContain('0 requests')
  expect(results[4].result).toMatch(/second topic\n.*first topic/)
  expect(results[5].session_id).toBe(results[0].session_id)
  expect(world.read('my notes.md')).toMatch(/first topic[\s\S]*an answer/)
  expect(results[7].result).toContain('was left alone')
  expect(await resultOf(world, `/session delete ${results[0].session_id}`)).toContain('Deleted')
  expect(await resultOf(world, '/session list')).not.toContain('first topic')
})

test('/model and /provider change the next request and the next run', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  const texts = textsOf(await converse(world, ['/model claude-3-opus', '/model opus', '/effort LOW', 'hi']))
  expect(texts[0]).toContain('deprecated or retired')
  expect(model.requests[0]).toMatchObject({model: expect.stringContaining('opus-5'), output_config: {effort: 'low'}})
  expect(await resultOf(world, '/provider openai')).toMatch(/no key for OpenAI.*Still using claude-opus/)
  expect(await resultOf(world, '/provider Ollama tiny')).toContain('tiny (ollama)')
  expect(await resultOf(world, '/model')).toContain('tiny (ollama)')
  expect(await resultOf(world, '/provider anthropic')).toContain('claude-opus')
  world.write('.claude/settings.json', {model: 'haiku'})
  expect(await resultOf(world, '/model sonnet')).toContain('the next run will use claude-haiku')
})

test('/mode, /cd and /add-dir change what the tools may do', async ({world, model}) => {
  world.write('sub dir/keep.txt', '')
  const outside = world.write('~/outside/fact.txt', 'a fact')
  const write = call('write_file', {file_path: 'a.txt', content: 'x'})
  const read = call('read_file', {file_path: outside})
  model.script(...[write, write, read].flatMap((reply) => [reply, {text: 'ok'}]))
  await converse(world, ['/mode plan', 'go', '/mode default', '/cd sub dir', 'go', '/add-dir ~/outside', 'go'])
  expect([world.exists('a.txt'), world.exists('sub dir/a.txt')]).toEqual([false, true])
  expect(model.resultsOf().at(-1).text).toContain('a fact')
})

test('notes, the profile and the task reach the model', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  const adding = ['/memory add deploy Staging needs the "blue" VPN', '/memory add style Tabs', '/memory remove 2']
  const lines = [...adding, '/profile set I write Go', '/task Ship it', 'about staging', '/reindex', '/stats']
  const texts = textsOf(await converse(world, lines))
  for (const text of ['Staging needs the "blue" VPN', 'I write Go', 'Ship it']) expect(model.textOf()).toContain(text)
  expect(texts.slice(-2)).toEqual([expect.stringContaining('1 note'), expect.stringMatching(/Task +Ship it/)])
  expect((await world.agent('/memory clear')).code).toBe(2)
  const after = textsOf(await converse(world, ['/memory list', '/memory clear --force', '/memory list', '/init']))
  expect(after).toEqual(['deploy', 'Removed 1 note', 'No notes', 'Wrote'].map((text) => expect.stringContaining(text)))
  expect(world.exists('cc.md')).toBe(true)
})

test('/reload-skills tells the conversation of a new skill', async ({world, model}) => {
  const addSkill = () => {
    world.write('~/.claude/skills/brew/SKILL.md', '---\ndescription: Make tea\n---\nBoil $1.')
    return {text: 'ok'}
  }
  model.script(addSkill, {text: 'ok'})
  await converse(world, ['hi', '/reload-skills', '/brew water'])
  expect(model.textOf()).toMatch(/Make tea[\s\S]*Boil water\./)
})

test('an output style is made, listed, shown and used', async ({world, model}) => {
  expect((await world.cc(['output-style', 'new', 'terse'])).code).toBe(0)
  expect((await world.cc(['output-style', 'new', 'terse'])).code).toBe(2)
  expect((await world.cc(['output-style', 'list', '--json'])).json.map(({name}) => name)).toContain('terse')
  expect((await world.cc(['output-style', 'show', 'terse'])).stdout).toContain('short, plain sentences')
  model.script({text: 'ok'})
  await converse(world, ['/output-style terse', 'hi'])
  expect(model.textOf()).toContain('short, plain sentences')
})
