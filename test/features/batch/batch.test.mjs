import fs from 'node:fs'
import {expect} from 'vitest'
import {converse} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines, until} from '../../support/world.mjs'

const WRITING = [call('write_file', {file_path: 'out', content: 'x'}), {text: 'ok'}]

async function batch(world, tasks, ...flags) {
  if (!world.exists('.git')) world.initGit()
  world.write('~/tasks.jsonl', typeof tasks === 'string' ? tasks : tasks.map((task) => JSON.stringify(task)).join('\n'))
  const run = await world.cc(['batch', world.path('~/tasks.jsonl'), '--json', ...flags])
  const lines = jsonLines(run.stdout).sort((a, b) => a.id.localeCompare(b.id))
  return {...run, lines, statuses: lines.map(({id, status}) => `${id} ${status}`)}
}

test('each task has a worktree, and a rerun does only what failed or was edited', async ({world}) => {
  const tasks = [
    {id: 'a', prompt: 'one'},
    {id: 'b', prompt: 'two', verify: 'test -f other'},
    {id: 'c', prompt: 'three'},
  ]
  const flags = [...world.fake(WRITING), '--verify', 'test -f out', '--verify-attempts', '1']
  const first = await batch(world, tasks, ...flags)
  expect([first.code, first.statuses]).toEqual([1, ['a done', 'b failed', 'c done']])
  expect(first.lines[0].changed_files).toEqual(['out'])
  expect(new Set(first.lines.map(({worktree}) => worktree.branch)).size).toBe(3)
  expect([world.exists(`${first.lines[0].worktree.path}/out`), world.git('status', '--short')]).toEqual([true, ''])

  const second = await batch(world, [tasks[0], {id: 'b', prompt: 'two'}, {id: 'c', prompt: 'edited'}], ...flags)
  expect([second.code, second.statuses]).toEqual([0, ['a skipped', 'b done', 'c done']])
})

test('tasks run side by side under one budget', async ({world, model}) => {
  world.write('~/.cc/config.json', {llm: {pricing: {'claude-test': {input: 1, output: 1}}}})
  model.otherwise = async () => {
    await until(() => model.requests.length >= 2)
    return {text: 'ok', usage: {input_tokens: 1_000_000}}
  }
  const tasks = [...'abcd'].map((id) => ({id, prompt: id}))
  const run = await batch(world, tasks, '-j', '2', '-m', 'claude-test', '--max-budget-usd', '1')
  expect([run.code, run.statuses]).toEqual([1, ['a done', 'b done', 'c not_run', 'd not_run']])
  expect(world.git('worktree', 'list').split('\n')).toHaveLength(1)
})

test('shards share the tasks out, from a file as Windows saves it', async ({world}) => {
  const text = `\uFEFF// tasks\r\n${[...'abc'].map((id) => `{"ID": "${id}", "Prompt": "x",},\r\n`).join('')}\r\n`
  const shard = async (which) => (await batch(world, text, '--shard', which, ...world.fake([{text: 'ok'}]))).statuses
  expect([await shard('1/2'), await shard('2/2')]).toEqual([['a done', 'c done'], ['b done']])
})

test("the checkout's local deny rules hold in the worktrees", async ({world}) => {
  world.initGit()
  world.write('.claude/settings.local.json', {permissions: {deny: ['Edit(./out)']}})
  const {lines} = await batch(world, [{prompt: 'x'}], ...world.fake(WRITING))
  expect(lines[0]).toMatchObject({changed_files: [], permission_denials: [{tool_name: 'write_file'}]})
})

test('a local allow rule that was trusted in the checkout is trusted in its worktrees', async ({world}) => {
  world.initGit()
  await world.cc(['permissions', 'add', 'allow', 'Bash(touch made)', '--local'])
  const script = world.fake([call('run_shell', {command: 'touch made'}), {text: 'ok'}])
  const {lines, stderr} = await batch(world, [{prompt: 'x'}], ...script)
  expect([lines[0].changed_files, stderr]).toEqual([['made'], expect.not.stringContaining('not trusted')])
})

test.for([
  ['"fine"\n{"prompt": ', [], 'tasks.jsonl:2: this is not valid JSON'],
  ['{"prompt": "x", "verfy": "true"}', [], '"verfy" is not a field'],
  ['{"id": 1, "prompt": "x"}\n{"id": "1", "prompt": "y"}', [], 'the id "1" is taken'],
  ['"x"', ['--shard', '0/2'], '--shard takes I/N'],
  ['"x"', ['--permission-mode', 'lax'], 'lax'],
])('%j %j is refused before any task runs', async ([text, flags, message], {world, model}) => {
  expect(await batch(world, text, ...flags)).toMatchObject({code: 2, stderr: expect.stringContaining(message)})
  expect(model.requests).toEqual([])
})

test('format 1 results are honoured past a torn line, and /batch runs from a conversation', async ({world}) => {
  const stored = fs.readFileSync(new URL('../../fixtures/formats/batch-results-v1.jsonl', import.meta.url), 'utf8')
  const results = world.write('~/results.jsonl', `${stored}{"version":1,"id":"b","sta`)
  const tasks = [
    {id: 'a', prompt: 'one'},
    {id: 'b', prompt: 'two'},
  ]
  const flags = ['--results', results, ...world.fake(WRITING)]
  expect((await batch(world, tasks, ...flags)).statuses).toEqual(['a skipped', 'b done'])
  expect((await batch(world, tasks, ...flags)).statuses).toEqual(['a skipped', 'b skipped'])
  expect((await world.agent('/batch ~/tasks.jsonl', world.fake(WRITING))).json.result).toContain('2 done, 0 failed')
})

test('the tasks of /batch get sessions of their own under --session-id', async ({world}) => {
  world.initGit()
  world.write('~/tasks.jsonl', '"one"\n"two"\n')
  const id = ['--session-id', '5e2b0c1d-0000-4000-8000-000000000000']
  const {json} = await world.agent('/batch ~/tasks.jsonl --jobs 1', [...id, ...world.fake(WRITING)])
  expect(json.result).toContain('2 done, 0 failed')
})

test.for(['/batch ~/tasks.jsonl', '/loop -n 1 answer'])(
  '%s finds its --json-schema in the folder that /cd went to',
  async (command, {world}) => {
    world.write('web/schema.json', {type: 'object'})
    world.initGit()
    world.write('~/tasks.jsonl', '"answer"')
    const results = await converse(
      world,
      ['/cd web', `${command} --json-schema schema.json`],
      world.fake([{text: '{}'}]),
    )
    expect(results[1]).toMatchObject({is_error: false})
  },
)
