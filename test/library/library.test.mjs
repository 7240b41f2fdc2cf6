import {execFileSync} from 'node:child_process'
import {createRequire} from 'node:module'
import {expect} from 'vitest'
import {call, test} from '../support/fixtures.mjs'
import {ROOT, until} from '../support/world.mjs'

const {run, openConversation} = createRequire(`${ROOT}/package.json`)('cc-agent')
const within = (world, options) => ({cwd: world.dir, env: world.env, ...options})
const playing = (world, replies, options) => within(world, {prompt: 'go', fake: world.fake(replies)[1], ...options})
const write = (file_path) => call('write_file', {file_path, content: 'x'})
const DONE = {text: 'done'}
const ticket = (more) => ({
  name: 'ticket',
  description: 'Show a ticket',
  schema: {type: 'object', properties: {id: {type: 'integer'}}, required: ['id']},
  run: ({id}) => ({title: `Ticket ${id}`}),
  ...more,
})

test('run gives the fields that the command line gives', async ({world}) => {
  const result = await run(playing(world, [DONE]))
  const {uuid: _, ...printed} = (await world.agent('go', world.fake([DONE]))).json
  expect(result.result).toBe('done')
  expect(Object.keys(JSON.parse(JSON.stringify(result)))).toEqual(Object.keys(printed))
})

test('a failed run resolves with its result', async ({world}) => {
  const result = await run(playing(world, [DONE], {verify: 'false', verifyAttempts: 1}))
  expect(result.subtype).toBe('error_verification')
})

test.for([
  [{permisionMode: 'plan'}, 'Did you mean permissionMode?'],
  [{maxTurns: 'many'}, 'Expected an integer'],
  [{trust: 'no'}, 'true or false'],
  [{prompt: ' '}, 'no prompt'],
  [{hooks: {PreToolUs: () => {}}}, 'is not supported'],
  [{hooks: {PreToolUse: [{matcher: 'Bash(rm *)', hooks: [() => {}]}]}}, 'permission rule'],
  [{tools: [ticket({name: 'Bash'})]}, 'name of another tool'],
])('wrong usage rejects: %j', async ([options, message], {world}) => {
  await expect(run(playing(world, [DONE], options))).rejects.toThrow(message)
})

test("paths in options start at cwd, not at the process's directory", async ({world}) => {
  world.write('schema.json', {type: 'object'})
  expect((await run(playing(world, [{text: '{"a":1}'}], {jsonSchema: 'schema.json'}))).structured_output).toEqual({
    a: 1,
  })
})

test("a program's tool runs with no allow rule, even beside allowedTools", async ({world, model}) => {
  model.script(call('ticket', {id: 7}), DONE)
  await run(within(world, {prompt: 'go', tools: [ticket()], allowedTools: ['Read']}))
  expect(model.resultsOf()).toEqual([{text: '{"title":"Ticket 7"}', isError: false}])
})

test("a deny rule holds for a program's tool", async ({world}) => {
  const options = {tools: [ticket()], settings: {permissions: {deny: ['ticket']}}}
  const result = await run(playing(world, [call('ticket', {id: 7}), DONE], options))
  expect(result.permission_denials[0].tool_name).toBe('ticket')
})

test.for([
  ['says no', () => ({decision: 'block'})],
  ['throws', () => Promise.reject(new Error('broken'))],
  ['hangs', () => new Promise(() => {})],
  ['answers false', () => false],
])('a guard that %s blocks the call', async ([, guard], {world}) => {
  const hooks = {PreToolUse: [{matcher: 'Write', hooks: [guard], timeout: 0.05}]}
  await run(playing(world, [write('a.txt'), DONE], {hooks, permissionMode: 'acceptEdits'}))
  expect(world.exists('a.txt')).toBe(false)
})

test.for([
  [true, true],
  [false, false],
  ['no', false],
])('an approver that answers %j decides the edit', async ([answer, written], {world}) => {
  await run(playing(world, [write('a.txt'), DONE], {approve: () => answer}))
  expect(world.exists('a.txt')).toBe(written)
})

test('input that the approver changes is judged afresh', async ({world}) => {
  const approve = ({input}) => ({allow: true, input: {...input, file_path: `${input.file_path}.moved`}})
  await run(playing(world, [write('a'), write('b'), DONE], {approve, disallowedTools: 'Edit(b.moved)'}))
  expect(world.exists('a.moved')).toBe(true)
  expect(world.exists('a')).toBe(false)
  expect(world.exists('b.moved')).toBe(false)
})

