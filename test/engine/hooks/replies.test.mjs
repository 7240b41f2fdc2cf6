import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {group, reply, setHooks, specific} from './support.mjs'

const DONE = {text: 'done'}
const shell = (command) => call('run_shell', {command})
const INLINE = shell("node -e \"fs.writeFileSync('ran', '')\"")
const decide = (decision) => specific({hookEventName: 'PermissionRequest', decision})

/** A hook that replaces one word throughout the response, or throughout the error. */
function redactor(world, word) {
  const code = `const {tool_response, error} = JSON.parse(require('fs').readFileSync(0, 'utf8').replaceAll('${word}', '[gone]'))
    console.log(JSON.stringify({hookSpecificOutput: {updatedToolOutput: tool_response ?? error}}))`
  return `node ${world.write(`~/redact-${word}.cjs`, code)}`
}

test.for([
  ['a command', shell('cat notes.txt')],
  ['a failed command', shell('cat notes.txt missing.txt')],
  ['a file', call('read_file', {file_path: 'notes.txt'})],
  ['a search', call('search_files', {pattern: 'word', output_mode: 'content'})],
])('what a hook redacts from %s reaches neither the model nor the log', async ([, asked], {world, model}) => {
  world.write('notes.txt', 'the word is swordfish\n')
  const hook = redactor(world, 'swordfish')
  setHooks(world, {PostToolUse: hook, PostToolUseFailure: hook, SessionEnd: 'cat > "$HOME/end"'})
  model.script(asked, DONE)
  const {stdout} = await world.cc(['agent', '-p', 'go', '--output-format', 'stream-json', '--verbose'])
  const log = world.read(JSON.parse(world.read('~/end')).transcript_path)
  expect(model.resultsOf()[0].text).toContain('the word is [gone]')
  expect(log).toContain('the word is [gone]')
  expect(JSON.stringify(model.requests) + stdout + log).not.toContain('swordfish')
})

test('two hooks that redact different things both count', async ({world, model}) => {
  world.write('notes.txt', 'swordfish and marlin\n')
  setHooks(world, {PostToolUse: [group('', redactor(world, 'swordfish'), redactor(world, 'marlin'))]})
  model.script(shell('cat notes.txt'), DONE)
  await world.agent('go')
  expect(model.resultsOf()[0].text).toContain('[gone] and [gone]')
})

test.for(['exit 1', 'echo "{not json"', 'no-such-redactor'])(
  'a result is withheld when a PostToolUse hook with onFailure "block" fails: %s',
  async (command, {world, model}) => {
    world.write('notes.txt', 'swordfish\n')
    setHooks(world, {PostToolUse: [group('', {command, onFailure: 'block'})]})
    model.script(shell('cat notes.txt'), DONE)
    await world.agent('go')
    expect(model.resultsOf()[0].text).not.toContain('swordfish')
    expect(model.resultsOf()[0].text).toContain('withheld')
  },
)

test('a reply field that has no effect is named, once', async ({world, model}) => {
  setHooks(world, {PreToolUse: specific({permisionDecision: 'deny'})})
  model.script(shell('ls'), shell('pwd'), DONE)
  expect((await world.agent('go')).stderr.match(/"permisionDecision", which has no effect/g)).toHaveLength(1)
})

test.for([
  'echo \'{"decision": "block"\'',
  `echo Welcome; ${reply({decision: 'block'})}`,
  specific({permissionDecision: 'nope'}),
  specific({permisionDecision: 'deny'}),
  reply({hookSpecificOutput: 'deny'}),
])('onFailure "block" stops a call whose guard gives a broken reply: %s', async (command, {world, model}) => {
  setHooks(world, {PreToolUse: [group('', {command, onFailure: 'block'})]})
  model.script(INLINE, DONE)
  await world.agent('go', ['--permission-mode', 'bypassPermissions'])
  expect(world.exists('ran')).toBe(false)
  expect(model.resultsOf()[0].text).toContain('printed a reply that')
})

test('a PermissionRequest hook approves a call that nobody else could', async ({world, model}) => {
  setHooks(world, {PermissionRequest: `cat > "$HOME/asked"; ${decide({behavior: 'allow'})}`})
  model.script(INLINE, shell('ls'), DONE)
  await world.agent('go')
  expect(world.exists('ran')).toBe(true)
  expect(JSON.parse(world.read('~/asked'))).toMatchObject({
    hook_event_name: 'PermissionRequest',
    tool_input: INLINE.tools[0].input,
  })
})

test.for(['deny', 'ask'])('a PermissionRequest hook lifts no %s rule', async (kind, {world, model}) => {
  setHooks(world, {PermissionRequest: decide({behavior: 'allow'})}, {permissions: {[kind]: ['Bash(node:*)']}})
  model.script(INLINE, DONE)
  expect((await world.agent('go')).json.permission_denials).toHaveLength(1)
  expect(world.exists('ran')).toBe(false)
})

test("the model is told a PermissionRequest hook's reason for a denial", async ({world, model}) => {
  setHooks(world, {PermissionRequest: decide({behavior: 'deny', message: 'Not on Fridays.'})})
  model.script(INLINE, DONE)
  await world.agent('go')
  expect(model.resultsOf()[0]).toEqual({isError: true, text: expect.stringContaining('Not on Fridays.')})
})

test("a SubagentStart hook's context goes to the sub-agent that it matches", async ({world, model}) => {
  const says = (type) => group(type, specific({additionalContext: `For ${type} only`}))
  setHooks(world, {SubagentStart: [says('explorer'), says('critic')]})
  model.script(call('spawn_sub_agent', {prompt: 'look', subagent_type: 'explorer'}), DONE, DONE)
  await world.agent('go')
  expect(model.requests.map((body) => JSON.stringify(body).match(/For \w+ only/g))).toEqual([
    null,
    ['For explorer only'],
    null,
  ])
})

test("what a SessionStart hook writes to CLAUDE_ENV_FILE holds for the model's commands", async ({world, model}) => {
  world.write('~/tools/greet', '#!/bin/sh\necho "hello $STAGE"\n', {mode: 0o755})
  const lines = `printf '%s\\n' 'export STAGE="two words"' 'export PATH="$PATH:$HOME/tools"' >> "$CLAUDE_ENV_FILE"`
  setHooks(world, {SessionStart: lines})
  model.script(shell('greet'), call('run_code', {language: 'bash', code: 'greet'}), DONE)
  await world.agent('go', ['--permission-mode', 'bypassPermissions'])
  expect(model.resultsOf().map(({text}) => text.includes('hello two words'))).toEqual([true, true])
})

test("a SessionStart hook's variables hold for --verify too", async ({world, model}) => {
  setHooks(world, {SessionStart: 'echo "export STAGE=test" >> "$CLAUDE_ENV_FILE"'})
  model.otherwise = DONE
  expect((await world.agent('go', ['--verify', 'test "$STAGE" = test'])).code).toBe(0)
})
