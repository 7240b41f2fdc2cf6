// The real Claude Agent SDK drives the built CLI. Only the model is scripted.
import {createRequire} from 'node:module'
import {afterAll, beforeAll, expect} from 'vitest'
import {call, test} from '../support/fixtures.mjs'
import {install, SDK} from '../support/npm.mjs'
import {BIN, createWorld, until} from '../support/world.mjs'

const DONE = {text: 'done'}
const write = (file_path) => call('write_file', {file_path, content: 'x'})
const allow = async (_, input) => ({behavior: 'allow', updatedInput: input})
const systemOf = (request) => JSON.stringify(request.system)
const consumer = createWorld()
let sdk
let z

beforeAll(async () => {
  install(consumer, [SDK, 'zod'])
  const require = createRequire(consumer.path('package.json'))
  sdk = await import(require.resolve('@anthropic-ai/claude-agent-sdk'))
  z = require('zod')
})
afterAll(() => consumer.remove())

const start = (world, prompt, options) =>
  sdk.query({prompt, options: {pathToClaudeCodeExecutable: BIN, cwd: world.dir, env: {...world.env}, ...options}})

async function messagesOf(world, options) {
  const messages = []
  for await (const message of start(world, 'go', options)) messages.push(message)
  return messages
}

/** A query that stays open. `say` gives a message's result. */
function converse(world, options) {
  const {readable, writable} = new TransformStream()
  const input = writable.getWriter()
  const query = start(world, readable, options)
  async function say(content) {
    void input.write({type: 'user', message: {role: 'user', content}, parent_tool_use_id: null})
    for (;;) {
      const {value} = await query.next()
      if (value.type === 'result') return value
    }
  }
  return {query, say}
}

test("messages are Claude Code's, with its names for tools", async ({world, model}) => {
  model.script(call('run_shell', {command: 'ls'}), DONE)
  const messages = await messagesOf(world)
  expect(messages.map(({type}) => type)).toEqual(['system', 'assistant', 'user', 'assistant', 'result'])
  expect(messages[0].tools).toContain('Bash')
  expect(messages[1].message.content[0].name).toBe('Bash')
})

test('a hook that denies everything keeps the file from being written', async ({world, model}) => {
  model.script(write('a.txt'), DONE)
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'Shut.',
  }
  const hooks = {PreToolUse: [{hooks: [async () => ({hookSpecificOutput})]}]}
  await messagesOf(world, {hooks, permissionMode: 'acceptEdits'})
  expect(world.exists('a.txt')).toBe(false)
  expect(model.resultsOf()[0].text).toContain('Shut.')
})

test('canUseTool denies, allows and rewrites', async ({world, model}) => {
  model.script(write('no'), write('yes'), write('from'), DONE)
  const canUseTool = async (name, input) => {
    if (name !== 'Write' || input.file_path.endsWith('/no')) return {behavior: 'deny', message: 'Not that one.'}
    return {behavior: 'allow', updatedInput: {...input, file_path: input.file_path.replace(/from$/, 'to')}}
  }
  await messagesOf(world, {canUseTool})
  expect(model.resultsOf()[0].text).toContain('Not that one.')
  expect(['no', 'yes', 'from', 'to'].filter(world.exists)).toEqual(['yes', 'to'])
})

test('suggestions that canUseTool hands back hold for the session', async ({world, model}) => {
  model.script(...Array(2).fill(call('run_shell', {command: 'node --eval 1'})), DONE)
  let asked = 0
  const canUseTool = async (_name, _input, {suggestions}) => {
    asked++
    return {behavior: 'allow', updatedPermissions: suggestions}
  }
  await messagesOf(world, {canUseTool})
  expect(asked).toBe(1)
})

test('allowedTools approves a tool, and hides no other', async ({world, model}) => {
  model.script(write('a.txt'), DONE)
  const [init] = await messagesOf(world, {allowedTools: ['Write']})
  expect(world.exists('a.txt')).toBe(true)
  expect(init.tools).toContain('Bash')
})

test('an edit that nothing approves is denied, even in a repository', async ({world, model}) => {
  world.initGit()
  model.script(write('a.txt'), DONE)
  expect((await messagesOf(world)).at(-1).permission_denials[0].tool_name).toBe('Write')
})

test('a tool of an in-process MCP server is called', async ({world, model}) => {
  model.script(call('mcp__sums__double', {n: 21}), DONE)
  const double = sdk.tool('double', 'Doubles', {n: z.number()}, async ({n}) => ({
    content: [{type: 'text', text: String(n * 2)}],
  }))
  const mcpServers = {sums: sdk.createSdkMcpServer({name: 'sums', tools: [double]})}
  await messagesOf(world, {mcpServers, allowedTools: ['mcp__sums__double']})
  expect(model.resultsOf()).toEqual([{text: '42', isError: false}])
})

