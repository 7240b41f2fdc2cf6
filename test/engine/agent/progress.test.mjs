import {expect} from 'vitest'
import {stallIn} from '../../../src/engine/agent/stalls.ts'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, shell} from '../../support/play.mjs'

const DONE = {text: 'Done.'}
const LIST = call('list_dir', {path: '.'})
const todos = (...statuses) =>
  call('todo_write', {todos: statuses.map((status, at) => ({content: `step ${at}`, status}))})
const times = (count, reply) => Array.from({length: count}, () => reply)

test('a call written as text is run', async ({world, model}) => {
  world.write('a.txt', 'marker')
  model.script({text: '<tool_call>{"name": "read_file", "arguments": {"file_path": "a.txt"}}</tool_call>'}, DONE)
  const run = await world.agent('Go.')
  expect(run.code).toBe(0)
  expect(model.resultsOf()[0].text).toContain('marker')
})

test('a call written as text passes the gate like any other', async ({world, model}) => {
  model.script({text: '<function=write_file>{"file_path": "a.txt", "content": "x"}</function>'}, DONE)
  const run = await world.agent('Go.', ['--permission-mode', 'plan'])
  expect(run.json.permission_denials).toHaveLength(1)
  expect(world.exists('a.txt')).toBe(false)
})

const STALLS = {
  'an empty reply': [LIST, {}],
  'a broken call in text': [LIST, {text: '<tool_call>{"name": "read_file", "argu'}],
  'an announcement': [LIST, {text: 'I will now edit a.js:'}],
  'a list of open todos': [todos('in_progress', 'pending'), DONE],
}
test.for(Object.keys(STALLS))('%s fails the run after two nudges', async (name, {world, model}) => {
  model.script(STALLS[name][0])
  model.otherwise = STALLS[name][1]
  const run = await world.agent('Go.')
  expect(run.code).toBe(1)
  expect(run.json.subtype).toBe('error_no_progress')
  expect(model.requests).toHaveLength(4)
})

test('stalls with work between them do not add up', async ({world, model}) => {
  model.script(...['a', 'b', 'c'].flatMap((name) => [shell(`echo ${name}`), {}]), DONE)
  expect((await world.agent('Go.')).json.subtype).toBe('success')
})

test('one todo left over is raised once and then named', async ({world, model}) => {
  model.script(todos('completed', 'pending'), DONE, DONE)
  const run = await world.agent('Go.')
  expect(run.code).toBe(0)
  expect(run.stderr).toContain('1 of 2 todos open')
})

test('a script that ends where a nudge would come still succeeds', async ({world}) => {
  const run = await world.agent('Go.', world.fake([todos('pending'), {text: 'I will now edit:'}]))
  expect(run.json.subtype).toBe('success')
})

test('calls that go round in a circle fail the run', async ({world, model}) => {
  model.script(...times(10, [shell('echo a'), shell('echo b')]).flat())
  const run = await world.agent('Go.')
  expect(run.json.subtype).toBe('error_no_progress')
  expect(model.requests.length).toBeLessThan(10)
})

test.for(['sleep 0.01; echo no', 'echo x >> log'])(
  'repeating `%s` is not being stuck',
  async (command, {world, model}) => {
    model.script(...times(6, shell(command)), DONE)
    const run = await world.agent('Go.', BYPASS)
    expect(run.json.subtype).toBe('success')
    expect(model.textOf()).not.toContain('You have repeated')
  },
)

test('a reply cut at the token limit is continued and joined', async ({world, model}) => {
  model.script({text: 'First ha', stop: 'max_tokens'}, {text: 'lf.'})
  expect((await world.agent('Go.')).json.result).toBe('First half.')
})

test('a reply that is cut again and again fails', async ({world, model}) => {
  model.otherwise = {text: 'more', stop: 'max_tokens'}
  expect((await world.agent('Go.')).code).toBe(1)
  expect(model.requests).toHaveLength(4)
})

