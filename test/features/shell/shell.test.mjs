import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, shell} from '../../support/play.mjs'
import {isRunning, until} from '../../support/world.mjs'

const check = (input) => call('check_shell', input)
const background = (command) => shell(command, {run_in_background: true})
/** A child, one that ignores TERM, and one in a process group of its own; then their ids go to a file. */
const tree = (file) =>
  `sleep 600 & a=$!; (trap '' TERM; exec sleep 600) & b=$!; set -m; sleep 600 & echo $$ $a $b $! > t${file}; mv t${file} ${file}; wait`
const survivors = (world, file) => world.read(file).trim().split(' ').filter(isRunning)

test('commands report truthfully, with no terminal and no provider key', async ({world, model}) => {
  world.write('~/.claude/settings.json', {env: {GREETING: 'hello'}})
  world.initGit()
  const code = (language, text) => call('run_code', {language, code: text})
  const keys = {OPENAI_API_KEY: 'sk-1', GEMINI_API_KEY: 'sk-2', OTHER: 'kept'}
  world.write('env.js', 'console.log(Object.keys(process.env).filter((n) => /KEY|OTHER|GREET/.test(n)).sort().join())')
  await play(
    {world, model},
    [
      [shell('echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4; exit 3'), failed(/^1\n2\n3\n4\nExit code 3.$/)],
      [shell('kill -9 $$'), failed(/^Ended by SIGKILL.$/)],
      [shell('cat; [[ -t 0 || -t 1 ]] || echo none'), ok(/^none$/)],
      [shell('read x < /dev/tty'), failed(/\/dev\/tty/)],
      [shell('node env.js'), ok(/^GREETING,OTHER$/)],
      [shell('cd /'), ok(/No output/)],
      [shell('pwd'), ok(`^${world.dir}$`)],
      [shell(`: ${'x'.repeat(100_000)}`), failed(/over the limit of 100000 bytes/)],
      [shell(':', {timeout: 3_600_001}), failed(/Invalid arguments/)],
      [call('git', {args: ['commit', '--allow-empty', '-qm', "it's $(touch x); `y`"]}), ok(/No output/)],
      [call('git', {args: ['git', 'log', '-1', '--format=%s']}), ok(/^it's \$\(touch x\); `y`$/)],
      [call('git', {args: ['commit', '--allow-empty']}), failed(/empty commit message/)],
      [code('node', "-1; console.log('a\\'b', `$HOME`)"), ok(/^a'b \$HOME$/)],
      [code('python', 'import sys\nprint(6 * 7)\nsys.exit(2)'), failed(/^42\nExit code 2/)],
      [code('bash', 'echo $((1 + 1))'), ok(/^2$/)],
    ],
    BYPASS,
    {env: keys},
  )
})

test('long output keeps its ends, and the rest can be read with no further permission', async ({world, model}) => {
  const saved = () => / in (\S+) for read_file/.exec(model.textOf())[1]
  await play(
    {world, model},
    [
      [shell('seq 100000'), ok(/^1\n2\n[\s\S]*middle \d+ of 588895 bytes.*All of it[\s\S]*\n100000$/)],
      [() => call('read_file', {file_path: saved(), offset: 50_000, limit: 1}), ok(/^50000\t50000\n/)],
      [() => call('search_files', {path: saved(), pattern: '^77777$'}), ok(/:77777:77777$/)],
    ],
    ['--permission-mode', 'acceptEdits'],
  )
  expect(fs.readdirSync(world.env.TMPDIR)).toEqual([])
})

test('500 MB of output keeps the process under 200 MiB', async ({world, model}) => {
  const report = world.write(
    'report.cjs',
    "process.on('exit', () => require('fs').writeFileSync('rss', `${process.resourceUsage().maxRSS}`))",
  )
  const steps = [[shell('head -c 500000000 /dev/zero'), ok(/500000000 bytes.*first 67108864 bytes/)]]
  await play({world, model}, steps, BYPASS, {env: {NODE_OPTIONS: `--require ${report}`}})
  expect(Number(world.read('rss')) / 1024).toBeLessThan(200)
})

test('background commands are polled, killed and limited, and nothing outlives the run', async ({world, model}) => {
  const once = (file, reply) => () => until(() => world.exists(file)).then(() => reply)
  const left = {}
  const noting = (file, reply) => () => {
    left[file] = survivors(world, file)
    return reply
  }
  // The model never waits for its last commands, so the run fails.
  model.otherwise = {text: 'Done.'}
  await play(
    {world, model},
    [
      [background('echo one; touch said; until [ -e go ]; do sleep 0.05; done; echo two; exit 4'), ok(/shell-1/)],
      [once('said', check({id: 'shell-1', wait: 100})), ok(/^one\nStill running/)],
      [shell('touch go; sleep 600 & echo $! > leftover'), ok(/No output/)],
      [noting('leftover', check({id: 'shell-1', wait: 60_000})), ok(/^two\nExit code 4.$/)],
      [background(tree('killed')), ok(/shell-2/)],
      [once('killed', check({id: 'shell-2', kill: true})), ok(/Killed/)],
      [noting('killed', check({id: 'shell-9'})), failed(/shell-1: echo one.*Exit code 4.*\nshell-2/)],
      [shell(tree('late'), {timeout: 2000}), failed(/Timed out after 2s/)],
      [noting('late', background(tree('last'))), ok(/shell-3/)],
      ...Array.from({length: 19}, () => [background('sleep 600'), ok(/Started/)]),
      [once('last', background('true')), failed(/20 background commands are running/)],
    ],
    [...BYPASS, '--no-checkpoint'],
    {code: 1},
  )
  expect(left).toEqual({leftover: [world.read('leftover').trim()], killed: [], late: []})
  expect([...survivors(world, 'leftover'), ...survivors(world, 'last')]).toEqual([])
})

test.for(['SIGINT', 'SIGKILL'])('%s to cc leaves no process and no temporary file', async (signal, {world, model}) => {
  model.script(background(tree('back')), shell(tree('front')))
  const {child, done} = world.start(['agent', '-p', 'Go.', ...BYPASS])
  await until(() => world.exists('back') && world.exists('front'))
  expect(survivors(world, 'front')).toHaveLength(4)
  child.kill(signal)
  await done
  await until(() => [...survivors(world, 'back'), ...survivors(world, 'front')].length === 0)
  await until(() => fs.readdirSync(world.env.TMPDIR).length === 0)
})
