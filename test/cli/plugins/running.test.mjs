import fs from 'node:fs'
import {expect} from 'vitest'
import {converse, textsOf} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {local, register, writePlugin} from './support.mjs'

const GREET = `static slash = {aliases: ['hi']}; static description = 'Greets'
  static args = {who: Args.string({required: true})}; static flags = {times: Flags.integer({default: 1})}
  async run() { const {args, flags} = await this.parse(); this.log(args.who.repeat(flags.times)) }`

test.for([false, true])('one class is a subcommand and a slash command (ESM: %s)', async (esm, {world, model}) => {
  const commands = {'say/greet': GREET, standup: local("return 'Sum up.'", "{kind: 'prompt'}"), plain: 'async run() {}'}
  const top = "if (process.env.MARK) process.getBuiltinModule('fs').writeFileSync(process.env.MARK, '')"
  const root = await writePlugin(world, 'team', commands, {esm, top, oclif: {hooks: {init: './commands/plain.js'}}})
  register(world, root)
  world.env.MARK = world.path('imported')
  const {json} = await world.cc(['slash', 'list', '--json'])
  expect(json.filter(({plugin}) => plugin === 'team').map(({name}) => name)).toEqual(['say:greet', 'standup'])
  expect((await world.cc(['say', 'greet', '--help'])).stdout).toContain('--times')
  expect((await world.agent('/help hi')).json.result).toContain('/say:greet <who> [--times <value>]')
  expect(world.exists('imported')).toBe(false)

  expect((await world.cc(['say', 'greet', 'ab', '--times', '2'])).stdout).toBe('abab\n')
  expect((await world.cc(['standup'])).stdout).toBe('Sum up.\n')
  model.script({text: 'Summed.'})
  const texts = textsOf(await converse(world, ['/say:greet "a b" --times 2', '/standup', '/hi']))
  expect(texts).toEqual(['a ba b', 'Summed.', expect.stringMatching(/plugin team.*Missing 1 required arg/)])
  expect(model.textOf()).toContain('Sum up.')
  expect((await world.agent('/standup', ['--safe-mode'])).code).toBe(2)
})

test('the API reads the conversation, prompts, and keeps to the gate', async ({world, model}) => {
  const probe = local(`const {cc} = this
    cc.print('working'); cc.progress('half')
    const reply = await cc.prompt({text: 'Edit it', readOnly: true})
    const [listed, made] = await Promise.all(['ls', 'mkdir made'].map((command) => cc.runTool('run_shell', {command})))
    this.log(JSON.stringify({reply, listed, denied: made.denied, asked: await cc.ask('Sure?') ?? null, cwd: cc.cwd,
      env: cc.mayRead('.env'), messages: cc.messages(), requests: cc.usage().requests, version: cc.apiVersion}))`)
  register(world, await writePlugin(world, 'api', {probe}))
  world.write('a.txt', '')
  model.script(call('write_file', {file_path: 'made', content: ''}), {text: 'I could not.'})
  const {json, stderr} = await world.agent('/probe')
  expect(JSON.parse(json.result)).toEqual({
    reply: 'I could not.',
    listed: {text: expect.stringContaining('a.txt'), isError: false, denied: false},
    denied: true,
    asked: null,
    cwd: world.dir,
    env: false,
    messages: [
      {role: 'user', text: 'Edit it', tools: []},
      {role: 'assistant', text: '', tools: ['write_file']},
      {role: 'assistant', text: 'I could not.', tools: []},
    ],
    requests: 2,
    version: 1,
  })
  expect(stderr).toContain('working')
  expect(world.exists('made')).toBe(false)
})

test('a command that misbehaves is named, and the conversation goes on', async ({world}) => {
  const wait = 'await new Promise((done) => setTimeout(done, 60_000))'
  const failing = {
    throws: local("throw new Error('boom')"),
    errors: local("this.error('boom')"),
    exits: local('this.exit(3)'),
    kills: local('process.exit(3)'),
    timer: local(`setTimeout(() => { throw new Error('boom') }); ${wait}`),
    rejects: local(`Promise.reject(new Error('boom')); ${wait}`),
    spins: local("require('@oclif/core').ux.action.start('Busy'); this.error('boom')"),
    empty: local('', "{kind: 'prompt'}"),
    gone: local(''),
  }
  const noisy = local(`console.log('one'); process.stdout.write('\\x1b[31mtwo\\n'); console.error('three')
    setInterval(() => { console.log('late'); throw new Error('late') }, 1)`)
  const root = await writePlugin(world, 'rough', {
    ...failing,
    noisy,
    stalls: local('await new Promise(() => {})'),
    hangs: local(wait),
  })
  fs.rmSync(`${root}/commands/gone.js`)
  register(world, root)
  const names = Object.keys(failing)
  const [first, ...results] = await converse(world, ['/noisy', ...names.map((name) => `/${name}`), '/todos'])
  expect(first.result).toBe('one\ntwo')
  expect(results.pop().subtype).toBe('success')
  expect(results.map(({is_error, result}) => [is_error, result])).toEqual(
    names.map((name) => [true, expect.stringContaining(`/${name} (plugin rough)`)]),
  )
  expect((await world.agent('/stalls')).json).toMatchObject({is_error: true, result: expect.stringContaining('rough')})
  const hung = await world.agent('/hangs', ['--timeout', '2'])
  expect([hung.code, hung.json.subtype]).toEqual([1, 'error_timeout'])
  expect(await world.cc(['throws'])).toMatchObject({code: 1, stderr: 'cc: throws (plugin rough): boom\n'})
})

