import {expect} from 'vitest'
import {prefixPatternOf} from '../../../src/frontends/repl/dialogs/prefix-rule.ts'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl, startTerminal} from '../../support/terminal.mjs'

const write = (file_path) => call('write_file', {file_path, content: 'x'})

test('a digit accepts edits for the session', async ({world}) => {
  const terminal = await openRepl(world, world.fake([write('a'), write('b'), {text: 'Both.'}]))
  terminal.submit('go')
  await terminal.waitFor('2. Yes, and accept edits for this session')
  terminal.type('2')
  await terminal.waitFor('Both.')
  expect(world.exists('b')).toBe(true)
})

test('a prefix rule is edited, then saved outside git', async ({world}) => {
  world.initGit()
  const terminal = await openRepl(world, world.fake([call('run_shell', {command: 'mkdir made'}), {text: 'Made.'}]))
  terminal.submit('go')
  await terminal.choose('for all like it: mkdir *')
  await terminal.waitFor('match: mkdir *')
  terminal.type(KEYS.backspace, 'ma*', KEYS.enter)
  await terminal.waitFor('Made.')
  expect(JSON.parse(world.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(mkdir ma*)'])
  expect(world.git('status', '--short')).toBe('')
})

test.for([
  ['Bash(npx tape test/a.js)', 'npx tape *'],
  ['Bash(npm run build -- --watch)', 'npm run build *'],
  ['Bash(python3 -c pass)', undefined],
  ['Edit(./a)', undefined],
])('the prefix of %s is %s', ([rule, pattern]) => expect(prefixPatternOf(rule)).toBe(pattern))

test('--resume with no id opens a searchable picker', async ({world}) => {
  world.initGit()
  for (const topic of ['parser', 'linker'])
    await world.agent(`mend the ${topic}`, world.fake([{text: `The ${topic} is mended.`}]))
  const terminal = startTerminal(world, ['agent', '--resume', ...world.fake([])])
  await terminal.waitFor(/ago|just now/)
  terminal.type('pars')
  await terminal.waitFor(/› \w{8} · .* · main · .* · mend the parser\n[\s\S]*● The parser is mended\./)
  terminal.type(KEYS.enter)
  await terminal.waitFor('Resumed')
  expect(terminal.screen()).toContain('❯ mend the parser')
})

test('/fork goes on in a copy, and /resume finds the original by its name', async ({world, model}) => {
  model.otherwise = {text: 'ok'}
  await world.cc(['agent'], {input: 'first\n/rename plan a\n/fork\nin the copy\n/resume plan a\nback\n'})
  expect(model.textOf()).toMatch(/first\nok\nback$/)
  expect((await world.cc(['session', 'list', '--json'])).json.map(({name}) => name)).toEqual([
    'plan a',
    'plan a (fork)',
  ])
})

test('/model shows prices, and can leave the stored choice alone', async ({world, model: _model}) => {
  const terminal = await openRepl(world)
  terminal.submit('/model')
  await terminal.waitFor(/\$[\d.]+ in, \$[\d.]+ out/)
  await terminal.choose('haiku')
  await terminal.choose('This session only')
  await terminal.waitFor(/Model: claude-haiku/)
  expect(world.exists('~/.cc/config.json')).toBe(false)
})

test('/model questions a mistyped name, and does not save it', async ({world, model: _model}) => {
  const run = await world.cc(['agent'], {input: '/model opsu\n'})
  expect(run.stdout).toContain('Did you mean opus?')
  expect(world.exists('~/.cc/config.json')).toBe(false)
})

test('/skills lists the skills', async ({world}) => {
  expect((await world.agent('/skills')).json.result).toMatch(/^debugging +builtin/m)
})
