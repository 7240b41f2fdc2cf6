import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'

const lastPrompt = (model) => model.requests.at(-1).messages.at(-1).content.at(-1).text
const shows = (terminal, line, column) =>
  terminal.waitFor(
    () => terminal.cursor().line === line && (column ?? terminal.cursor().column) === terminal.cursor().column,
  )

test('edits several lines, with the real cursor at the insertion point', async ({world, model}) => {
  model.otherwise = {text: 'OK.'}
  const terminal = await openRepl(world)
  terminal.type('你好世界', KEYS.left)
  await shows(terminal, '❯ 你好世界', 8)
  terminal.type(KEYS.end, '\\', KEYS.enter, 'a👨‍👩‍👧b🎉', KEYS.left, KEYS.left, KEYS.backspace, KEYS.end)
  terminal.type(KEYS.shiftEnter, 'c', KEYS.enter)
  await terminal.waitFor('OK.')
  expect(lastPrompt(model)).toBe('你好世界\nab🎉\nc')
})

test('a 100 kB paste is one message, and can be edited', async ({world, model}) => {
  model.otherwise = {text: 'OK.'}
  const pasted = Array.from({length: 4000}, (_, line) => `line ${line}\tof the 日志 paste`).join('\n')
  const terminal = await openRepl(world)
  terminal.paste('x'.repeat(1_000_001))
  await terminal.waitFor('A message may hold 1000000 characters')
  terminal.paste(pasted)
  terminal.type(KEYS.tab, KEYS.up, KEYS.home, 'EDIT ')
  await terminal.waitFor(/↑ more[\s\S]*EDIT line 3998/)
  terminal.type(KEYS.enter)
  await terminal.waitFor(/… 4000 lines[\s\S]*OK\./)
  expect(model.requests).toHaveLength(1)
  expect(lastPrompt(model)).toBe(pasted.replace('line 3998', 'EDIT line 3998'))
})

test('resizing leaves one editor, wrapped anew', async ({world}) => {
  const terminal = await openRepl(world, world.fake([]))
  terminal.type('alpha beta gamma delta epsilon zeta eta theta iota')
  await terminal.waitFor('iota')
  terminal.resize(40, 20)
  await shows(terminal, '  eta theta iota', 16)
  terminal.resize(100, 30)
  await terminal.waitFor(/─{99}\n❯ alpha .* iota\n─{99}/)
  expect(terminal.text().match(/alpha|default ·|^─+$/gm)).toHaveLength(4)
})

test('history outlives the run, is searchable, and leaves out private lines', async ({world}) => {
  const replies = () => world.fake([{text: 'R1'}, {text: 'R2'}, {text: 'R3'}])
  const first = await openRepl(world, replies())
  for (const line of ['deploy staging', 'run tests', ' a secret', '/exit']) first.submit(line)
  await first.ended()
  const file = `~/.cc/history/${fs.readdirSync(world.path('~/.cc/history'))[0]}`
  expect(world.read(file)).not.toContain('secret')
  expect(fs.statSync(world.path(file)).mode & 0o777).toBe(0o600)
  const fixture = fs.readFileSync(new URL('../../fixtures/formats/history-v1.jsonl', import.meta.url))
  world.write(file, fixture + world.read(file))

  const second = await openRepl(world, replies())
  second.type('draft', KEYS.up, KEYS.up)
  await shows(second, '❯ run tests')
  second.type(KEYS.down, KEYS.down)
  await shows(second, '❯ draft')
  second.type(KEYS.ctrl('r'), 'EARLIER')
  await second.waitFor(/❯ an earlier prompt\n {2}of two lines\n─+\n {2}search: EARLIER/)
  second.type(KEYS.escape, KEYS.ctrl('r'), 'stag', KEYS.enter)
  await second.waitFor('❯ deploy staging\n\n● R1')
})

test('completes commands, their arguments and @paths', async ({world, model}) => {
  model.otherwise = {text: 'OK.'}
  world.write('src/deep/my widget.ts', 'WIDGET BODY')
  const terminal = await openRepl(world)
  terminal.type('/thme')
  await terminal.waitFor(/› \/theme +Choose the colours/)
  terminal.type(KEYS.tab, 'li', KEYS.tab, KEYS.enter)
  await terminal.waitFor('Theme: light')
  terminal.type('see @wdgt', KEYS.tab)
  await shows(terminal, '❯ see @src/deep/my\\ widget.ts')
  terminal.type(KEYS.enter)
  await terminal.waitFor('OK.')
  expect(model.requests).toHaveLength(1)
  expect(model.textOf()).toContain('WIDGET BODY')
})

test("vim mode is saved, and edits with vim's keys", async ({world}) => {
  await world.cc(['agent', ...world.fake([])], {input: '/vim on\n'})
  const terminal = await openRepl(world, world.fake([]))
  terminal.type('one two "three four" five', KEYS.escape)
  await terminal.waitFor('─ NORMAL ─')
  for (const [keys, line] of [
    ['0dw', 'two "three four" five'],
    [`fhci"3${KEYS.escape}`, 'two "3" five'],
    ['$x.', 'two "3" fi'],
    ['uu0yw$p', 'two "3" fivetwo'],
  ]) {
    terminal.type(keys)
    await shows(terminal, `❯ ${line}`)
  }
})
