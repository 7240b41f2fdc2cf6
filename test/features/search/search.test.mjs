import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play} from '../../support/play.mjs'

const search = (pattern, more) => call('search_files', {pattern, ...more})
const find = (pattern, more) => call('find_files', {pattern, ...more})
const exactly = (...lines) => ({text: lines.join('\n'), isError: false})

test('searches honour ignore files, and leave out what the rules and the guard cover', async ({world, model}) => {
  world.write('.gitignore', 'built.js\n')
  world.write('.claude/settings.json', {permissions: {deny: ['Read(./private/**)']}})
  for (const name of ['built.js', '.env', 'private/a.js', '.github/ci.yml']) world.write(name, 'needle\n')
  world.write('src/a b.js', 'before\r\nneedle\r\n--flag\r\n')
  world.write('src/deep/c.ts', Buffer.from('\uFEFFNEEDLE 中\n', 'utf16le'))
  await play({world, model}, [
    [search('needle$'), exactly('.github/ci.yml:1:needle', 'src/a b.js:2:needle')],
    [
      search('needle', {glob: '*.js', context: 1}),
      exactly('src/a b.js-1-before', 'src/a b.js:2:needle', 'src/a b.js-3---flag'),
    ],
    [
      search('needle', {glob: 'src/**/*.{js,ts}', ignore_case: true, files_only: true}),
      exactly('src/a b.js', 'src/deep/c.ts'),
    ],
    [search('中', {path: 'src/deep/c.ts'}), exactly('src/deep/c.ts:1:NEEDLE 中')],
    [search('--flag'), exactly('src/a b.js:3:--flag')],
    [search('(unclosed'), failed(/Check the pattern/)],
    [search('needle', {glob: '.env'}), ok(/^No matches/)],
    [search('needle', {path: '.env'}), failed(/credential/)],
    [find('*.js'), exactly('src/a b.js')],
    [find(`${world.dir}/src/*/*`), exactly('src/deep/c.ts')],
    [find('**/*', {path: 'src'}), exactly('src/a b.js', 'src/deep/c.ts')],
    [find('../*'), failed(/relative to path/)],
    [
      call('list_dir'),
      exactly('.claude/', '.github/', '.gitignore', 'built.js', 'src/', '(2 hidden by the permission rules.)'),
    ],
  ])
})

test('long results are cut, and say so', async ({world, model}) => {
  for (let i = 0; i < 1001; i++) world.write(`f${i}`, 'needle\n')
  const results = await play({world, model}, [
    [search('needle'), ok(/incomplete. Narrow/)],
    [find('f*'), ok(/incomplete. Narrow/)],
    [call('list_dir'), ok(/1 more. Narrow/)],
  ])
  expect(results.map(({text}) => text.split('\n').length)).toEqual([201, 201, 1001])
})

test('todos are listed, nobody is asked in a headless run, and the specs stay small', async ({world, model}) => {
  const todos = [
    {content: 'Fix', status: 'completed'},
    {content: 'Test', status: 'in_progress'},
  ]
  // The open todo brings one nudge.
  model.otherwise = {text: 'Done.'}
  // In this mode every tool is offered.
  await play({world, model}, [[call('todo_write', {todos}), exactly('[x] Fix', '[>] Test')]], BYPASS)
  const {tools} = model.requests[0]
  const ours = tools.slice(0, tools.findIndex(({name}) => name === 'todo_write') + 1)
  expect(tools.map(({name}) => name)).not.toContain('ask_user_question')
  expect(ours).toHaveLength(15)
  expect(JSON.stringify(ours).length).toBeLessThan(5400)
})

test('a wide context is given, not refused', async ({world, model}) => {
  world.write('a.txt', `needle\n${'x\n'.repeat(44)}last\nbeyond\n`)
  await play({world, model}, [[search('needle', {context: 45}), ok(/a\.txt-46-last$/)]])
})
