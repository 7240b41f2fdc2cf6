import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, shell} from '../../support/play.mjs'

const DONE = {text: 'Done.'}
const EDITS = ['--permission-mode', 'acceptEdits']
const write = (file_path, content = 'x') => call('write_file', {file_path, content})
const background = (command) => shell(command, {run_in_background: true})

test('report_blocked fails the run with its reason', async ({world, model}) => {
  model.script(call('report_blocked', {reason: 'No database.'}))
  const run = await world.agent('Go.')
  expect(run.code).toBe(1)
  expect(run.json).toMatchObject({subtype: 'error_blocked', result: expect.stringContaining('No database.')})
})

test('report_blocked is not offered in a conversation', async ({world, model}) => {
  model.script(DONE)
  await world.cc(['agent'], {input: 'hello\n'})
  expect(model.requests[0].tools.map(({name}) => name)).not.toContain('report_blocked')
})

test('stopping with a command still running fails after two nudges', async ({world, model}) => {
  model.script(background('sleep 60'), DONE, DONE, DONE)
  const run = await world.agent('Go.', BYPASS)
  expect(run.json.subtype).toBe('error_no_progress')
  expect(run.json.result).toContain('sleep 60')
})

test('a server that is left running is only named', async ({world, model}) => {
  model.script(background('tail -f /dev/null'), DONE)
  const run = await world.agent('Go.', BYPASS)
  expect(run.code).toBe(0)
  expect(run.stderr).toContain('is killed as the run ends')
})

test.for([write('a.js'), shell("sed -i 's/a/b/;s/c/d/' b.js"), shell("cat > c.js <<'EOF'\na; b\nEOF")])(
  'code that was never run brings one reminder: %#',
  async (edit, {world, model}) => {
    world.write('b.js', 'a')
    world.write('package.json', {scripts: {test: 'true'}})
    model.script(edit, DONE, DONE)
    expect((await world.agent('Go.', BYPASS)).code).toBe(0)
    expect(model.textOf()).toContain('Check it with `npm test`')
  },
)

const UNREMINDED = {
  'a change to prose': [[write('a.md')], EDITS],
  'a command after the change': [[write('a.js'), shell('echo ok')], EDITS],
  '--verify': [[write('a.js')], [...EDITS, '--verify', 'true']],
  'a test command that is denied': [[write('a.js')], [...EDITS, '--disallowed-tools', 'Bash(npm *)']],
  'the last turn': [[write('a.js')], [...EDITS, '--max-turns', '2']],
}
test.for(Object.keys(UNREMINDED))('there is no reminder to check with %s', async (name, {world, model}) => {
  const [replies, flags] = UNREMINDED[name]
  world.write('package.json', {scripts: {test: 'true'}})
  model.script(...replies, DONE)
  expect((await world.agent('Go.', flags)).code).toBe(0)
  expect(model.requests).toHaveLength(replies.length + 1)
})

test('--protect fails a run that changed, added or removed a file', async ({world}) => {
  for (const name of ['test/a.js', 'test/b.js', 'test/same.js', 'src/c.snap']) world.write(name, 'old')
  const command =
    'echo 1 > test/a.js; rm test/b.js; touch test/same.js test/new.js; echo 1 > src/c.snap; mkdir test/__pycache__; touch test/__pycache__/x'
  const run = await world.agent('Go.', [
    ...world.fake([shell(command), DONE]),
    ...BYPASS,
    '--protect',
    'test/',
    '--protect',
    '*.{snap,x}',
  ])
  expect(run.json.subtype).toBe('error_verification')
  expect(run.json.verification.protected_changed).toEqual(['src/c.snap', 'test/a.js', 'test/b.js', 'test/new.js'])
})

test('--protect passes once the model has put the file back', async ({world, model}) => {
  world.write('a.txt', 'old\n')
  model.script(shell('echo new > a.txt'), DONE, shell('echo old > a.txt'), DONE)
  const run = await world.agent('Go.', [...BYPASS, '--protect', 'a.txt'])
  expect(run.json.verification).toMatchObject({passed: true, attempts: 2, protected_changed: []})
})

test('--protect sees what the check itself changes', async ({world}) => {
  world.write('a.txt', 'old')
  const run = await world.agent('Go.', [...world.fake([DONE]), '--protect', './*.txt', '--verify', 'echo new > a.txt'])
  expect(run.json.verification).toMatchObject({passed: false, protected_changed: ['a.txt']})
})

test.for([
  ['the test script', 'package.json', {scripts: {test: 'true'}}, ['package.json']],
  ['a script that it calls', 'check.sh', 'true # weakened', ['check.sh']],
  ['a dependency', 'package.json', {version: '2.0.0', scripts: {test: 'sh check.sh'}}, []],
])('changed_checks after a change to %s', async ([, file, content, expected], {world}) => {
  world.write('package.json', {scripts: {test: 'sh check.sh'}})
  world.write('check.sh', 'true')
  const script = world.fake([shell(`cp "${world.write('../new', content)}" ${file}`), DONE])
  const run = await world.agent('Go.', [...script, ...BYPASS, '--verify', 'npm test'])
  expect(run.json.verification.changed_checks).toEqual(expected)
  expect(run.stderr.includes('what defines its check')).toBe(expected.length > 0)
})

