import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {openRepl} from '../../support/terminal.mjs'
import {converse, textsOf} from '../commands/support.mjs'

/** Replies that each read about 5,000 tokens. */
function reads(world, count) {
  return Array.from({length: count}, (_, n) => {
    world.write(`f${n}.txt`, `line of file ${n}, long enough to count\n`.repeat(480))
    return {thinking: 'hm', ...call('read_file', {file_path: `f${n}.txt`})}
  })
}
const hookFlags = (command) => [
  '--settings',
  JSON.stringify({hooks: {PreCompact: [{hooks: [{type: 'command', command}]}]}}),
]

test('one long turn stays inside the window, and keeps its instruction, todos and changed files', async ({
  world,
  model,
}) => {
  world.initGit()
  world.write('~/.cc/config.json', {llm: {contextWindow: 30_000}})
  const todos = call('todo_write', {todos: [{content: 'ship it', status: 'pending'}]})
  const finish = [call('todo_write', {todos: []}), {text: 'done'}]
  model.script(todos, call('run_shell', {command: 'touch made.txt'}), ...reads(world, 12), ...finish)
  const {json} = await world.agent('never use tabs', [
    '--permission-mode',
    'acceptEdits',
    ...hookFlags('cat > hook.json'),
  ])
  expect(json.result).toBe('done')
  expect(Math.max(...model.received.map(({bytes}) => bytes))).toBeLessThan(4 * 30_000)
  expect(model.textOf()).toMatch(/\[pending\] ship it.*- made\.txt.*never use tabs/s)
  expect(JSON.parse(world.read('hook.json')).trigger).toBe('auto')
  expect((await world.cc(['session', 'export', json.session_id])).stdout).toContain('line of file 0')
})

test('a request refused as too long is compacted and sent again', async ({world, model}) => {
  const tooLong = {
    status: 400,
    error: {type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum'},
  }
  model.script(...reads(world, 4), tooLong, {text: 'done'})
  expect((await world.agent('go', ['--settings', '{"autoCompact": false}'])).json.result).toBe('done')
  expect(model.received.at(-1).bytes).toBeLessThan(model.received.at(-2).bytes / 2)
})

test.for([
  ['/c file', /^Compacted: [\d,]+ → /, /keep in mind:\n- file/],
  ['/microcompact', /^Compacted/, /removed by compaction/],
  ['/compact --summarize', /^Compacted/, /summary of the work so far:\nIn short/],
  ['/compact --fast', /no option --fast/, /480\D+line of file 0/],
])('%s', async ([line, said, sent], {world, model}) => {
  model.script(...reads(world, 4))
  model.otherwise = {text: 'In short'}
  const results = textsOf(await converse(world, ['/compact', 'go', line, 'next']))
  expect(results[0]).toContain('under 5,000')
  expect(results[2]).toMatch(said)
  expect(model.textOf().replace(/, long enough to count\n/g, '')).toMatch(sent)
})

test("the gain that is shown does not include the provider's higher count", async ({world, model}) => {
  const gain = async (usage) => {
    model.script(...reads(world, 4), {text: 'done', usage})
    return Number(/(\d+)% less/.exec(textsOf(await converse(world, ['go', '/microcompact']))[1])[1])
  }
  expect(Math.abs((await gain({input_tokens: 60_000})) - (await gain({})))).toBeLessThanOrEqual(1)
})

test('cc compact previews, obeys a hook, and shortens what is resumed', async ({world, model}) => {
  model.script(...reads(world, 4), {text: 'done'}, {text: 'again'})
  const id = (await world.agent('go')).json.session_id.slice(0, 6)
  const preview = (await world.cc(['compact', id, '--dry-run', '--json'])).json
  world.write('~/.claude/settings.json', hookFlags('echo busy >&2; exit 2')[1])
  expect(await world.cc(['compact', id])).toMatchObject({code: 1, stderr: expect.stringContaining('busy')})
  world.write('~/.claude/settings.json', {})
  expect((await world.cc(['compact', id, '--json'])).json).toEqual({...preview, dry_run: false, compacted: true})
  await world.agent('next', ['--resume', id])
  expect(model.received.at(-1).bytes).toBeLessThan(model.received.at(-2).bytes / 2)
})

test('the reason for a refusal outlasts a compaction', async ({world, model}) => {
  const reason = `${'it is generated, '.repeat(20)}so edit the template ${'and no other file, '.repeat(20)}ever`
  model.script(
    call('write_file', {file_path: 'a', content: ''}),
    ...reads(world, 3),
    {text: 'Finished'},
    {text: 'Again'},
  )
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.choose('No, and say why')
  await terminal.waitFor(() => !terminal.screen().includes('Yes, once'))
  terminal.submit(reason)
  await terminal.waitFor('Finished')
  terminal.submit('/compact')
  await terminal.waitFor('Compacted')
  terminal.submit('next')
  await terminal.waitFor('Again')
  expect(model.textOf()).toContain(reason)
})
