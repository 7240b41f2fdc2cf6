import {expect} from 'vitest'
import {changedWords} from '../../../src/frontends/repl/view/changed-words.ts'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const never = () => new Promise(() => {})

test('a finished command shows a short tail', async ({world}) => {
  const terminal = await openRepl(world, [
    ...BYPASS,
    ...world.fake([call('run_shell', {command: 'seq 50'}), {text: 'Done.'}]),
  ])
  terminal.submit('count')
  await terminal.waitFor('Done.')
  expect(terminal.text()).toMatch(/run_shell seq 50 {2}50 lines\n {2}│ 48\n {2}│ 49\n {2}│ 50\n/)
})

test('Ctrl+O searches a diff that was cut short, and leaves the scrollback as it was', async ({world}) => {
  const content = Array.from({length: 200}, (_, n) => `row_${n}_here`).join('\n')
  const script = world.fake([call('write_file', {file_path: 'big.txt', content}), {text: 'Done.'}])
  const terminal = await openRepl(world, [...BYPASS, ...script])
  terminal.submit('write')
  await terminal.waitFor('Done.')
  await terminal.idle()
  const before = terminal.text()
  terminal.type(KEYS.ctrl('o'))
  await terminal.waitFor('row_199_here')
  terminal.submit('/ROW_100_')
  await terminal.waitFor('row_100_here')
  terminal.type('q')
  await terminal.idle()
  expect(terminal.text()).toBe(before)
})

test('each sub-agent has one labelled row', async ({world, model}) => {
  const spawn = (prompt) => ({name: 'spawn_sub_agent', input: {subagent_type: 'explorer', prompt}})
  model.script({tools: [spawn('find tests'), spawn('find docs')]})
  model.otherwise = () => (model.resultsOf().length > 0 ? never() : call('list_dir', {}))
  const terminal = await openRepl(world)
  terminal.submit('look')
  await terminal.waitFor(/◐ explorer: find tests › list_dir.* 1 call · \d+s\n◐ explorer: find docs › list_dir/)
  expect(terminal.text().match(/list_dir/g)).toHaveLength(2)
})

test('the open todos stay pinned, beside a count of streamed tokens', async ({world, model}) => {
  const todos = [
    ['Read', 'completed'],
    ['Write', 'in_progress'],
    ['Check', 'pending'],
  ].map(([content, status]) => ({content, status}))
  model.script(call('todo_write', {todos}), never)
  const terminal = await openRepl(world)
  terminal.submit('plan')
  await terminal.waitFor(/↓ \d\d tokens/)
  await terminal.waitFor('1 of 3 done')
  expect(terminal.screen()).toContain('esc to stop\n  ▸ Write\n  ☐ Check\n  1 of 3 done\n─')
  expect(terminal.text().match(/Check/g)).toHaveLength(1)
})

test('a diff marks the words that changed', () => {
  const lines = [
    {sign: '-', text: 'let total = 1'},
    {sign: '+', text: 'let total = 25'},
    {sign: '+', text: 'more'},
  ]
  expect(changedWords(lines)).toEqual([[[12, 13]], [[12, 14]], []])
})

test.for([
  [true, true],
  [false, false],
])('with repl.notify %s, a waiting question rings and shows in the title: %s', async ([notify, isCalled], {world}) => {
  world.write('~/.claude/settings.json', {repl: {notify}})
  const terminal = await openRepl(world, world.fake([call('run_shell', {command: 'touch a'})]))
  terminal.submit('go')
  await terminal.waitFor('Allow this?')
  expect(terminal.raw.includes('\x07')).toBe(isCalled)
  expect(terminal.raw.includes('\x1b]2;? cc waiting · project')).toBe(isCalled)
})

test('Ctrl+O opens over an approval, which is still there afterwards', async ({world}) => {
  const terminal = await openRepl(world, world.fake([call('run_shell', {command: 'touch a'}), {text: 'Done.'}]))
  terminal.submit('go')
  await terminal.waitFor('Allow this?')
  terminal.type(KEYS.ctrl('o'))
  await terminal.waitFor(/command: touch a[\s\S]*Transcript/)
  terminal.type(KEYS.enter, '1', 'q')
  await terminal.waitFor('Allow this?')
  terminal.type(KEYS.escape)
  await terminal.waitFor('Interrupted')
  expect(world.exists('a')).toBe(false)
})

test('a retry is shown until the model answers, and then only in the transcript', async ({world, model}) => {
  let answer
  model.script({status: 529}, () => new Promise((resolve) => (answer = resolve)))
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.waitFor(() => answer && terminal.screen().includes('answered 529'))
  answer({text: 'Hello.'})
  await terminal.waitFor('Hello.')
  expect(terminal.text()).not.toContain('answered 529')
  terminal.type(KEYS.ctrl('o'))
  await terminal.waitFor('answered 529')
})

test.for([
  ['a failure', call('run_shell', {command: 'seq 50; false'}), '… 45 earlier lines; ctrl+o shows all\n  46\n'],
  ['a new file', call('write_file', {file_path: 'a', content: 'x\n'.repeat(50)}), '10 + x\n  … 40 more lines; ctrl+o'],
])('%s says how much is left out, and where it is', async ([, reply, shown], {world}) => {
  const terminal = await openRepl(world, [...BYPASS, ...world.fake([reply, {text: 'Done.'}])])
  terminal.submit('go')
  await terminal.waitFor('Done.')
  expect(terminal.text()).toContain(shown)
})

test("a sub-agent's row has short paths, and keeps its counts when it ends", async ({world, model}) => {
  let finish
  world.write('a.txt', 'a')
  model.script(
    call('spawn_sub_agent', {subagent_type: 'explorer', prompt: 'look'}),
    call('read_file', {file_path: world.path('a.txt')}),
    () => new Promise((resolve) => (finish = resolve)),
    {text: 'Done.'},
  )
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.waitFor(() => finish && terminal.screen().includes('› read_file a.txt'))
  finish({text: 'Seen.'})
  await terminal.waitFor(/✔ spawn_sub_agent explorer: look {2}1 call · \d+s/)
})