test('systemPrompt and agents reach the model', async ({world, model}) => {
  model.script(call('spawn_sub_agent', {subagent_type: 'critic', prompt: 'look'}), DONE, DONE)
  const agents = {critic: {description: 'Finds fault', prompt: 'You find fault.'}}
  await messagesOf(world, {systemPrompt: 'Be a pirate.', agents})
  expect(systemOf(model.requests[0])).toContain('Be a pirate.')
  expect(systemOf(model.requests[1])).toContain('You find fault.')
})

test('outputFormat gives structured output', async ({world, model}) => {
  model.script({text: '{"count": 3}'})
  const outputFormat = {type: 'json_schema', schema: {type: 'object', required: ['count']}}
  expect((await messagesOf(world, {outputFormat})).at(-1).structured_output).toEqual({count: 3})
})

test.for([
  [[], false],
  [['project'], true],
])('settingSources %j decides whether CLAUDE.md is read', async ([settingSources, isRead], {world, model}) => {
  model.script(DONE)
  world.write('CLAUDE.md', 'Project words')
  await messagesOf(world, {settingSources})
  expect(systemOf(model.requests[0]).includes('Project words')).toBe(isRead)
})

test('resume goes on with a session', async ({world, model}) => {
  model.script({text: 'first answer'}, DONE)
  await messagesOf(world, {resume: (await messagesOf(world)).at(-1).session_id})
  expect(model.textOf()).toContain('first answer')
})

test('interrupt ends a turn, and setModel and setPermissionMode change the next', async ({world, model}) => {
  model.script({text: 'never ends', stallAt: 10}, write('a.txt'), DONE)
  const {query, say} = converse(world)
  const first = say('one')
  await until(() => model.requests.length === 1)
  await query.interrupt()
  expect((await first).subtype).toBe('error_during_execution')
  await query.setModel('claude-haiku-4-5')
  await query.setPermissionMode('acceptEdits')
  await say('two')
  query.close()
  expect(model.requests.at(-1).model).toBe('claude-haiku-4-5')
  expect(world.exists('a.txt')).toBe(true)
})

test('a request that cannot be honoured rejects, and the conversation goes on', async ({world, model}) => {
  model.script(DONE)
  const {query, say} = converse(world, {canUseTool: allow})
  await expect(query.rewindFiles('id')).rejects.toThrow('no control request')
  await expect(query.setPermissionMode('bypassPermissions')).rejects.toThrow('allowDangerouslySkipPermissions')
  expect((await say('go')).result).toBe('done')
  query.close()
})

test.for([
  [{hooks: {TeammateIdle: [{hooks: [async () => ({})]}]}}, 'TeammateIdle'],
  [{managedSettings: {permissions: {deny: ['Write']}}}, 'managed'],
])('a guard that cannot be honoured stops the run: %j', async ([options, name], {world, model}) => {
  await expect(messagesOf(world, options)).rejects.toThrow(name)
  expect(model.requests).toEqual([])
})

test('the model is told that approval cannot be given only without canUseTool', async ({world, model}) => {
  model.script(DONE, DONE)
  await messagesOf(world, {canUseTool: allow})
  await messagesOf(world)
  expect(model.requests.map((body) => JSON.stringify(body).includes('approval cannot be given'))).toEqual([false, true])
})

test("canUseTool answers the model's question", async ({world, model}) => {
  model.script(call('ask_user_question', {question: 'Tabs, or 2.5 spaces?', options: ['Tabs', 'Spaces']}), DONE)
  const canUseTool = async (_, {questions}) => ({
    behavior: 'allow',
    updatedInput: {questions, answers: {[questions[0].question]: questions[0].options[1].label}},
  })
  await messagesOf(world, {canUseTool})
  expect(model.resultsOf()[0].text).toContain('The user answered: Spaces')
})

test("canUseTool can tell a sub-agent's call by its agentID", async ({world, model}) => {
  model.script(call('spawn_sub_agent', {prompt: 'write'}), write('child'), DONE, write('parent'), DONE)
  const canUseTool = (name, input, {agentID}) => (agentID ? {behavior: 'deny', message: 'No.'} : allow(name, input))
  await messagesOf(world, {canUseTool})
  expect(['child', 'parent'].filter(world.exists)).toEqual(['parent'])
})

test("the first message has the fields that the SDK's typings add", async ({world, model}) => {
  model.script(DONE)
  expect((await messagesOf(world))[0]).toMatchObject({
    apiKeySource: 'ANTHROPIC_API_KEY',
    claude_code_version: expect.any(String),
    output_style: 'default',
    skills: expect.arrayContaining(['debugging']),
  })
})
