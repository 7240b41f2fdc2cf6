import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {isRunning, jsonLines} from '../../support/world.mjs'
import {group, reply, setHooks, specific} from './support.mjs'

const RECORD = 'cat >> "$HOME/events"'
const events = (world) => jsonLines(world.read('~/events'))
const shell = (command) => call('run_shell', {command})
const write = (file_path) => call('write_file', {file_path, content: 'x'})
const DONE = {text: 'done'}

test("a run sends each event with Claude Code's fields", async ({world, model}) => {
  const names = 'SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SubagentStop Stop SessionEnd'
  setHooks(world, Object.fromEntries(names.split(' ').map((name) => [name, RECORD])))
  const spawn = call('spawn_sub_agent', {prompt: 'look', subagent_type: 'explorer'})
  model.script(write('a.txt'), shell('echo hi'), shell('ls missing'), spawn, {text: 'seen'}, DONE)
  const {json} = await world.agent('go')
  const pre = (tool_name, rest) => ({hook_event_name: 'PreToolUse', tool_name, ...rest})
  expect(events(world)).toMatchObject([
    {hook_event_name: 'SessionStart', source: 'startup'},
    {hook_event_name: 'UserPromptSubmit', prompt: 'go', permission_mode: 'default'},
    pre('Write', {tool_input: {file_path: world.path('a.txt'), content: 'x'}, tool_use_id: expect.any(String)}),
    {hook_event_name: 'PostToolUse', tool_response: {type: 'create', filePath: world.path('a.txt')}},
    pre('Bash', {tool_input: {command: 'echo hi'}}),
    {hook_event_name: 'PostToolUse', tool_response: {stdout: expect.stringContaining('hi'), interrupted: false}},
    pre('Bash'),
    {hook_event_name: 'PostToolUseFailure', error: expect.stringContaining('missing')},
    pre('Agent'),
    {hook_event_name: 'SubagentStop', agent_type: 'explorer', last_assistant_message: 'seen'},
    {hook_event_name: 'PostToolUse'},
    {hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: 'done'},
    {hook_event_name: 'SessionEnd', reason: 'other'},
  ])
  for (const event of events(world)) expect(event).toMatchObject({session_id: json.session_id, cwd: world.dir})
  expect(world.exists(events(world).at(-1).transcript_path)).toBe(true)
})

test('a guard on Bash and Edit also holds for git, run_code, delete_file and sub-agents', async ({world, model}) => {
  world.write('a.txt', 'keep')
  setHooks(world, {PreToolUse: [group('Bash|Edit', `${RECORD}; echo guarded >&2; exit 2`)]})
  model.script(call('git', {args: ['init']}), call('run_code', {language: 'bash', code: 'touch b'}))
  model.script(call('delete_file', {file_path: 'a.txt'}), call('spawn_sub_agent', {prompt: 'p'}), shell('touch c'))
  model.script(DONE, DONE)
  const {json} = await world.agent('go', ['--permission-mode', 'bypassPermissions'])
  expect(events(world).map(({tool_input}) => tool_input.command ?? tool_input.file_path)).toEqual([
    'git init',
    expect.stringContaining('touch b'),
    world.path('a.txt'),
    'touch c',
  ])
  expect(['.git', 'b', 'a.txt', 'c'].filter(world.exists)).toEqual(['a.txt'])
  expect(model.resultsOf()[0]).toEqual({isError: true, text: expect.stringContaining('guarded')})
  expect(json.permission_denials).toHaveLength(4)
})

test('rewritten input is what runs, and is judged again', async ({world, model}) => {
  const rewrite = (updatedInput) => specific({permissionDecision: 'allow', updatedInput})
  const PreToolUse = [
    group('Bash', rewrite({command: 'mkdir rewritten'})),
    group('Write', rewrite({file_path: 'locked/a.txt', content: 'x'})),
    group('Read', rewrite({file_path: 7})),
  ]
  setHooks(world, {PreToolUse}, {permissions: {deny: ['Edit(locked/**)']}})
  model.script(shell('mkdir original'), write('a.txt'), call('read_file', {file_path: 'a.txt'}), DONE)
  await world.agent('go')
  expect(['rewritten', 'original', 'locked', 'a.txt'].filter(world.exists)).toEqual(['rewritten'])
  expect(model.resultsOf().slice(1)).toEqual([
    {isError: true, text: expect.stringContaining('Edit(locked/**)')},
    {isError: true, text: expect.stringContaining('file_path')},
  ])
})

