import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines, until} from '../../support/world.mjs'

const ID = '5e2b0c1a-1111-4222-8333-444455556666'
const DONE = {text: 'done'}
const systemOf = (model) => JSON.stringify(model.requests.at(-1).system)
const STREAMS = ['--input-format', 'stream-json', '--output-format', 'stream-json']

test('--session-id names the session, once', async ({world}) => {
  const flags = ['--session-id', ID, ...world.fake([DONE])]
  expect((await world.agent('go', flags)).json.session_id).toBe(ID)
  expect((await world.agent('go', flags)).json.result).toContain('exists already')
})

test("--no-session-persistence stores no session, nor a sub-agent's", async ({world, model}) => {
  model.script(call('spawn_sub_agent', {prompt: 'look'}), DONE, DONE)
  const run = await world.agent('go', ['--no-session-persistence'])
  expect(run.json.num_turns).toBe(3)
  expect(world.exists('~/.cc/sessions')).toBe(false)
})

test('the system prompt comes from files', async ({world, model}) => {
  model.script(DONE)
  world.write('main.md', '\ufeffBe a pirate.\r\n')
  world.write('more.md', 'And brief.')
  await world.agent('go', ['--system-prompt-file', 'main.md', '--append-system-prompt-file', 'more.md'])
  expect(systemOf(model)).toMatch(/"Be a pirate\..*And brief\./)
})

test.for([
  [['--setting-sources', 'user'], true],
  [['--bare'], false],
])("%j leaves out the project's hooks and memory", async ([flags, readsUser], {world, model}) => {
  model.script(DONE)
  world.write('CLAUDE.md', 'Project words')
  world.write('~/.claude/CLAUDE.md', 'User words')
  world.write('.claude/settings.json', {hooks: {UserPromptSubmit: [{hooks: [{type: 'command', command: 'exit 2'}]}]}})
  expect((await world.agent('go', flags)).code).toBe(0)
  expect(systemOf(model)).not.toContain('Project words')
  expect(systemOf(model).includes('User words')).toBe(readsUser)
})

test.for([
  [['--setting-sources', 'user'], false],
  [['--bare'], true],
])("%j decides whether the project's macros are found", async ([flags, isFound], {world}) => {
  world.write('.claude/commands/greet.md', 'Say hi.')
  const run = await world.agent('/greet', [...flags, ...world.fake([DONE])])
  expect(run.json.result === 'done').toBe(isFound)
})

test('--tools offers only the built-in tools that it names', async ({world, model}) => {
  model.script(DONE)
  await world.agent('go', ['--tools', 'read_file,Write'])
  expect(model.requests[0].tools.map(({name}) => name)).toEqual(['read_file', 'write_file'])
})

test('--agents defines a sub-agent, with its prompt and tools', async ({world, model}) => {
  model.script(DONE)
  const agents = {critic: {description: 'Finds fault', prompt: 'You find fault.', tools: ['read_file']}}
  await world.agent('go', ['--agents', JSON.stringify(agents), '--agent', 'critic'])
  expect(systemOf(model)).toContain('You find fault.')
  expect(model.requests[0].tools.map(({name}) => name)).toEqual(['read_file'])
})

test('--strict-mcp-config starts no registered server', async ({world}) => {
  world.write('~/.claude.json', {mcpServers: {other: {command: 'false'}}})
  const flags = ['--strict-mcp-config', '--output-format', 'stream-json', ...world.fake([DONE])]
  expect(jsonLines((await world.cc(['agent', '-p', 'go', ...flags])).stdout)[0].mcp_servers).toEqual([])
})

test('--dangerously-skip-permissions runs what would ask', async ({world}) => {
  const script = world.fake([call('run_shell', {command: 'touch made'}), DONE])
  await world.agent('go', ['--dangerously-skip-permissions', ...script])
  expect(world.exists('made')).toBe(true)
})

test("a flag of Claude Code's that we lack says what to use instead", async ({world}) => {
  const run = await world.cc(['agent', '-p', 'go', '--debug-file=log'])
  expect(run.code).toBe(2)
  expect(run.stderr).toContain('Use --verbose')
})

test('the result says why the model stopped, and what each model used', async ({world, model}) => {
  model.script(DONE)
  const {json} = await world.agent('go')
  expect(json.stop_reason).toBe('end_turn')
  expect(json.duration_api_ms).toBeGreaterThan(0)
  expect(json.modelUsage[model.requests[0].model].costUSD).toBe(json.total_cost_usd)
})

function sending(request) {
  const lines = [
    {type: 'control_request', request_id: '1', request: {subtype: 'initialize', ...request}},
    {type: 'user', message: {role: 'user', content: 'go'}},
  ]
  return {input: lines.map((line) => `${JSON.stringify(line)}\n`).join('')}
}
const writing = (world) => [
  ...STREAMS,
  '--permission-mode=acceptEdits',
  ...world.fake([call('write_file', {file_path: 'a.txt', content: 'x'}), DONE]),
]

test.for([[[]], [['agent', '-p']]])(
  'a guard that the program never answers blocks: cc %j',
  async ([words], {world}) => {
    const hooks = {PreToolUse: [{hookCallbackIds: ['guard']}]}
    const run = await world.cc([...words, ...writing(world)], sending({hooks}))
    expect(run.stderr).toContain('cannot answer')
    expect(world.exists('a.txt')).toBe(false)
  },
)

test.for([{hooks: {TeammateIdle: [{hookCallbackIds: ['guard']}]}}, {managedSettings: {}}])(
  'an option that cannot be honoured stops the run: %j',
  async (request, {world}) => {
    const run = await world.cc(writing(world), sending(request))
    expect(run.code).toBe(2)
    expect(jsonLines(run.stdout).at(-1).result).toContain('nothing was run')
    expect(world.exists('a.txt')).toBe(false)
  },
)

test('a message with the priority "now" steers the running turn, and gets no result of its own', async ({
  world,
  model,
}) => {
  const line = (content, more) => `${JSON.stringify({type: 'user', message: {role: 'user', content}, ...more})}\n`
  const {child, output, done} = world.start(['agent', '-p', ...STREAMS], {input: null})
  model.script(async () => {
    // The answer to the request shows that the line before it has been read.
    const request = JSON.stringify({type: 'control_request', request_id: 'read', request: {subtype: 'mcp_status'}})
    child.stdin.end(`${line('Use tabs.', {priority: 'now'})}${request}\n`)
    await until(() => output.stdout.includes('control_response'))
    return call('list_dir')
  }, DONE)
  child.stdin.write(line('go'))
  expect(jsonLines((await done).stdout).filter(({type}) => type === 'result')).toHaveLength(1)
  expect(model.textOf()).toContain('Use tabs.')
})

test.for([
  [['go', '--disallowedTools', 'Bash(git push *)', 'Write', 'WebFetch'], ''],
  [['--disallowedTools', 'Bash(git push *)', 'Write', 'go'], ''],
  [['--disallowedTools', 'Bash', 'Write'], 'go'],
  [['go', '--tools', 'Bash', 'Read'], ''],
])('a list of tools may be several words: %j', async ([words, input], {world, model}) => {
  model.script(DONE)
  await world.cc(['agent', '-p', ...words], {input})
  const offered = model.requests[0].tools.map(({name}) => name)
  expect(offered).toContain('read_file')
  expect(offered).not.toContain('write_file')
})

test.for(['Hello', 'Read the notes', 'Bash(x) is a rule (I think)'])(
  'a prompt after a list of tools stays the prompt: %s',
  async (prompt, {world, model}) => {
    model.script(DONE)
    await world.cc(['agent', '-p', '--allowedTools', 'Read', prompt])
    expect(model.requests[0].messages[0].content.at(-1).text).toBe(prompt)
  },
)

test('--add-dir takes several folders as several words', async ({world, model}) => {
  model.script(DONE)
  for (const name of ['apps', 'lib']) world.write(`../${name}/x`, '')
  await world.cc(['agent', '-p', '--add-dir', '../apps', '../lib', 'go'])
  expect(model.textOf()).toContain(world.path('../lib'))
})

test("an agent's fields that have no effect are named", async ({world}) => {
  const agents = JSON.stringify({critic: {description: 'Finds fault', prompt: 'Find fault.', memory: 'user'}})
  const {stderr} = await world.agent('go', ['--agents', agents, '--agent', 'critic', ...world.fake([DONE])])
  expect(stderr).toContain('no effect: memory')
})
