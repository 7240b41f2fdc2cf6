import fs from 'node:fs'
import path from 'node:path'
import {Readable, Writable} from 'node:stream'
import {pathToFileURL} from 'node:url'
import * as acp from '@agentclientprotocol/sdk'
import {expect} from 'vitest'
import {everything, scripted} from '../../features/mcp/support/servers.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {failed, ok, shell} from '../../support/play.mjs'
import {isRunning, ROOT, until} from '../../support/world.mjs'

/** `cc acp`, started outside the project and driven by the SDK's client. `answers` are option kinds, in turn. */
async function openEditor(world, flags = []) {
  const {child, done} = world.start(['acp', ...flags], {input: null, cwd: world.home})
  const [updates, questions, answers] = [[], [], []]
  const bytes = Readable.toWeb(child.stdout).pipeThrough(new TextEncoderStream())
  const {agent} = acp
    .client({name: 'test'})
    .onNotification('session/update', ({params}) => void updates.push(params.update))
    .onRequest('session/request_permission', async ({params}) => {
      questions.push(params)
      const kind = answers.shift() ?? (await new Promise(() => {}))
      return {outcome: {outcome: 'selected', optionId: params.options.find((option) => option.kind === kind).optionId}}
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), bytes))
  const hello = await agent.request('initialize', {protocolVersion: 1, clientCapabilities: {}})
  expect(hello).toMatchObject({protocolVersion: 1, agentCapabilities: {loadSession: true}})
  const editor = {child, done, agent, updates, questions, answers}
  return Object.assign(editor, {
    async start(mcpServers = []) {
      editor.sessionId = (await agent.request('session/new', {cwd: world.dir, mcpServers})).sessionId
    },
    async prompt(...blocks) {
      const prompt = blocks.map((text) => (typeof text === 'string' ? {type: 'text', text} : text))
      return (await agent.request('session/prompt', {sessionId: editor.sessionId, prompt})).stopReason
    },
    of: (kind) => updates.filter(({sessionUpdate}) => sessionUpdate === kind),
    text: (kind = 'agent_message_chunk') =>
      editor
        .of(kind)
        .map(({content}) => content.text)
        .join(''),
  })
}