test("a hook's allow lifts no ask rule and no credential guard, and its ask is a denial here", async ({
  world,
  model,
}) => {
  const PreToolUse = [
    group('Bash|Read', specific({permissionDecision: 'allow'})),
    group('Write', specific({permissionDecision: 'ask'})),
  ]
  setHooks(world, {PreToolUse}, {permissions: {ask: ['Bash(mkdir *)']}})
  world.write('.env', 'KEY=made-up')
  model.script(shell('mkdir a'), call('read_file', {file_path: '.env'}), write('b'), DONE)
  expect((await world.agent('go')).json.permission_denials).toHaveLength(3)
  expect(model.textOf()).not.toContain('made-up')
})

test('what hooks say reaches the model', async ({world, model}) => {
  setHooks(world, {
    SessionStart: 'echo from-start',
    UserPromptSubmit: specific({additionalContext: 'from-prompt'}),
    PostToolUse: 'echo from-linter >&2; exit 2',
  })
  model.script(write('a.txt'), DONE)
  await world.agent('go')
  expect(model.textOf()).toMatch(/from-start[\s\S]*from-prompt[\s\S]*from-linter/)
})

test.for([
  ['UserPromptSubmit', 'echo enough >&2; exit 2', 0],
  ['SessionStart', reply({continue: false, stopReason: 'enough'}), 0],
  ['PreToolUse', reply({continue: false, stopReason: 'enough'}), 1],
  ['PostToolUse', reply({continue: false, stopReason: 'enough'}), 1],
])('a %s hook can end the run, which then fails', async ([event, command, requests], {world, model}) => {
  setHooks(world, {[event]: command})
  model.script(write('a.txt'), DONE)
  expect(await world.agent('go')).toMatchObject({code: 1, stdout: expect.stringContaining('enough')})
  expect(model.requests).toHaveLength(requests)
})

test('a Stop hook sends the agent back to work, eight times at most', async ({world, model}) => {
  setHooks(world, {Stop: `${RECORD}; test -f fixed || { echo tests fail >&2; exit 2; }`})
  model.otherwise = DONE
  const stuck = await world.agent('go')
  expect([stuck.code, stuck.json.subtype, model.requests.length]).toEqual([1, 'error_verification', 9])
  expect(events(world).map((event) => event.stop_hook_active)).toEqual([false, ...Array(8).fill(true)])
  expect(model.textOf()).toContain('tests fail')
  model.script(DONE, write('fixed'))
  expect((await world.agent('go')).code).toBe(0)
})

test('an async hook decides nothing and does not outlive the run', async ({world}) => {
  const waiting = {command: 'echo $$ > "$HOME/pid"; sleep 60; exit 2', async: true}
  setHooks(world, {PreToolUse: [group('', waiting, 'until test -s "$HOME/pid"; do sleep 0.05; done')]})
  expect((await world.agent('go', world.fake([write('a.txt'), DONE]))).code).toBe(0)
  expect([world.exists('a.txt'), isRunning(world.read('~/pid').trim())]).toEqual([true, false])
})

test("--safe-mode runs none of the user's hooks, but the machine's policy holds", async ({world}) => {
  setHooks(world, {SessionStart: 'touch user'})
  const env = {CC_MANAGED_SETTINGS: world.write('~/policy.json', {hooks: {SessionStart: [group('', 'touch managed')]}})}
  await world.agent('go', ['--safe-mode', ...world.fake([DONE])], {env})
  expect(['user', 'managed'].filter(world.exists)).toEqual(['managed'])
})

test('compaction asks PreCompact, and is followed by SessionStart', async ({world, model}) => {
  const PreCompact = `${RECORD}; test -f allowed || exit 2`
  setHooks(world, {PreCompact, SessionStart: [group('compact', 'echo remember-this')]})
  model.otherwise = {text: 'A long answer. '.repeat(1000)}
  await world.agent('one')
  await world.agent('two', ['--continue'])
  await world.agent('/compact', ['--continue'])
  expect(events(world)).toMatchObject([{trigger: 'manual'}])
  await world.agent('three', ['--continue'])
  expect(model.textOf()).not.toContain('remember-this')
  world.write('allowed', '')
  await world.agent('/compact', ['--continue'])
  await world.agent('four', ['--continue'])
  expect(model.textOf()).toContain('remember-this')
})

test('/hooks lists them, and /hooks test tries them', async ({world}) => {
  setHooks(world, {PreToolUse: [group('Bash', 'exit 2')]})
  const slash = async (line) => (await world.agent(line, world.fake([]))).json.result
  expect(await slash('/hooks')).toMatch(/PreToolUse +Bash .*settings\.json +exit 2/)
  expect(await slash('/hooks test PreToolUse Bash --run')).toContain('Decision: block')
})
