import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {isRunning, until} from '../../support/world.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const [RED, GREEN, MAGENTA] = [1, 2, 5]

test('draws a turn: tool lines, a diff, Markdown and the status line', async ({world, model}) => {
  world.write('a.js', 'one\ntwo\n')
  model.script(
    call('read_file', {file_path: world.path('a.js')}),
    call('edit_file', {file_path: 'a.js', old_string: 'two', new_string: 'deux'}),
    {text: '# Done\n\nIt is **fixed**.\n\n```js\nconst n = 1\n```', usage: {input_tokens: 50_000}},
  )
  const terminal = await openRepl(world, ['--model', 'claude-haiku-4-5'])
  terminal.type(KEYS.shiftTab)
  terminal.submit('fix it')
  await terminal.waitFor(/acceptEdits · claude-haiku-4-5 · 25% of 200k · \$0\.05/)
  await terminal.idle()
  expect(terminal.text()).toContain(
    [
      '❯ fix it',
      '',
      '✔ read_file a.js  2 lines',
      '✔ edit_file a.js  +1 -1',
      '  1   one',
      '  2 - two',
      '  2 + deux',
    ].join('\n'),
  )
  expect(terminal.text()).toContain('● Done\n\n  It is fixed.\n\n    const n = 1')
  expect(['two', 'deux', 'const'].map(terminal.colourOf)).toEqual([RED, GREEN, MAGENTA])
  terminal.type(KEYS.shiftTab)
  await terminal.waitFor('workspace ·')
  terminal.type(KEYS.shiftTab)
  await terminal.waitFor('plan ·')
  terminal.type(KEYS.shiftTab)
  await terminal.waitFor('default ·')
})

test('Esc ends a running command, and the queue goes on in a valid conversation', async ({world, model}) => {
  model.script(call('run_shell', {command: 'echo $$ > pid; exec sleep 600'}), {text: 'Second.'}, {text: 'Third.'})
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('first')
  const pid = Number(await until(() => world.exists('pid') && world.read('pid')))
  terminal.type('second', KEYS.tab, 'thirt', KEYS.tab)
  await terminal.waitFor(
    /○ run_shell[\s\S]*Working… [1-9]\d*s · .*esc to stop\n⏸ queued \(1\) second\n⏸ queued \(2\) thirt/,
  )
  terminal.type(KEYS.up, KEYS.backspace, 'd', KEYS.tab)
  terminal.submit('/status')
  await terminal.waitFor(/❯ \/status\n.*\n[\s\S]*queued \(2\) third/)
  expect(model.requests).toHaveLength(1)
  terminal.type(KEYS.escape)
  await terminal.waitFor(/Interrupted\.\n\n❯ second\n\n● Second\.\n\n❯ third\n\n● Third\./)
  expect(isRunning(pid)).toBe(false)
  expect(model.resultsOf()).toEqual([{text: expect.stringContaining('Interrupted'), isError: true}])
})

test('shows a reply while it streams, and keeps it when it is stopped', async ({world, model}) => {
  model.script({text: `Early words ${'.'.repeat(600)} and late ones`, stallAt: 900}, {text: 'Next.'})
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.waitFor('● Early words')
  terminal.submit('dropped with the turn')
  terminal.type(KEYS.ctrl('c'))
  await terminal.waitFor(/Early words[\s\S]*Interrupted\./)
  terminal.submit('again')
  await terminal.waitFor('● Next.')
  expect(model.textOf()).toContain('Early words')
  expect(model.textOf()).not.toContain('dropped')
  expect(terminal.text().match(/Early words/g)).toHaveLength(1)
})

