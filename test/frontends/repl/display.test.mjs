import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {openRepl, startTerminal} from '../../support/terminal.mjs'

const ANSWER = 'Use `npm`:\n\n```sh\nfirst\n```\n\n- then\n  ```sh\n  echo "最后"\n  ```'

test('piped input is read line by line, and nobody is asked', async ({world, model}) => {
  model.script(call('write_file', {file_path: 'a.txt', content: 'a'}), {text: 'Could not.'})
  const input = '\uFEFF/stauts\r\n\r\n! echo hi\r\n! mkdir made\r\nwrite \\\r\nit\r\n/exit\r\nnever sent\r\n'
  const {code, stdout} = await world.cc(['agent'], {input})
  expect(stdout).toMatch(/^❯ \/stauts\n✗ .*\/status.*\n\n❯ ! echo hi\n {2}hi\n\n❯ ! mkdir made\n✗ Permission denied/)
  expect(stdout).toMatch(/❯ write \n {2}it\n\n✗ write_file a.txt\n {2}Denied: .*\n\n● Could not\.\n\n❯ \/exit\n$/)
  expect([code, world.exists('made'), world.exists('a.txt'), model.requests.length]).toEqual([0, false, false, 2])
  expect((await world.cc(['agent'], {input: 'the script has ended'})).code).toBe(1)

  world.write('.claude/settings.json', {hooks: {PreToolUse: [{hooks: [{type: 'command', command: 'exit 2'}]}]}})
  expect(await world.cc(['agent'], {input: 'hi'})).toMatchObject({code: 2, stderr: expect.stringContaining('--trust')})
})

test('a dumb terminal gets no escape sequence, and can still approve', async ({world}) => {
  const script = world.fake([call('run_shell', {command: 'mkdir made'}), {text: ANSWER}])
  const terminal = startTerminal(world, ['agent', 'go', ...script], {env: {TERM: 'dumb'}})
  await terminal.waitFor(/\$ mkdir made[\s\S]*1\) Yes, once[\s\S]*❯/)
  terminal.submit('1')
  await terminal.waitFor('● Use `npm`:')
  terminal.submit('/exit')
  expect(await terminal.ended()).toEqual({code: 0, restored: true})
  expect(terminal.raw).not.toContain('\x1b')
  expect(world.exists('made')).toBe(true)
})

test('NO_COLOR and /theme mono show no colour, in dialogs either', async ({world}) => {
  const COLOUR = /\[(3[0-8]|9[0-7])[\d;]*m/
  const script = () => world.fake([call('write_file', {file_path: 'a', content: 'b'}), {text: ANSWER}])
  const terminal = await openRepl(world, script(), {env: {NO_COLOR: '1'}})
  terminal.submit('go')
  await terminal.choose('Yes, once')
  terminal.submit('/theme')
  await terminal.choose('mono')
  await terminal.waitFor('Theme: mono')
  expect(terminal.raw).not.toMatch(COLOUR)
  expect((await openRepl(world, script())).raw).not.toMatch(COLOUR)
})

test('/copy takes the last answer or its last code block', async ({world}) => {
  const terminal = await openRepl(world, world.fake([{text: ANSWER}]))
  for (const line of ['/copy', 'go', '/copy', '/copy code']) terminal.submit(line)
  await terminal.waitFor(/no answer to copy[\s\S]*copy code\n.*clipboard/)
  const copied = [...terminal.raw.matchAll(/\]52;c;([\w+/=]+)/g)].map(([, data]) => String(Buffer.from(data, 'base64')))
  expect(copied).toEqual([ANSWER, 'echo "最后"'])
})

test('the statusLine command gets the session as JSON, and only its colours get through', async ({world}) => {
  const command = String.raw`cat > input.json; printf '\033[32mgreen\033[0m\033[2J\nsecond line\n'`
  world.write('~/.claude/settings.json', {statusLine: {type: 'command', command}})
  const terminal = await openRepl(world, world.fake([]))
  await terminal.waitFor(/default · fake.*\n {2}green␛\[2J$/)
  expect(terminal.colourOf('green')).toBe(2)
  expect(JSON.parse(world.read('input.json'))).toMatchObject({
    model: {id: 'fake'},
    workspace: {current_dir: world.dir},
    context_window: {context_window_size: 200_000, used_percentage: 0},
  })
  terminal.submit('/statusline off')
  await terminal.waitFor(/Status line: off\n\n─+\n❯\n─+$/)

  const preview = (...flags) => world.cc(['statusline', 'preview', ...flags])
  expect((await preview('--json')).json.line).toBe('green␛[2J')
  const failing = await preview('--settings', '{"statusLine": {"command": "echo no jq >&2; exit 7"}}')
  expect(failing).toMatchObject({code: 1, stderr: expect.stringContaining('(exit 7): no jq')})
})

test("/terminal-setup --apply adds to VS Code's key bindings once, and keeps what is there", async ({world}) => {
  const file = `~/${process.platform === 'darwin' ? 'Library/Application Support' : '.config'}/Code/User/keybindings.json`
  const mine = '// mine\n[\n    {"key": "f1", "command": "x"}, // help\n]\n'
  world.write(file, mine)
  const run = (input) => world.cc(['agent', ...world.fake([])], {input, env: {TERM_PROGRAM: 'vscode'}})
  await run('/terminal-setup')
  expect(world.read(file)).toBe(mine)
  expect((await run('/terminal-setup --apply\n/terminal-setup --apply')).stdout).toMatch(/Added to[\s\S]*already binds/)
  expect(world.read(file).match(/\/\/ mine|"f1"|\/\/ help|shift\+enter|\\u001b\\r/g)).toHaveLength(5)
})
