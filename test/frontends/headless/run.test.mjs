import {execFileSync} from 'node:child_process'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BIN, isRunning, jsonLines, until} from '../../support/world.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const SLEEPER = call('run_shell', {command: 'sleep 60 & echo $! > pid; wait'})
const sleeperOf = (world) => until(() => world.exists('pid') && Number(world.read('pid')))

test('the answer alone is on stdout, from a prompt, stdin and @path, and only the prompt is read for paths', async ({
  world,
  model,
}) => {
  world.write('a.txt', 'text of a')
  world.write('b.txt', 'text of b')
  model.script({text: 'Looking.', ...call('list_dir', {path: '.'})}, {text: 'Fine.'})
  const run = await world.cc(['a', '--add-dir', world.home, '- review @a.txt', '-p'], {input: '/help @b.txt'})
  expect([run.code, run.stdout, run.stderr]).toEqual([0, 'Fine.\n', expect.stringContaining('list_dir')])
  expect(model.textOf(0)).toMatch(/text of a[\s\S]*- review @a.txt\n\n\/help @b.txt$/)
  expect(model.textOf(0)).not.toContain('text of b')
})

test('stream-json begins with init, ends with the result, and has both kinds of event between', async ({
  world,
  model,
}) => {
  model.script(call('list_dir', {path: '.'}), {text: 'Fine.', usage: {cache_read_input_tokens: 7}})
  const run = await world.cc(['agent', '-p', '--output-format', 'stream-json', '--include-partial-messages', 'go'])
  const lines = jsonLines(run.stdout)
  expect(lines[0]).toMatchObject({type: 'system', subtype: 'init', tools: expect.arrayContaining(['read_file'])})
  expect(lines.map(({type}) => type)).toEqual(
    expect.arrayContaining(['tool_use', 'tool_result', 'token_usage', 'assistant', 'user', 'stream_event']),
  )
  expect(lines.at(-1)).toMatchObject({
    ...{
      type: 'result',
      subtype: 'success',
      is_error: false,
      result: 'Fine.',
      session_id: lines[0].session_id,
      num_turns: 2,
    },
    ...{tool_calls: [{name: 'list_dir'}], usage: {input_tokens: 200, output_tokens: 40, cache_read_input_tokens: 7}},
    ...{permission_denials: [], changed_files: null, checkpoint: null, structured_output: null},
  })
})

test.for([
  ['a turn limit', call('list_dir', {path: '.'}), ['--max-turns', '2'], 1, 'error_max_turns'],
  ['a time limit', {text: 'slow', stallAt: 300}, ['--timeout', '1'], 1, 'error_timeout'],
  ['a refusal', {text: 'No.', stop: 'refusal'}, [], 1, 'error_during_execution'],
  ['a cut-off reply', {text: 'Half', stop: 'max_tokens'}, [], 1, 'error_during_execution'],
  ['an unknown flag', undefined, ['--frob'], 2, 'error_during_execution'],
  ['an unknown session', undefined, ['--resume', 'nothing'], 2, 'error_during_execution'],
])('%s is a failure with a result', async ([, reply, flags, code, subtype], {world, model}) => {
  model.otherwise = reply
  const run = await world.agent('go', flags)
  expect([run.code, run.json]).toMatchObject([code, {is_error: true, subtype}])
  expect(run.stderr).not.toMatch(/^\s+at /m)
})

test('calls that cannot be right go back as errors, and are never run', async ({world, model}) => {
  const tools = [
    {name: 'teleport'},
    {name: 'write_file', input: {file_path: 'a', content: 5}},
    {name: 'write_file', rawInput: '{"file_path": "b", "content": "cut'},
    {name: 'run_shell', input: {command: 'touch c'}},
  ]
  model.script({tools}, {text: 'ok'})
  expect((await world.agent('go', [...BYPASS, '--allowedTools', 'Write,read_file'])).code).toBe(0)
  expect(model.resultsOf().map(({isError}) => isError)).toEqual([true, true, true, true])
  expect(['a', 'b', 'c'].filter(world.exists)).toEqual([])
})

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s stops children and prints a result, and the session goes on', async ([signal, code], {world, model}) => {
  model.script(SLEEPER, {text: 'again'})
  const {child, done} = world.start(['agent', '-p', 'go', '--output-format', 'json', ...BYPASS])
  const pid = await sleeperOf(world)
  child.kill(signal)
  const run = await done
  expect([run.code, run.json.is_error, isRunning(pid)]).toEqual([code, true, false])
  expect((await world.agent('more', ['--continue'])).json.session_id).toBe(run.json.session_id)
})

test('a silent stdin is given up on; input that comes after all fails the run, unless --stdin waits', async ({
  world,
  model,
}) => {
  const start = (...flags) => world.start(['agent', '-p', 'go', ...flags], {input: null})
  model.script({text: 'ok'})
  const patient = start('--stdin')
  expect(await start().done).toMatchObject({code: 0, stderr: expect.stringContaining('stdin')})

  model.script({text: 'slow', stallAt: 300}, {text: 'ok'})
  const late = start()
  await until(() => model.requests.length === 2)
  late.child.stdin.write('late')
  expect(await late.done).toMatchObject({code: 1, stderr: expect.stringContaining('--stdin')})

  patient.child.stdin.end('worth the wait')
  expect([(await patient.done).code, model.textOf()]).toEqual([0, expect.stringContaining('worth the wait')])
})

test('a 1 MB result reaches a slow reader whole, and a closed pipe ends quietly', ({world}) => {
  const argv = [process.execPath, BIN, 'agent', '-p', 'go', ...world.fake([{text: 'x'.repeat(1_000_000)}])]
  const piped = (reader) =>
    execFileSync('sh', ['-c', `"$@" 2> errors | ${reader}`, 'sh', ...argv], {
      cwd: world.dir,
      env: world.env,
      encoding: 'utf8',
    })
  expect(Number(piped('{ sleep 2; wc -c; }'))).toBe(1_000_001)
  expect([piped('head -c 3'), world.read('errors')]).toEqual(['xxx', ''])
})

test('stdin past its limit is refused', async ({world, model}) => {
  const run = await world.cc(['agent', '-p'], {input: 'x'.repeat(10 * 2 ** 20 + 1)})
  expect([run.code, run.stderr, model.requests]).toEqual([2, expect.stringContaining('10 MiB'), []])
})

test('a misspelt tool in a flag is pointed out', async ({world}) => {
  const flags = ['--disallowed-tools', 'Bsh(rm *),Write,mcp__x', ...world.fake([{text: 'ok'}])]
  expect((await world.agent('go', flags)).stderr).toMatch(/^warning: There is no tool "Bsh".*Did you mean Bash\?\n$/)
})
