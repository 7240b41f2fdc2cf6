import {expect} from 'vitest'
import {mergeOutcomes, outcomeOf} from '../../../src/engine/hooks/reply.ts'
import {test} from '../../support/fixtures.mjs'
import {isRunning, until} from '../../support/world.mjs'
import {group, setHooks, specific} from './support.mjs'

const tryHooks = async (world, ...args) => (await world.cc(['hook', 'test', ...args, '--json'])).json
const json = (value) => ({stdout: JSON.stringify(value)})
const decided = (permissionDecision) =>
  json({hookSpecificOutput: {permissionDecision, permissionDecisionReason: 'why'}})

test.for([
  ['PreToolUse', {code: 2, stderr: 'no\n'}, {blocked: 'no'}],
  ['PreToolUse', {code: 2, stderr: 'no', ...decided('allow')}, {blocked: 'no'}],
  ['PreToolUse', {code: 1, stderr: 'oops'}, {warnings: [expect.stringContaining('exited with 1 (oops)')]}],
  ['PreToolUse', {stdout: 'chatter'}, {}],
  ['PreToolUse', {stdout: '{broken'}, {warnings: [expect.stringContaining('not valid JSON')]}],
  ['PreToolUse', decided('deny'), {blocked: 'why'}],
  ['PreToolUse', decided('defer'), {permission: {decision: 'ask', reason: 'why'}}],
  ['PreToolUse', json({decision: 'approve', reason: 'old'}), {permission: {decision: 'allow', reason: 'old'}}],
  ['PostToolUse', json({continue: false, stopReason: 'end', systemMessage: 'hi'}), {halt: 'end', warnings: ['hi']}],
  ['PostToolUse', {code: 127, failure: 'could not be started'}, {warnings: [expect.stringContaining('started')]}],
  ['Stop', json({decision: 'block', reason: 'more'}), {blocked: 'more'}],
  ['UserPromptSubmit', {stdout: 'x'.repeat(20_000)}, {context: [`${'x'.repeat(9999)}…`]}],
  ['SessionStart', {code: 2, stderr: 'look'}, {warnings: [expect.stringContaining('look')]}],
  ['Notification', {code: 2, stderr: 'look'}, {}],
])('reply %#: %s', ([event, run, meaning]) => {
  const hook = {event, command: 'guard', file: 'settings.json'}
  expect(mergeOutcomes([outcomeOf({hook, code: 0, stdout: '', stderr: '', ...run}, {})])).toEqual({
    context: [],
    warnings: [],
    ...meaning,
  })
})

test('matchers take both sets of tool names, and a command that is set twice runs once', async ({world}) => {
  const matchers = ['*', 'Bash', 'run_shell', 'Edit|Write', 'multiedit', '^(?!Read)', 'mcp__db', 'mcp__db__.*']
  setHooks(world, {PreToolUse: [...matchers, 'Bash'].map((matcher) => group(matcher, `: ${matcher}`))})
  for (const [tool, expected] of [
    [['Bash'], ['*', 'Bash', 'run_shell', '^(?!Read)']],
    [['edit_file'], ['*', 'Edit|Write', 'multiedit', '^(?!Read)']],
    [['Read'], ['*']],
    [['mcp__db__query'], ['*', '^(?!Read)', 'mcp__db__.*']],
  ])
    expect((await tryHooks(world, 'PreToolUse', ...tool)).hooks.map(({matcher}) => matcher)).toEqual(expected)
})

test('"if" narrows a hook to the calls that a rule hits, in any part of a line', async ({world}) => {
  setHooks(world, {PreToolUse: [group('', {command: 'a', if: 'Bash(git push *)'}, {command: 'b', if: 'Edit(*.ts)'})]})
  for (const [call, expected] of [
    [['Bash', 'ls && git push origin'], ['a']],
    [['Bash', 'git status'], []],
    [['Bash', 'git $VERB'], ['a']],
    [['Bash', 'cat .env src/a.ts'], []],
    [['Write', 'src/a.ts'], ['b']],
    [['Write', 'src/a.js'], []],
  ])
    expect((await tryHooks(world, 'PreToolUse', ...call)).hooks.map(({command}) => command)).toEqual(expected)
})

test('without --run nothing runs; with it, the strictest answer wins', async ({world}) => {
  const [allow, ask] = ['allow', 'ask'].map((permissionDecision) => specific({permissionDecision}))
  setHooks(world, {PreToolUse: [group('Edit', allow, ask, 'touch "$CLAUDE_PROJECT_DIR/ran"')]})
  const {stdin} = await tryHooks(world, 'pretooluse', 'Edit', 'a.txt')
  expect(stdin).toMatchObject({tool_name: 'Edit', tool_input: {file_path: world.path('a.txt')}})
  expect(world.exists('ran')).toBe(false)
  expect((await world.cc(['hook', 'test', 'PreToolUse', 'Edit', '--run'])).stdout).toContain('Decision: ask')
  expect(world.exists('ran')).toBe(true)
})

test.for([
  [{command: './missing.sh'}, 'block'],
  [{command: './not-executable.sh'}, 'block'],
  [{command: 'missing-program', args: []}, 'block'],
  [{command: 'kill -9 $$'}, 'block'],
  [{command: './missing.sh', onFailure: 'continue'}, 'continue'],
  [{command: 'exit 1', onFailure: 'block'}, 'block'],
])('a guard that fails: %j means %s', async ([hook, decision], {world}) => {
  world.write('not-executable.sh', 'exit 0')
  setHooks(world, {PreToolUse: [group('Bash', hook)]})
  expect(await tryHooks(world, 'PreToolUse', 'Bash', '--run')).toMatchObject({decision, warnings: [expect.any(String)]})
})

test('a guard that times out blocks, and its children end with it', async ({world}) => {
  setHooks(world, {PreToolUse: [group('Bash', {command: 'sleep 60 & echo $! > pid; wait', timeout: 1.5})]})
  expect((await tryHooks(world, 'PreToolUse', 'Bash', '--run')).blocked).toContain('timed out after 1.5 s')
  await until(() => !isRunning(world.read('pid').trim()))
})

test('what is not supported is named with its line, and the rest loads', async ({world}) => {
  const lines = [
    '\uFEFF{"hooks": { // mine',
    '"TeammateIdle": [],',
    '"Stop": [{"hooks": [{"type": "prompt"}, {"command": "true", "timeout": 1e9},]}],',
    '"PreToolUse": [{"matcher": "Bash(git:*)", "hooks": []}]}}',
  ]
  world.write('~/.claude/settings.json', lines.join('\r\n'))
  const {json: hooks, stderr} = await world.cc(['hook', 'list', '--json'])
  expect(hooks).toMatchObject([{event: 'Stop', command: 'true', timeout: 86_400}])
  expect(stderr).toMatch(/json:2: .*"TeammateIdle".*\n.*json:3: .*"prompt".*\n.*json:4: .*matches no tool/)
})

test.for([
  [group('Edit(', 'true')],
  [group('Bash', {comand: 'true'})],
  [group('Bash', {command: 'true', timeout: 'x'})],
])('a guard that cannot be read stops the run: %j', async ([written], {world}) => {
  setHooks(world, {PreToolUse: [written]})
  const result = await world.agent('go', world.fake([{text: 'ran'}]))
  expect(result).toMatchObject({code: 2, stderr: expect.stringMatching(/settings\.json:\d+: /)})
})
