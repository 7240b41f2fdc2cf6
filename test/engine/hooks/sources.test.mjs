// Hooks that are not a shell line in the user's settings: URLs, frontmatter, and a project's scripts.
import {once} from 'node:events'
import http from 'node:http'
import {json} from 'node:stream/consumers'
import {expect, onTestFinished} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {group, setHooks} from './support.mjs'

const DONE = {text: 'done'}
const write = (file_path) => call('write_file', {file_path, content: 'x'})

async function serve(status, body) {
  const seen = []
  const server = http.createServer(async (request, response) => {
    seen.push({headers: request.headers, event: await json(request)})
    response.writeHead(status).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return {seen, url: `http://127.0.0.1:${server.address().port}/guard`}
}

const postTo = (url, rest) => ({PreToolUse: [group('Write', {type: 'http', url, ...rest})]})

test('an http hook is posted the event, and its answer decides', async ({world, model}) => {
  const {url, seen} = await serve(200, JSON.stringify({decision: 'block', reason: 'The server says no.'}))
  setHooks(world, postTo(url))
  model.script(write('a.txt'), DONE)
  await world.agent('go')
  expect(seen[0].event).toMatchObject({hook_event_name: 'PreToolUse', tool_name: 'Write'})
  expect(model.resultsOf()[0].text).toContain('The server says no.')
  expect(world.exists('a.txt')).toBe(false)
})

test("an http hook's headers hold only the variables that it lists", async ({world, model}) => {
  const {url, seen} = await serve(204)
  setHooks(world, postTo(url, {headers: {'X-Keys': '$LISTED,$OTHER'}, allowedEnvVars: ['LISTED']}))
  model.script(write('a.txt'), DONE)
  const {stderr} = await world.agent('go', [], {env: {LISTED: 'one', OTHER: 'two'}})
  expect(seen[0].headers['x-keys']).toBe('one,')
  expect(stderr).toContain('$OTHER is empty')
  expect(world.exists('a.txt')).toBe(true)
})

test('an http guard whose server fails blocks the call', async ({world, model}) => {
  setHooks(world, postTo((await serve(503, 'down')).url))
  model.script(write('a.txt'), DONE)
  await world.agent('go')
  expect(model.resultsOf()[0].text).toContain('HTTP 503')
  expect(world.exists('a.txt')).toBe(false)
})

test('an http guard outside allowedHttpHookUrls stops the run', async ({world}) => {
  const {url} = await serve(204)
  setHooks(world, postTo(url), {allowedHttpHookUrls: [url.replace('guard', 'other/*')]})
  const run = await world.agent('go', world.fake([DONE]))
  expect(run.code).toBe(2)
  expect(run.json.result).toContain('allowedHttpHookUrls')
})

const guarded = (command = 'echo Guarded. >&2; exit 2') => `---
name: careful
description: Takes care
hooks:
  PreToolUse:
    - matcher: Write
      hooks:
        - type: command
          command: "${command}"
---
Take care.
`

test.for([
  ['LF', guarded()],
  ['a BOM and CRLF', `\uFEFF${guarded().replaceAll('\n', '\r\n')}`],
])("a skill's hooks hold from when it is used, saved with %s", async ([, text], {world, model}) => {
  world.write('~/.claude/skills/careful/SKILL.md', text)
  model.script(write('before'), call('run_skill', {name: 'careful'}), write('after'), DONE)
  await world.agent('go')
  expect(['before', 'after'].filter(world.exists)).toEqual(['before'])
})

test.for(['skills/careful/SKILL.md', 'commands/careful.md'])(
  'the hooks of %s hold when it is typed as a command',
  async (file, {world, model}) => {
    world.write(`~/.claude/${file}`, guarded())
    model.script(write('a.txt'), DONE)
    await world.agent('/careful')
    expect(model.resultsOf()[0].text).toContain('Guarded.')
  },
)

test("a skill's hooks hold again when its session is resumed", async ({world, model}) => {
  world.write('~/.claude/skills/careful/SKILL.md', guarded())
  model.script(call('run_skill', {name: 'careful'}), DONE, write('a.txt'), DONE)
  await world.agent('go')
  await world.agent('go on', ['--continue'])
  expect(world.exists('a.txt')).toBe(false)
})

test("a skill's hook finds a script beside the skill", async ({world, model}) => {
  world.write('~/.claude/skills/careful/SKILL.md', guarded('sh scripts/guard.sh'))
  world.write('~/.claude/skills/careful/scripts/guard.sh', 'echo Found. >&2; exit 2')
  model.script(write('a.txt'), DONE)
  await world.agent('/careful')
  expect(model.resultsOf()[0].text).toContain('Found.')
})

test("an agent's hooks hold for that agent alone", async ({world, model}) => {
  world.write('~/.claude/agents/careful.md', guarded())
  model.script(call('spawn_sub_agent', {prompt: 'p', subagent_type: 'careful'}), write('child'), DONE)
  model.script(write('parent'), DONE)
  await world.agent('go')
  expect(['child', 'parent'].filter(world.exists)).toEqual(['parent'])
})

test.for([
  [[], false],
  [['--trust'], true],
])("a project's frontmatter hooks need trust: %j", async ([flags, runs], {world, model}) => {
  world.write('.claude/skills/careful/SKILL.md', guarded('touch $HOME/ran'))
  model.script(write('a.txt'), DONE)
  const {stderr} = await world.agent('/careful', flags)
  expect(world.exists('~/ran')).toBe(runs)
  expect(stderr.includes('are not run until you run "cc trust"')).toBe(!runs)
})

test.for([
  ['a plain package', 'packages/web/index.js', ''],
  ['a package with its own settings', 'packages/web/.claude/settings.json', {}],
])("a root hook's relative script is found from %s", async ([, file, content], {world, model}) => {
  world.write('.claude/settings.json', {hooks: {PreToolUse: [group('Write', 'node .claude/hooks/guard.js')]}})
  world.write('.claude/hooks/guard.js', 'console.error("Found."); process.exit(2)')
  world.write(file, content)
  world.initGit()
  model.script(write('a.txt'), DONE)
  await world.agent('go', ['--trust'], {cwd: 'packages/web'})
  expect(model.resultsOf()[0].text).toContain('Found.')
})

test('a guard whose Node script is missing blocks the call', async ({world, model}) => {
  setHooks(world, {PreToolUse: 'node hooks/gone.js'})
  model.script(write('a.txt'), DONE)
  await world.agent('go')
  expect(world.exists('a.txt')).toBe(false)
})

test("doctor names a hook's script that is missing", async ({world}) => {
  world.write('hooks/here.py', '')
  setHooks(world, {Stop: 'python3 hooks/here.py && "$CLAUDE_PROJECT_DIR"/hooks/gone.sh'})
  const {stdout} = await world.cc(['doctor'])
  expect(stdout).toContain(world.path('hooks/gone.sh'))
  expect(stdout).not.toContain('here.py')
})

test.for(['skills/careful/SKILL.md', 'commands/careful.md', 'agents/careful.md'])(
  'doctor names a missing script of the hooks in %s',
  async (file, {world}) => {
    world.write(`~/.claude/${file}`, guarded('sh scripts/gone.sh'))
    const {stdout} = await world.cc(['doctor'])
    expect(stdout).toMatch(/careful(\/SKILL)?\.md runs \S*scripts\/gone\.sh, which is missing/)
  },
)

test('doctor names hooks in frontmatter that cannot be read', async ({world}) => {
  world.write('~/.claude/agents/careful.md', guarded('echo "unclosed'))
  const {stdout} = await world.cc(['doctor'])
  expect(stdout).toContain('careful.md: "hooks" must be given once, as valid YAML')
})