test('the model is warned as turns run low', async ({world, model}) => {
  model.script(...['a', 'b', 'c'].map((word) => shell(`echo ${word}`)), DONE)
  await world.agent('Go.', ['--max-turns', '4'])
  expect(model.textOf(0)).not.toContain('turns are left')
  expect(model.textOf(1)).toContain('Only 3 turns are left')
  expect(model.textOf(3)).toContain('your last turn')
})

test('the model is warned as money runs low', async ({world, model}) => {
  model.script({...LIST, usage: {output_tokens: 40_000}}, DONE)
  await world.agent('Go.', ['--max-budget-usd', '1.5'])
  expect(model.textOf(0)).not.toContain('of the budget is left')
  expect(model.textOf(1)).toContain('of the budget is left')
})

test('the model is warned when time would not last three more such steps', async ({world, model}) => {
  model.script(shell('sleep 3'), DONE)
  await world.agent('Go.', ['--timeout', '11s', ...BYPASS])
  expect(model.textOf(1)).toContain('of the time limit is left')
})

test('closing the todos after a reminder lets the answer stand', async ({world, model}) => {
  model.script(todos('in_progress', 'pending'), {text: 'All fixed.'}, todos('completed', 'completed'))
  const {json} = await world.agent('Go.')
  expect(json).toMatchObject({subtype: 'success', result: 'All fixed.'})
  expect(model.requests).toHaveLength(3)
})

const stalls = (text) => stallIn({text, todos: [], mustFinish: true}) !== undefined

test.for([
  'I found the bug. Now let me fix it:\n\n```js\nconst a = 1\n```',
  'Let me take a look at the file.',
  'Now I need to find where it is defined.',
  'Editing a.js now...',
  "The fix is clear, so I'll apply it now.",
  'Let me check if the file exists.',
  'Now, I will run the tests to make sure it works.',
  'Here is the fix:',
  '<think>I should edit the file</think>',
  '<|im_end|>',
  '...',
])('%j stops short', (text) => {
  expect(stalls(text)).toBe(true)
})

test.for([
  'Let me know if you need more.',
  "I'll leave the docs to you.",
  "I'll add a test if you want one.",
  "I'll make sure to use tabs.",
  'Fixed. To check it, run:\n```sh\nnpm test\n```',
  'Let me write the query:\n```sql\nSELECT 1\n```',
  '<think>Let me check.</think>It is 4.',
])('%j is an answer', (text) => {
  expect(stalls(text)).toBe(false)
})

test('work that was started with & and still runs is no success', async ({world, model}) => {
  model.script(shell('sleep 60 > /dev/null 2>&1 &'))
  model.otherwise = DONE
  expect((await world.agent('Go.', BYPASS)).json.subtype).toBe('error_no_progress')
})

test.for(['sleep 0.2 & sleep 0.01', 'sleep 60 & echo $! > pid'])(
  'work that was started by `%s` and has ended holds nothing back',
  async (command, {world, model}) => {
    model.script(shell(command), shell('[ ! -f pid ] || kill $(cat pid); sleep 0.4'), DONE)
    expect((await world.agent('Go.', BYPASS)).json.subtype).toBe('success')
    expect(model.requests).toHaveLength(3)
  },
)

test.for([
  ["echo '3 passing'; echo '1 pending'", 'error_no_progress'],
  ['grep -r wait . || true', 'error_no_progress'],
  ['true --watch=false', 'error_no_progress'],
  ["echo 'Up (health: starting)'", 'success'],
  ['true & wait', 'success'],
  ['true run watch 12', 'success'],
])('repeating `%s` ends in %s', async ([command, subtype], {world, model}) => {
  model.script(...Array.from({length: 7}, () => shell(command)), DONE)
  expect((await world.agent('Go.', BYPASS)).json.subtype).toBe(subtype)
})
