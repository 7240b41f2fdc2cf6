import http from 'node:http'
import {expect, onTestFinished} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl, startTerminal} from '../../support/terminal.mjs'
import {until} from '../../support/world.mjs'

const shell = (command) => call('run_shell', {command})

test('an approval shows the diff or command, and takes once, no with a reason, always and Esc', async ({
  world,
  model,
}) => {
  model.script(
    call('write_file', {file_path: 'new.txt', content: 'fresh line\n'}),
    shell('mkdir refused'),
    shell('touch kept'),
    shell('touch kept'),
    shell('mkdir dismissed'),
  )
  const terminal = await openRepl(world, [], {columns: 40})
  terminal.submit('go')
  await terminal.waitFor(/\? write_file new.txt {2}\+1\n {2}1 \+ fresh line[\s\S]*Allow this/)
  expect(world.exists('new.txt')).toBe(false)
  await terminal.choose('Yes, once')
  await terminal.waitFor('$ mkdir refused')
  await terminal.choose('No, and say why')
  await terminal.waitFor('instead?')
  terminal.submit('别建目录, use touch')
  await terminal.waitFor('$ touch kept')
  await terminal.choose('always: Bash(touch kept)')
  await terminal.waitFor(/\$ mkdir dismissed[\s\S]*Allow this/)
  terminal.type(KEYS.escape)
  await terminal.waitFor('Interrupted.')
  expect(model.resultsOf()[1].text).toContain('They said: 别建目录, use touch')
  expect(['new.txt', 'refused', 'kept', 'dismissed'].map(world.exists)).toEqual([true, false, true, false])
  expect(JSON.parse(world.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(touch kept)'])
  expect(terminal.text().match(/fresh line|Allow this/g)).toEqual(['fresh line'])
  expect(model.requests).toHaveLength(5)
})

test('ask_user_question takes several choices, typed text, or no answer', async ({world, model}) => {
  const ask = (input) => ({name: 'ask_user_question', input})
  const tools = [
    ask({question: 'Which ones?', options: ['red', 'green', 'blue'], multiple: true}),
    ask({question: 'Which name?', options: ['main']}),
    ask({question: 'Anything else?'}),
  ]
  model.script({tools}, {text: 'Thanks.'})
  const terminal = await openRepl(world)
  terminal.submit('go')
  await terminal.waitFor('○ blue')
  terminal.type(' ', KEYS.down, KEYS.down, ' ', KEYS.enter)
  await terminal.waitFor('› 1. main')
  await terminal.choose('Something else')
  await terminal.waitFor(() => terminal.cursor().line === '? Which name?')
  terminal.submit('trunk')
  await terminal.waitFor('? Anything else?')
  terminal.type(KEYS.escape)
  await terminal.waitFor('Thanks.')
  expect(model.resultsOf().map(({text}) => text)).toEqual([
    'The user answered: red; blue',
    'The user answered: trunk',
    'The user declined to answer.',
  ])
})

test("asks for trust before any of the project's commands runs, and remembers only a yes", async ({world}) => {
  world.write('.claude/settings.json', {
    hooks: {SessionStart: [{hooks: [{type: 'command', command: 'touch hooked'}]}]},
    statusLine: {type: 'command', command: 'touch lined; echo mine'},
    permissions: {defaultMode: 'acceptEdits'},
  })
  const declined = startTerminal(world, ['agent', ...world.fake([])])
  await declined.waitFor(/is not trusted yet[\s\S]*touch[\s\S]*› 1\. No/)
  declined.type(KEYS.enter)
  await declined.waitFor('default ·')
  declined.submit('/exit')
  await declined.ended()
  expect(['hooked', 'lined'].map(world.exists)).toEqual([false, false])

  const trusted = startTerminal(world, ['agent', ...world.fake([])])
  await trusted.choose('Yes, trust it')
  await trusted.waitFor(/acceptEdits ·.*\n {2}mine/)
  await until(() => world.exists('hooked'))
  expect((await openRepl(world, world.fake([]))).text()).not.toContain('trust')
})

test('the first run tries a key, and stores the provider without showing the key', async ({world}) => {
  const server = http.createServer((request, response) => {
    const isRight = request.headers.authorization === 'Bearer right-key-123'
    response.writeHead(isRight ? 200 : 401, {'content-type': 'application/json'})
    response.end(JSON.stringify(isRight ? {data: [{id: 'small'}, {id: 'large'}]} : {error: {message: 'Bad key'}}))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close())
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`
  const terminal = startTerminal(world, ['agent'])
  const giveKey = async (key) => {
    await terminal.choose('Another server')
    await terminal.waitFor('base URL')
    terminal.submit(baseUrl)
    await terminal.waitFor('API key, if any')
    terminal.paste(`${key}\n`)
    terminal.type(KEYS.enter)
  }
  await giveKey('wrong-key-123')
  await terminal.choose('Choose again')
  await giveKey('right-key-123')
  await terminal.choose('large')
  await terminal.waitFor('default · large')
  const {llm} = JSON.parse(world.read('~/.cc/config.json'))
  expect(llm).toEqual({provider: 'openai', baseUrl, apiKey: 'right-key-123', model: 'large'})
  expect(terminal.raw).not.toContain('key-123')
})
