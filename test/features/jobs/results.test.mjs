import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines, until} from '../../support/world.mjs'

const write = (name) => call('write_file', {file_path: name, content: 'new'})
const shell = (command) => call('run_shell', {command})
const OBJECT = {type: 'object', required: ['n'], properties: {n: {type: 'integer'}}}

test.for([
  [
    {...OBJECT, $schema: 'http://json-schema.org/draft-07/schema#'},
    '{"n": "x"}',
    'So:\n```json\n{"n": 1}\n```',
    {n: 1},
  ],
  [{$schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: [{const: 1}]}, '[2]', '[1]', [1]],
])(
  '--json-schema %j hands errors back and prints only what fits',
  async ([schema, wrong, right, value], {world, model}) => {
    world.write('schema.json', `\uFEFF// a comment\r\n${JSON.stringify(schema)}`)
    model.script({text: wrong}, {text: right}, {text: right})
    expect((await world.cc(['agent', '-p', 'go', '--json-schema', 'schema.json'])).json).toEqual(value)
    expect(model.textOf()).toMatch(/does not fit.*\n- \/\w must be/)
    expect((await world.agent('go', ['--json-schema', 'schema.json'])).json.structured_output).toEqual(value)
  },
)

test('three misfits fail with an empty stdout; a bad schema or stream-json makes no request', async ({
  world,
  model,
}) => {
  model.otherwise = {text: 'prose'}
  const run = (schema, ...flags) => world.cc(['agent', '-p', 'go', '--json-schema', JSON.stringify(schema), ...flags])
  expect(await run(OBJECT)).toMatchObject({code: 1, stdout: ''})
  expect([(await run({type: 'thing'})).code, (await run(OBJECT, '--output-format', 'stream-json')).code]).toEqual([
    2, 2,
  ])
  expect(model.requests).toHaveLength(3)
})

test('--verify passes no gate, hands a failure back, and decides the exit code', async ({world, model}) => {
  const flags = ['--verify', 'echo checking; test -f fixed', '--disallowed-tools', 'Bash']
  model.script({text: 'done'}, {text: 'really'}, {text: 'done'}, write('fixed'), {text: 'now done'})
  expect((await world.agent('go', [...flags, '--verify-attempts', '2'])).json.subtype).toBe('error_verification')
  expect(model.textOf()).toContain('fails:\nchecking')
  expect((await world.agent('go', flags)).json).toMatchObject({
    is_error: false,
    verification: {passed: true, attempts: 2},
  })
})

test("--rollback-on-failure undoes the run's files, keeps the user's, and names its commits", async ({world}) => {
  world.write('kept', 'old')
  world.initGit()
  world.write('mine', 'uncommitted')
  const script = [shell('echo new > kept; touch made; git commit -qm wrong kept'), write('written'), {text: 'done'}]
  const flags = [
    '--verify',
    'false',
    '--verify-attempts',
    '1',
    '--rollback-on-failure',
    '--permission-mode',
    'acceptEdits',
  ]
  const {code, json} = await world.agent('go', [...flags, ...world.fake(script)])
  expect([code, json.changed_files, json.rollback.commits_left]).toEqual([1, [], [expect.stringContaining('wrong')]])
  expect([world.read('kept'), world.read('mine'), world.exists('made')]).toEqual(['old', 'uncommitted', false])
})

test('--worktree is removed if nothing changed, and named otherwise', async ({world}) => {
  world.initGit()
  expect((await world.agent('go', ['--worktree', ...world.fake([{text: 'ok'}])])).json.worktree).toBeUndefined()
  expect(world.git('branch', '--list', 'cc/*')).toBe('')
  const {worktree} = (await world.agent('go', ['--worktree', ...world.fake([write('a'), {text: 'ok'}])])).json
  expect([world.exists('a'), world.read(`${worktree.path}/a`)]).toEqual([false, 'new'])
  expect(world.git('branch', '--list', 'cc/*')).toContain(worktree.branch)
})

test('--input-format stream-json holds one conversation, and a broken line ends it', async ({world, model}) => {
  model.script({text: 'first'}, {text: 'second'})
  const flags = ['--input-format', 'stream-json', '--output-format', 'stream-json']
  const {child, output, done} = world.start(['agent', '-p', ...flags], {input: null})
  const message = (content) => `${JSON.stringify({type: 'user', message: {role: 'user', content}})}\n`
  child.stdin.write(message('one'))
  await until(() => output.stdout.includes('"result":"first"'))
  child.stdin.end(`${message([{type: 'text', text: 'two'}])}{broken\n`)
  const results = jsonLines((await done).stdout).filter(({type, is_error}) => type === 'result' && !is_error)
  expect(results.map(({result}) => result)).toEqual(['first', 'second'])
  expect(await done).toMatchObject({code: 2, stderr: expect.stringMatching(/line 3/i)})
  expect(model.textOf()).toMatch(/one\nfirst\ntwo$/)
})

test('a worktree run continues the project’s session, is billed to it, and leaves no copies', async ({
  world,
  model,
}) => {
  world.write('a', 'x')
  world.initGit()
  model.otherwise = {text: 'ok'}
  await world.agent('First')
  await world.agent('Second', ['--worktree', '--continue'])
  expect(model.textOf()).toMatch(/First.*Second/s)
  const {json} = await world.agent('Third', ['--worktree', '--verify', 'touch b && rm b'])
  expect(json).toMatchObject({subtype: 'success', checkpoint: null, changed_files: []})
  expect(fs.readdirSync(world.path('~/.cc/checkpoints')).filter((name) => name.startsWith('run-'))).toEqual([])
  const {rows} = (await world.cc(['cost', '--by', 'project', '--json'])).json
  expect(rows).toMatchObject([{project: world.dir, requests: 3}])
})

test('--json-schema keeps long numbers exact, and refuses an empty file', async ({world}) => {
  const fake = world.fake([{text: '{\n  "id": 12345678901234567891,\n  "s": "a \\" b"\n}'}])
  const run = (schema) => world.cc(['agent', '-p', 'go', '--json-schema', world.write('s.json', schema), ...fake])
  expect((await run({type: 'object'})).stdout).toBe('{"id":12345678901234567891,"s":"a \\" b"}\n')
  expect(await run('\n')).toMatchObject({code: 2, stderr: expect.stringContaining('is empty')})
})

test('a limit of one turn is named in the singular', async ({world}) => {
  const run = await world.agent('Go.', [...world.fake([shell('ls'), shell('pwd')]), '--max-turns', '1'])
  expect(run.stdout).toContain('Stopped after 1 turn with')
})

test('the REPL says so when its input is empty, and exits with 0', async ({world}) => {
  const run = await world.cc(['agent', ...world.fake([])])
  expect(run).toMatchObject({code: 0, stdout: '', stderr: expect.stringContaining('nothing was done')})
})
