// What a model meets at the gate in a real run.
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'

const WORKSPACE = ['--permission-mode', 'workspace']
const DONE = {text: 'Done.'}
const shell = (command) => call('run_shell', {command})
const deniedIn = (run) => run.json.permission_denials.map(({tool_input}) => tool_input.command ?? tool_input.file_path)
const lastResult = (request) => JSON.stringify(request.messages.at(-1))
const toolsOf = (request) => request.tools.map(({name}) => name)

test('what the workspace mode deletes comes back with a restore', async ({world}) => {
  for (const name of ['old/deep/a.txt', 'older/b.txt']) world.write(name, `${name}\n`)
  world.initGit()
  world.write('old/untracked.txt', 'only copy\n')
  const replies = [call('delete_file', {file_path: 'old'}), shell('rm -r older'), DONE]
  const run = await world.agent('tidy', [...WORKSPACE, ...world.fake(replies)])
  expect(run.json.changed_files).toEqual(['old/deep/a.txt', 'old/untracked.txt', 'older/b.txt'])
  await world.cc(['checkpoint', 'restore', run.json.checkpoint, '--force'])
  expect(world.read('old/untracked.txt')).toBe('only copy\n')
  expect(world.read('older/b.txt')).toBe('older/b.txt\n')
})

test("a run may delete the ignored files that it built, and nobody else's", async ({world}) => {
  world.write('.gitignore', 'dist\nuploads\n')
  world.write('uploads/photo', 'only copy')
  world.initGit()
  const build = `node -e "const fs = require('fs'); fs.mkdirSync('dist'); fs.writeFileSync('dist/' + Date.now(), '')"`
  const replies = [
    shell(build),
    shell('rm -r dist'),
    call('delete_file', {file_path: 'uploads', recursive: true}),
    DONE,
  ]
  const run = await world.agent('build', [...WORKSPACE, ...world.fake(replies)])
  expect(deniedIn(run)).toEqual(['uploads'])
  expect(world.exists('dist')).toBe(false)
})

test('the model may run the --verify command, and nothing added to it', async ({world}) => {
  const check = 'rm -f stale && true'
  const replies = [shell(check), shell(`${check} && touch more`), DONE]
  const run = await world.agent('check', ['--verify', check, ...world.fake(replies)])
  expect(deniedIn(run)).toEqual([`${check} && touch more`])
})

test('a command may read the output that was saved for the model', async ({world, model}) => {
  const search = (request) => shell(`grep -c 12345 ${/\/[\w/.-]+output-\d+/.exec(lastResult(request))[0]}`)
  model.script(shell('seq 20000'), search, DONE)
  expect(deniedIn(await world.agent('count'))).toEqual([])
})

test('a denial says that nothing ran, and what would be allowed', async ({world, model}) => {
  model.script(shell('ls && git push'), DONE)
  await world.agent('push', WORKSPACE)
  expect(lastResult(model.requests[1])).toMatch(
    /Nothing on the line ran\. These parts would be allowed: `ls`\. This mode allows: edits/,
  )
})

test.for([
  ['run_code', ['--permission-mode', 'acceptEdits'], false],
  ['run_code', WORKSPACE, true],
  ['web_fetch', WORKSPACE, false],
  ['web_fetch', ['--settings', '{"permissions": {"allow": ["WebFetch(domain:example.test)"]}}'], true],
  ['write_file', ['--permission-mode', 'plan'], false],
])('unattended, whether %s is offered under %j is %s', async ([tool, flags, isOffered], {world, model}) => {
  model.script(DONE)
  await world.agent('go', flags)
  expect(toolsOf(model.requests[0]).includes(tool)).toBe(isOffered)
})

test.for([
  ['ask', 0],
  ['allow', 1],
])('permissions test --expect %s exits %i for a push', async ([verdict, code], {world}) => {
  expect((await world.cc(['permissions', 'test', 'Bash', 'git push', '--expect', verdict])).code).toBe(code)
})

test('lint accepts an allow rule for curl, which the workspace mode follows', async ({world}) => {
  const settings = JSON.stringify({permissions: {allow: ['Bash(curl http://localhost:3000/*)']}})
  expect((await world.cc(['permissions', 'lint', '--settings', settings])).code).toBe(0)
})

test('permissions test --expect refuses an empty call, as from an unset variable', async ({world}) => {
  expect((await world.cc(['permissions', 'test', 'Bash', '', '--expect', 'allow'])).code).toBe(2)
})
