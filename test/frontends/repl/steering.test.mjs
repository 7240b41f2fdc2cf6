import {setTimeout as sleep} from 'node:timers/promises'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {until} from '../../support/world.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const shell = (command) => ({name: 'run_shell', input: {command}})
const WRITE = call('write_file', {file_path: 'wrong.js', content: 'x'})
/** Prints a line, and then runs until the test makes the file `go`. */
const HELD = 'echo compiling; until [ -e go ]; do sleep 0.1; done; echo linked'

test('a message finished while an approval waits withdraws the call', async ({world, model}) => {
  let release
  model.script(() => new Promise((resolve) => (release = () => resolve(WRITE))), {text: 'Left alone.'})
  const terminal = await openRepl(world)
  terminal.submit('go')
  await until(() => release)
  terminal.type('wait, do not ')
  await terminal.waitFor('❯ wait, do not')
  release()
  await terminal.waitFor('A question waits')
  await sleep(1200)
  terminal.submit('write that file')
  await terminal.waitFor('Left alone.')
  expect(world.exists('wrong.js')).toBe(false)
  expect(model.textOf()).toContain('wait, do not write that file')
})

test.for([['no, stop'], ['1 more thing']])(
  '"%s" typed at an open approval goes to the editor',
  async ([text], {world, model}) => {
    model.script(WRITE, {text: 'Left alone.'})
    const terminal = await openRepl(world)
    terminal.submit('go')
    await terminal.waitFor('Allow this?')
    for (const character of text) {
      terminal.type(character)
      await sleep(10)
    }
    await terminal.waitFor(`❯ ${text}`)
    terminal.type(KEYS.enter)
    await terminal.waitFor('Left alone.')
    expect(world.exists('wrong.js')).toBe(false)
  },
)

test('a paste never answers an approval, which comes back when the editor is cleared', async ({world, model}) => {
  model.script(WRITE)
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.waitFor('Allow this?')
  terminal.paste('1\n\n')
  await terminal.waitFor('A question waits')
  terminal.type(KEYS.ctrl('c'))
  await terminal.waitFor('Allow this?')
  expect(world.exists('wrong.js')).toBe(false)
})

test('a message reaches the model after the running call, and later calls are not run', async ({world, model}) => {
  model.script({tools: [shell(HELD), shell('touch vendor')]}, {text: 'Understood.'})
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('build')
  await terminal.waitFor('│ compiling')
  terminal.submit('leave vendor alone')
  await terminal.waitFor('after this call: leave vendor alone')
  world.write('go', '')
  await terminal.waitFor(/❯ leave vendor alone\n\n● Understood\./)
  expect(model.resultsOf().map(({text}) => text)).toEqual(['compiling\nlinked', expect.stringContaining('Not run')])
  expect(world.exists('vendor')).toBe(false)
})

test('/btw is answered during a turn, and leaves no trace', async ({world, model}) => {
  model.script({tools: [shell(HELD)]}, {text: 'It is a linker.'}, {text: 'Built.'})
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('build')
  await terminal.waitFor('│ compiling')
  terminal.submit('/btw what is ld')
  await terminal.waitFor('It is a linker.')
  world.write('go', '')
  await terminal.waitFor('Built.')
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/what is ld|a linker/)
})

test('/diff runs during a turn', async ({world, model}) => {
  world.write('a.txt', 'one\n')
  world.initGit()
  model.script({tools: [shell(`echo two > a.txt; ${HELD}`)]})
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('build')
  await terminal.waitFor('│ compiling')
  terminal.submit('/diff')
  await terminal.waitFor('+two')
  expect(terminal.screen()).toContain('esc to stop')
})

test('Ctrl+B backgrounds a command, whose end the user and the model are told of', async ({world, model}) => {
  model.script({tools: [shell(`${HELD}; exit 3`)]}, {text: 'Meanwhile.'}, {text: 'Noted.'})
  const terminal = await openRepl(world, BYPASS)
  terminal.submit('build')
  await terminal.waitFor('│ compiling')
  terminal.type(KEYS.ctrl('b'))
  await terminal.waitFor(/Meanwhile\.[\s\S]*1 in background/)
  expect(terminal.text()).toMatch(/◐ run_shell .* in the background as shell-1\n/)
  await terminal.idle()
  world.write('go', '')
  await terminal.waitFor(/shell-1 .* failed\./s)
  terminal.submit('/tasks')
  await terminal.waitFor('│ linked')
  terminal.submit('and now?')
  await terminal.waitFor('Noted.')
  expect(JSON.stringify(model.requests.at(-1))).toContain('failed. Exit code 3.')
})

test('Enter, pressed again and again, does not answer an approval', async ({world}) => {
  const terminal = await openRepl(world, world.fake([call('run_shell', {command: 'touch a'}), {text: 'Done.'}]))
  terminal.type('go', KEYS.enter, KEYS.enter)
  await terminal.waitFor(() => {
    terminal.type(KEYS.enter)
    return terminal.screen().includes('A question waits')
  })
  await terminal.waitFor('Allow this?')
  expect(world.exists('a')).toBe(false)
})

test('at 60 columns the footer still says how to steer', async ({world, model}) => {
  model.script(() => new Promise(() => {}))
  const terminal = await openRepl(world, [], {columns: 60})
  terminal.submit('go')
  await terminal.waitFor('esc to stop')
  terminal.type('and')
  await terminal.waitFor(/default · .*\$0\.00 +enter steers · tab queues/)
})