test('control sequences from the model, a tool or a file are shown as text', async ({world}) => {
  const hostile = '\x1b]0;title\x07\x1b[2J'
  world.write('odd.txt', hostile)
  const write = call('write_file', {file_path: `b${hostile}`, content: hostile})
  const terminal = await openRepl(world, [...BYPASS, ...world.fake([write, {text: `said${hostile} &#27;[2J`}])])
  terminal.submit('go')
  terminal.submit('! cat odd.txt')
  await terminal.waitFor(/❯ ! cat odd.txt\n +\(No output/)
  expect(terminal.text()).toContain('said␛]0;title␇␛[2J')
  expect(terminal.raw).not.toContain('\x1b]0;')
  expect(terminal.raw).not.toContain('\x1b[2J')
})

test('! and # need no request, and reach the next one', async ({world, model}) => {
  model.script({text: 'Seen.'})
  const terminal = await openRepl(world)
  terminal.submit('! touch made; echo out$((6 * 7)); exit 3')
  terminal.submit('# Use pnpm')
  await terminal.waitFor(/out42\n✗ Exit code 3[\s\S]*Noted in cc\.md/)
  expect([world.exists('made'), model.requests.length]).toEqual([true, 0])
  terminal.paste('# A pasted heading\n\nand its text')
  terminal.type(KEYS.enter)
  await terminal.waitFor('Seen.')
  expect(world.read('cc.md')).toBe('## Notes\n\n- Use pnpm\n')
  expect(JSON.stringify(model.requests[0])).toMatch(/out42.*A pasted heading/)
})

test('Esc twice rewinds, and puts the prompt back in the editor', async ({world, model}) => {
  model.script({text: 'A1'}, {text: 'A2'}, {text: 'A3'})
  const terminal = await openRepl(world)
  terminal.submit('keep this')
  terminal.submit('drop this')
  await terminal.waitFor('A2')
  await terminal.idle()
  terminal.type('\x1b\x1b')
  await terminal.choose('drop this')
  await terminal.waitFor(() => terminal.cursor().line === '❯ drop this')
  expect(terminal.screen()).toMatch(/keep this\n\n● A1\n\n {2}Back to just before prompt 2/)
  terminal.submit(' again')
  await terminal.waitFor('A3')
  expect(model.textOf()).toMatch(/A1\s+drop this again$/)
  terminal.type(KEYS.ctrl('d'))
  await terminal.ended()
  const id = /--resume (\w+)/.exec(terminal.text())[1]
  expect((await openRepl(world, ['--resume', id])).text()).toContain('❯ drop this again\n\n● A3')
})

test('a long command leaves the editor free, and Esc cancels it', async ({world, model}) => {
  world.write('~/.claude/commands/slow.md', 'Result: !`echo $$ > pid; exec sleep 600`')
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('/slow')
  const pid = Number(await until(() => world.exists('pid') && world.read('pid')))
  terminal.type('a draft')
  await terminal.waitFor(/esc to stop\n─+\n❯ a draft/)
  terminal.type(KEYS.escape)
  await terminal.waitFor(/Interrupted\.\n\n─+\n❯ a draft/)
  expect([isRunning(pid), model.requests.length]).toEqual([false, 0])
})

test("a long command's progress takes the spinner's place, until it is withdrawn", async ({world, model}) => {
  model.script({text: 'Round done.'}, () => new Promise(() => {}))
  const terminal = await openRepl(world)
  terminal.submit('/loop 3s check')
  await terminal.waitFor(/Next round in \ds… \d+s · esc to stop/)
  await terminal.waitFor(/Round 2[\s\S]*Working…/)
  terminal.type(KEYS.escape)
  await terminal.idle()
  expect(terminal.text()).not.toContain('Next round')
})

test.for([
  ['Ctrl+C, which first clears', (terminal) => terminal.type('draft', KEYS.ctrl('c'), KEYS.ctrl('c')), 0],
  ['Ctrl+D', (terminal) => terminal.type(KEYS.ctrl('d')), 0],
  ['/exit', (terminal) => terminal.submit('/exit'), 0],
  ['SIGHUP', (terminal) => process.kill(terminal.pid(), 'SIGHUP'), 129],
  [
    'SIGTERM in a dialog',
    async (terminal) => {
      terminal.submit('/theme')
      await terminal.waitFor('› 1. auto')
      process.kill(terminal.pid(), 'SIGTERM')
    },
    143,
  ],
])('restores the terminal and ends the session on %s', async ([, leave, code], {world}) => {
  world.write('~/.claude/settings.json', {hooks: {SessionEnd: [{hooks: [{type: 'command', command: 'touch ended'}]}]}})
  const terminal = await openRepl(world, world.fake([]))
  await leave(terminal)
  expect(await terminal.ended()).toEqual({code, restored: true})
  expect(terminal.text()).not.toContain('──')
  expect(world.exists('ended')).toBe(true)
})
