import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play} from '../../support/play.mjs'

test("other agents' names for tools and arguments are taken", async ({world, model}) => {
  world.write('src/a.js', 'Foo\ntwo\nthree\n')
  const edits = [
    {oldText: 'two', newText: '2'},
    {oldText: 'three', newText: '3'},
  ]
  await play(
    {world, model},
    [
      [call('Read', {file_path: 'src/a.js', offset: '2', limit: '1'}), ok(/^2\ttwo\n.*3 lines/)],
      [call('READ_FILE', {arguments: '{"filePath": "src/a.js"}'}), ok(/^1\tFoo/)],
      [
        call('Grep', {pattern: 'foo', '-i': true, '-n': true, type: 'js', output_mode: 'content'}),
        ok(/^src\/a.js:1:Foo$/),
      ],
      [call('Grep', {pattern: 'o', output_mode: 'count'}), ok(/^src\/a.js:2$/)],
      [call('grep', {pattern: 'F.o', literal: true}), ok(/^No matches/)],
      [call('shell', {command: ['bash', '-lc', 'true; pwd'], workdir: 'src'}), ok(/\/src$/)],
      [call('shell', {command: 'true; echo ran', workdir: 'nowhere'}), failed(/^(?!.*ran).*nowhere/s)],
      [call('bash', {command: 'sleep 0.1; echo slept', timeout: 5}), ok(/^slept$/)],
      [call('edit', {path: 'src/a.js', edits}), ok(/^Edited src\/a.js at line 2, at line 3.$/)],
      [call('update_plan', {plan: '[{"step": "Look", "status": "Done"}]'}), ok(/^\[x\] Look$/)],
    ],
    BYPASS,
  )
})

test('an unknown argument stops a call that writes, and is named by one that reads', async ({world, model}) => {
  world.write('a.txt', 'a\n')
  await play(
    {world, model},
    [
      [call('write_file', {file_path: 'b.txt', content: 'b', append: true}), failed(/no argument "append".*not run/)],
      [call('read_file', {file_path: 'a.txt', tail: 1}), ok(/^1\ta\n\n.*no argument "tail"/)],
      [call('read_file', {file_path: 'a.txt', path: 'other.txt'}), ok(/no argument "path"/)],
      [call('MultiEdit', {file_path: 'a.txt', edits: [{old: 'a', new: 'b', nth: 2}]}), failed(/"nth".*not run/)],
      [call('exec_command', {cmd: 'echo hi', yield_time_ms: 500}), ok(/^hi\n\n.*"yield_time_ms"/)],
      [call('list_dir', {}), ok(/^(?!.*b\.txt)/s)],
    ],
    BYPASS,
  )
})

test('wrong arguments are explained in plain words', async ({world, model}) => {
  await play({world, model}, [
    [call('read_file', {}), failed(/file_path is missing\.$/)],
    [call('read_file', {file_path: 'a', limit: 'all'}), failed(/limit must be a whole number, not text\.$/)],
    [call('todo_write', {todos: [{content: 'a', status: 'x'}]}), failed(/todos\[0\].status must be one of: pending/)],
  ])
})

test('the rules judge the repaired call', async ({world, model}) => {
  world.write('secret/key.txt', 'hidden')
  await play(
    {world, model},
    [
      [call('read', {path: 'secret/key.txt'}), failed(/Permission denied/)],
      [call('shell', {command: ['cat', 'key.txt'], workdir: 'secret'}), failed(/Permission denied/)],
      [call('shell', {command: 'true; cat key.txt', workdir: 'secret'}), failed(/Permission denied/)],
      [call('shell', {command: 'pwd; pwd', workdir: '.'}), ok(/\//)],
    ],
    ['--disallowed-tools', 'Read(secret/**)'],
  )
  expect(JSON.stringify(model.requests)).not.toContain('hidden')
})