test('a plugin that cannot load is named once, and hides no other', async ({world}) => {
  const ok = local("this.log('fine')")
  const corrupt = await writePlugin(world, 'corrupt', {a: ok})
  world.write(`${corrupt}/oclif.manifest.json`, '{"version": "1.0.0", "commands": {"a": null}}')
  register(
    world,
    corrupt,
    world.path('deleted'),
    await writePlugin(world, 'odd', {b: local('', "{kind: 'loud'}")}),
    await writePlugin(world, 'future', {c: local('', '{apiVersion: 99}')}),
    await writePlugin(world, 'crashing', {d: ok}, {manifest: false, top: "throw new Error('boom')"}),
    await writePlugin(world, 'bare', {ok}, {manifest: false, top: "console.log('noise')"}),
  )
  const {json, stderr} = await world.agent('/ok')
  expect(json.result).toBe('fine')
  const named = ['corrupt', 'deleted', 'odd', 'future', 'crashing'].map((name) => `warning: The plugin ${name} `)
  expect(stderr.trim().split('\n')).toEqual(named.map((start) => expect.stringContaining(start)))
  world.write('~/.cc/plugins/package.json', '{')
  expect(await world.agent('/status')).toMatchObject({code: 0, stderr: expect.stringContaining('is damaged')})
})

test('a plugin never replaces a built-in, and the clash is reported', async ({world}) => {
  const mine = local("this.log('mine')")
  register(world, await writePlugin(world, 'greedy', {status: mine, agent: mine}))
  const texts = textsOf(await converse(world, ['/status', '/plugin:status', '/greedy:status']))
  expect(texts).toEqual([expect.stringContaining('Version:'), 'mine', 'mine'])
  const {stdout} = await world.cc(['doctor'])
  expect(stdout).toContain('/status from the plugin greedy is shadowed by a built-in')
  expect(stdout).toContain('cc agent" from the plugin greedy is shadowed by a built-in')
})

test('a plugin with no code ships commands, skills and agents', async ({world, model}) => {
  const root = await writePlugin(
    world,
    'words',
    {},
    {manifest: false, oclif: {commands: undefined, cc: {markdown: 'md'}}},
  )
  world.write(`${root}/md/commands/haiku.md`, 'A haiku on $1.')
  world.write(`${root}/md/skills/rhyme/SKILL.md`, '---\ndescription: Find rhymes\n---\nRhyme.')
  world.write(`${root}/md/agents/poet.md`, '---\ndescription: Writes verse\n---\nYou are a poet.')
  register(world, root)
  model.script({text: 'ok'})
  await world.agent('/haiku rain')
  for (const text of ['A haiku on rain.', 'Find rhymes', 'Writes verse']) expect(model.textOf()).toContain(text)
})

test.for([false, true])('/reload-plugins picks up new plugins and code (ESM: %s)', async (esm, {world, model}) => {
  const top = esm ? "import word from '../word.js'" : "const word = require('../word.js')"
  const root = await writePlugin(world, 'live', {word: local('this.log(word)')}, {esm, top, manifest: false})
  const setWord = (word) => world.write(`${root}/word.js`, `${esm ? 'export default' : 'module.exports ='} '${word}'`)
  const added = await writePlugin(world, 'added', {extra: local("this.log('extra')")})
  setWord('old')
  register(world, root)
  model.script(() => {
    setWord('new')
    register(world, root, added)
    return {text: 'ok'}
  })
  const texts = textsOf(await converse(world, ['/word', 'change it', '/reload-plugins', '/word', '/extra']))
  expect(texts).toEqual(['old', 'ok', expect.stringContaining('Slash commands: /extra'), 'new', 'extra'])
})

test('in the REPL a plugin completes, asks, and is cancelled by Esc', async ({world}) => {
  const pick = `static complete = () => [{value: 'staging'}]
    ${local("this.log('Picked', await this.cc.ask('Where?', ['here', 'there']))", '{complete: true}')}`
  const hang = local("this.cc.progress('Counting'); await new Promise(() => {})")
  register(world, await writePlugin(world, 'kit', {pick, hang}))
  const terminal = await openRepl(world, world.fake([{text: 'Still here.'}]))
  terminal.type('/pick sta')
  await terminal.waitFor('staging')
  terminal.type(KEYS.ctrl('c'))
  await terminal.idle()
  terminal.submit('/pick')
  await terminal.choose('there')
  await terminal.waitFor('Picked there')
  terminal.submit('/hang')
  await terminal.waitFor('Counting')
  terminal.type(KEYS.escape)
  await terminal.waitFor('/hang (plugin kit) was cancelled')
  terminal.submit('hello')
  await terminal.waitFor('Still here.')
})