test('an editor sees the work, answers approvals, and loads the session again', async ({world, model}) => {
  const editor = await openEditor(world)
  await editor.start()
  await editor.agent.request('session/load', {sessionId: editor.sessionId, cwd: world.dir, mcpServers: []})
  model.script(
    call('todo_write', {todos: [{content: 'Write', status: 'in_progress'}]}),
    call('write_file', {file_path: 'a.txt', content: 'hi\n'}),
    ...['touch b', 'touch b', 'rm a.txt'].map((command) => shell(command)),
    call('ask_user_question', {question: 'Which?', options: ['Red', 'Blue']}),
    {text: 'Done.'},
  )
  editor.answers.push('allow_once', 'allow_always', 'reject_once', 'allow_once')
  expect(await editor.prompt('Go.')).toBe('end_turn')

  const diff = {type: 'diff', path: world.path('a.txt'), oldText: null, newText: 'hi\n'}
  expect(editor.questions[0].toolCall).toMatchObject({kind: 'edit', content: expect.arrayContaining([diff])})
  expect(editor.questions.slice(1).map(({options}) => options.map(({name}) => name))).toEqual([
    ['Allow', 'Always allow Bash(touch b)', 'Reject'],
    ['Allow', 'Reject'],
    ['Red', 'Blue', 'Skip'],
  ])
  expect(model.resultsOf().slice(-2)).toEqual([failed(/the user said no/), ok(/answered: Red/)])
  expect([world.read('a.txt'), world.exists('b'), editor.text()]).toEqual(['hi\n', true, 'Done.'])
  expect(JSON.parse(world.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(touch b)'])
  expect(editor.of('plan')).toMatchObject([{entries: [{content: 'Write', status: 'in_progress'}]}])
  editor.child.stdin.end()
  expect(await editor.done).toMatchObject({code: 0, stderr: ''})

  const next = Object.assign(await openEditor(world), {sessionId: editor.sessionId})
  await next.agent.request('session/load', {sessionId: editor.sessionId, cwd: world.dir, mcpServers: []})
  expect([next.text('user_message_chunk'), next.text()]).toEqual(['Go.', 'Done.'])
  expect(
    next
      .of('tool_call_update')
      .map(({status}) => status[0])
      .join(''),
  ).toBe('ccccfc')
  model.script({text: 'Again.'})
  expect(await next.prompt('More.')).toBe('end_turn')
  expect(model.textOf()).toContain('Go.')
})

test('slash commands, modes, attachments and MCP servers work from the editor', async ({world, model}) => {
  const [linked, secret] = ['a b.txt', '.env'].map(
    (name) => pathToFileURL(world.write(name, `on disk in ${name}`)).href,
  )
  const server = path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js')
  const editor = await openEditor(world)
  await editor.start([{name: 'all', command: process.execPath, args: [server], env: []}])
  const [{availableCommands}] = await until(() => editor.updates.length > 0 && editor.of('available_commands_update'))
  expect(availableCommands.map(({name}) => name)).toContain('permissions')
  await editor.prompt('/permissions mode plan')
  expect([editor.text(), editor.of('current_mode_update')[0].currentModeId]).toEqual([
    '```\nMode: plan.\n```\n',
    'plan',
  ])
  await editor.agent.request('session/set_mode', {sessionId: editor.sessionId, modeId: 'bypassPermissions'})

  await until(async () => (await editor.prompt('/mcp')) && /\bconnected/.test(editor.text()))
  model.script(call('mcp__all__echo', {message: 'ping'}), {text: 'Seen.'})
  editor.answers.push('reject_once')
  const embedded = (uri, text) => ({type: 'resource', resource: {uri, text}})
  const attached = [embedded(`${linked}.new#L1`, 'unsaved words'), embedded(secret, 'KEY=1')]
  await editor.prompt('Look at', {type: 'resource_link', uri: linked, name: 'a b.txt'}, ...attached)
  expect(model.textOf().match(/on disk in [\w. ]+|unsaved words|KEY=1/g)).toEqual([
    'on disk in a b.txt',
    'unsaved words',
  ])
  expect(model.resultsOf()).toEqual([ok(/Echo: ping/)])
})

test('a cancelled prompt, and an editor that leaves, end the work', async ({world, model}) => {
  const editor = await openEditor(world)
  await editor.start()
  model.script(shell('touch never'))
  const unanswered = editor.prompt('Go.')
  await until(() => editor.questions.length > 0)
  await expect(editor.prompt('Also.')).rejects.toThrow(/still working/)
  await editor.agent.notify('session/cancel', {sessionId: editor.sessionId})
  expect([await unanswered, world.exists('never')]).toEqual(['cancelled', false])

  model.script(shell('echo $$ > pid; sleep 600'))
  editor.answers.push('allow_once', 'allow_once')
  editor.prompt('Go on.').catch(() => {})
  const pid = await until(() => world.exists('pid') && Number(world.read('pid')))
  editor.child.stdin.end()
  expect([(await editor.done).code, isRunning(pid)]).toEqual([0, false])
})

test('failures reach the editor in words, and the session goes on', async ({world, model}) => {
  const editor = await openEditor(world, ['--max-turns', '1'])
  world.write('.claude/settings.json', {permissions: {deny: ['Bash(']}})
  await expect(editor.start()).rejects.toThrow(/settings\.json:4/)
  world.write('.claude/settings.json', {permissions: {allow: ['Bash']}})
  await editor.start()
  await expect(editor.prompt('/nonsense')).rejects.toThrow(/Unknown command/)
  expect(editor.text()).toContain('This project is not trusted')
  await expect(editor.prompt('Go.')).rejects.toThrow(/Script ended/)
  model.script(shell('ls'), {text: 'Cut', stop: 'max_tokens'}, {text: 'No.', stop: 'refusal'})
  for (const reason of ['max_turn_requests', 'max_tokens', 'refusal']) expect(await editor.prompt('Go.')).toBe(reason)
  editor.child.kill('SIGTERM')
  expect((await editor.done).code).toBe(143)
})

test('sessions are listed newest first, by folder and in pages', async ({world}) => {
  const start = async (prompt, cwd) => (await world.agent(prompt, world.fake([{text: 'Done.'}]), {cwd})).json.session_id
  await start('Elsewhere', world.home)
  const sessionId = await start('Fix the\nlogin', world.dir)
  const {file} = (await world.cc(['session', 'list', '--json'])).json[0]
  for (let n = 0; n < 60; n++) fs.utimesSync(world.write(path.join(file, `../old-${n}.jsonl`), world.read(file)), 1, 1)
  world.write(path.join(file, '../damaged.jsonl'), 'not a log')
  const {agent} = await openEditor(world)

  const first = await agent.request('session/list', {cwd: world.dir})
  expect(first.sessions[0]).toEqual({sessionId, cwd: world.dir, title: 'Fix the login', updatedAt: expect.any(String)})
  const second = await agent.request('session/list', {cwd: world.dir, cursor: first.nextCursor})
  expect(second.nextCursor).toBeUndefined()
  expect(new Set([...first.sessions, ...second.sessions].map((each) => each.sessionId)).size).toBe(61)
  expect(second.sessions).toHaveLength(11)
  expect((await agent.request('session/list', {})).sessions[1]).toMatchObject({title: 'Elsewhere', cwd: world.home})
  await expect(agent.request('session/list', {cursor: 'x'})).rejects.toThrow('not from this list')
})

test("a worktree's session is listed under its repository, and goes on in the worktree", async ({world, model}) => {
  world.initGit()
  const write = (name) => call('write_file', {file_path: name, content: 'x'})
  model.script(write('first.txt'), {text: 'One.'}, write('second.txt'), {text: 'Two.'})
  const accepting = ['--permission-mode', 'acceptEdits']
  const {session_id: sessionId, worktree} = (await world.agent('Go.', ['--worktree', ...accepting])).json
  const editor = Object.assign(await openEditor(world, accepting), {sessionId})
  expect((await editor.agent.request('session/list', {cwd: world.dir})).sessions).toMatchObject([{sessionId}])

  await editor.agent.request('session/load', {sessionId, cwd: world.dir, mcpServers: []})
  await editor.prompt('More.')
  expect(editor.text()).toContain(`The session goes on in its worktree: ${worktree.path}`)
  expect(world.exists(path.join(worktree.path, 'second.txt'))).toBe(true)
  expect(world.exists('second.txt')).toBe(false)
})

test("an MCP call's progress updates it in the editor", async ({world, model}) => {
  const editor = await openEditor(world, ['--permission-mode', 'bypassPermissions'])
  await editor.start([{name: 'all', ...(await everything('stdio')), env: []}])
  await editor.prompt('/mcp connect all')
  model.script(call('mcp__all__trigger-long-running-operation', {duration: 1, steps: 4}), {text: 'Done.'})
  await editor.prompt('Go.')
  expect(editor.of('tool_call_update')[0].content[0].content.text).toContain('all: 25%')
})

test("an MCP server's question is put to the person in the editor", async ({world, model}) => {
  const editor = await openEditor(world, ['--permission-mode', 'bypassPermissions'])
  await editor.start([{name: 's', ...scripted(), env: []}])
  await editor.prompt('/mcp connect s')
  const requestedSchema = {type: 'object', properties: {sure: {type: 'boolean', default: true}}}
  model.script(call('mcp__s__act', {ask: {message: 'Book it?', requestedSchema}}), {text: 'Done.'})
  editor.answers.push('allow_once', 'allow_once', 'allow_once')
  await editor.prompt('Go.')
  expect(editor.questions[0].toolCall.title).toBe('The MCP server "s" asks: Book it?')
  expect(model.resultsOf()[0].text).toBe('{"action":"accept","content":{"sure":true}}')
})