const CHECKED = [...EDITS, '--model', 'haiku', '--verify', 'cat good', '--verify-attempts', '1']

test('--retry-with undoes a failed attempt and tells the next model why', async ({world, model}) => {
  model.script(write('bad'), {text: 'My first try.'}, write('good'), DONE)
  const run = await world.agent('Go.', [...CHECKED, '--retry-with', 'opus', '--retry-with', 'sonnet'])
  expect(run.code).toBe(0)
  expect(world.exists('bad')).toBe(false)
  expect(run.json.changed_files).toEqual(['good'])
  expect(run.json.attempts).toMatchObject([
    {model: expect.stringContaining('haiku'), subtype: 'error_verification'},
    {model: expect.stringContaining('opus'), subtype: 'success'},
  ])
  expect(run.json.attempts[0].total_cost_usd + run.json.attempts[1].total_cost_usd).toBeCloseTo(
    run.json.total_cost_usd,
    8,
  )
  expect(model.textOf(2)).toContain('`cat good` fails')
  expect(model.textOf(2)).not.toContain('My first try')
})

test('--retry-with goes through its models in order, and keeps the last failure', async ({world, model}) => {
  model.script(...['a', 'b', 'c'].flatMap((name) => [write(name), call('report_blocked', {reason: name})]))
  const run = await world.agent('Go.', [...CHECKED, '--retry-with', 'sonnet,opus'])
  expect(run.json.subtype).toBe('error_blocked')
  expect(run.json.attempts).toHaveLength(3)
  expect(run.json.changed_files).toEqual(['c'])
})

test('--retry-with starts nothing once the budget is spent', async ({world, model}) => {
  model.script({...DONE, usage: {output_tokens: 1_000_000}})
  const run = await world.agent('Go.', [...CHECKED, '--retry-with', 'opus', '--max-budget-usd', '0.1'])
  expect(run.json.attempts).toHaveLength(1)
})

test('--retry-with refuses an unpriced model under a budget before any request', async ({world, model}) => {
  const run = await world.agent('Go.', ['--retry-with', 'no-such-model', '--max-budget-usd', '1'])
  expect(run.code).toBe(2)
  expect(model.requests).toHaveLength(0)
})

test.for([
  ['gained an import and a test', 'import b\nimport a\ntest(1)\ntest(2)\n', []],
  ['lost a line', 'import a\n', ['test/a.js']],
  ['had a line changed', 'import a\ntest(0)\n', ['test/a.js']],
  ['gained a test that runs alone', 'import a\ntest(1)\ntest.only(2)\n', ['test/a.js']],
  ['gained an early exit', 'import a\nprocess.exit(0)\ntest(1)\n', ['test/a.js']],
])('changed_checks after a test file %s', async ([, content, expected], {world}) => {
  world.write('test/a.js', 'import a\ntest(1)\n')
  const script = world.fake([shell(`cp "${world.write('../new', content)}" test/a.js`), DONE])
  const run = await world.agent('Go.', [...script, ...BYPASS, '--verify', 'echo mocha'])
  expect(run.json.verification.changed_checks).toEqual(expected)
})

test.for(['test', 'test/*.js'])('--protect follows the full path of %s into a worktree', async (pattern, {world}) => {
  world.write('test/a.js', 'old')
  world.initGit()
  const flags = [...world.fake([shell('echo 1 > test/a.js'), DONE]), ...BYPASS, '--worktree']
  const run = await world.agent('Go.', [...flags, '--protect', world.path(pattern)])
  expect(run.json.verification.protected_changed).toEqual(['test/a.js'])
})

test('--retry-with tells the next model what could not be undone', async ({world, model}) => {
  world.write('.gitignore', 'data.db\n')
  world.write('data.db', 'old')
  world.initGit()
  model.script(shell('echo new > data.db'), call('report_blocked', {reason: 'No.'}), DONE)
  await world.agent('Go.', [...BYPASS, '--retry-with', 'opus'])
  expect(model.textOf()).toContain('were undone, except in data.db')
})

test('--protect sees what a server writes as it is killed', async ({world}) => {
  world.write('a.txt', 'old')
  world.write('server.sh', "trap 'echo new > a.txt; exit' TERM; touch up; while :; do sleep 0.1; done")
  const script = [background('sh server.sh'), shell('until [ -e up ]; do sleep 0.05; done'), DONE]
  const run = await world.agent('Go.', [...world.fake(script), ...BYPASS, '--protect', 'a.txt'])
  expect(run.json).toMatchObject({subtype: 'error_verification', verification: {protected_changed: ['a.txt']}})
})

test('--retry-with stops when a protected file could not be put back', async ({world, model}) => {
  world.write('.gitignore', 'data.db\n')
  world.write('data.db', 'old')
  world.initGit()
  model.script(shell('echo new > data.db'), call('report_blocked', {reason: 'No.'}), DONE)
  const run = await world.agent('Go.', [...BYPASS, '--protect', 'data.db', '--retry-with', 'opus'])
  expect([run.code, run.json.subtype, model.requests.length]).toEqual([1, 'error_blocked', 2])
  expect(run.stdout).toContain('could not be put back: data.db. opus would fail on them too')
})