test('an abort ends a run whose tool never returns', async ({world}) => {
  const controller = new AbortController()
  const tools = [ticket({run: () => new Promise(() => controller.abort())})]
  const result = await run(playing(world, [call('ticket', {id: 1}), DONE], {tools, signal: controller.signal}))
  expect(result.subtype).toBe('error_during_execution')
})

test('a listener that throws fails the run', async ({world}) => {
  const onEvent = () => Promise.reject(new Error('full'))
  expect((await run(playing(world, [write('a'), DONE], {onEvent}))).result).toBe('onEvent failed: full')
})

test('a conversation streams events, and remembers earlier messages', async ({world, model}) => {
  model.script({text: 'first answer'}, DONE)
  const conversation = await openConversation(within(world))
  let streamed = ''
  for await (const event of conversation.send('one')) if (event.type === 'text') streamed += event.text
  await conversation.send('two')
  await conversation.close()
  expect(streamed).toBe('first answer')
  expect(model.textOf()).toContain('first answer')
  await expect(conversation.send('three')).rejects.toThrow('closed')
})

test('a conversation goes on after an interrupt', async ({world, model}) => {
  model.script({text: 'never ends', stallAt: 10}, DONE)
  const conversation = await openConversation(within(world))
  const [first, second] = [conversation.send('one'), conversation.send('two')]
  await until(() => model.requests.length === 1)
  conversation.interrupt()
  expect((await first).is_error).toBe(true)
  expect((await second).result).toBe('done')
  await conversation.close()
})

test('a steering message reaches the running turn', async ({world, model}) => {
  model.script(call('ticket', {id: 1}), DONE)
  let steered
  const steer = () => {
    steered = conversation.steer('Use tabs.')
  }
  const conversation = await openConversation(within(world, {tools: [ticket({run: steer})]}))
  await conversation.send('go')
  await conversation.close()
  expect(await steered).toBe(true)
  expect(model.textOf()).toContain('Use tabs.')
})

test('runs side by side keep to their own folder and environment, and leave the process alone', ({world}) => {
  world.initGit()
  const [, fake] = world.fake([call('run_shell', {command: 'echo $WHO $LEAK > who.txt'}), DONE])
  for (const name of ['a', 'b']) world.write(`${name}/keep`, '')
  const program = `
    import {run} from 'cc-agent'
    const state = () => JSON.stringify([process.env, process.cwd(), process.eventNames()])
    const env = {...process.env}
    process.env.LEAK = 'leaked'
    process.chdir = () => process.abort()
    const before = state()
    const options = {prompt: 'go', fake: ${JSON.stringify(fake)}, permissionMode: 'bypassPermissions'}
    const dir = ${JSON.stringify(world.dir)}
    await Promise.all(['a', 'b'].map((WHO) => run({...options, cwd: dir + '/' + WHO, env: {...env, WHO}})))
    const diff = await run({...options, prompt: '/diff', cwd: dir, env})
    console.log(JSON.stringify({same: before === state(), diff: diff.result}))`
  const options = {cwd: ROOT, env: world.env, encoding: 'utf8', timeout: 60_000}
  const printed = JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', program], options))
  expect(printed.same).toBe(true)
  expect(printed.diff).toContain('who.txt')
  expect(world.read('a/who.txt')).toBe('a\n')
  expect(world.read('b/who.txt')).toBe('b\n')
})

test.for([
  ['nobody', {}, false],
  ['an approver', {approve: () => true}, true],
  ['a hook', {hooks: {PermissionRequest: () => ({})}}, true],
])('tools that need approval are offered only if someone can give it: %s', async ([, options, can], {world, model}) => {
  model.script(DONE)
  await run(within(world, {prompt: 'go', ...options}))
  expect(model.requests[0].tools.some(({name}) => name === 'web_fetch')).toBe(can)
})

test('a model whose program approves is not told that approval cannot be given', async ({world, model}) => {
  model.script(DONE)
  await run(within(world, {prompt: 'go', approve: () => true}))
  expect(model.textOf()).toContain('A call that needs approval is put to the user')
  expect(model.textOf()).not.toContain('approval cannot be given')
})
