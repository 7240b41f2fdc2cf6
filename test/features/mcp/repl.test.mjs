import {expect} from 'vitest'
import {converse, textsOf} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {startHttpBridge, startSocketEditor} from './support/editors.mjs'
import {configFlags, everything, scripted, toolNames} from './support/servers.mjs'

test('a silent server holds up neither /mcp nor a prompt, and a server prompt is completed', async ({world, model}) => {
  model.script({text: 'Sunny'})
  const terminal = await openRepl(world, configFlags({ev: await everything('stdio'), slow: scripted({silent: true})}))
  terminal.submit('/mcp connect ev')
  await terminal.waitFor('ev: connected')
  terminal.submit('/mcp')
  await terminal.waitFor(/slow +pending +stdio +it is still starting/)
  await terminal.idle()
  terminal.type('/mcp__ev__args')
  await terminal.waitFor(/^› \/mcp__ev__args-prompt/m)
  terminal.type(KEYS.tab)
  terminal.submit('Paris')
  await terminal.waitFor('Sunny')
  expect(model.textOf()).toContain('weather in Paris')
})

test('/mcp connects a registered server, and says why those of .mcp.json are off', async ({world, model}) => {
  world.write('.mcp.json', {mcpServers: {team: scripted()}})
  world.write('~/.cc/config.json', {mcpServers: {later: {...scripted(), autoConnect: false}}})
  world.write('~/.claude/settings.json', {permissions: {allow: ['mcp__later']}})
  model.otherwise = {text: 'done'}
  const results = textsOf(await converse(world, ['/mcp', '/mcp connect team', 'go', '/mcp connect later', 'go']))
  expect(results[0]).toMatch(/later +disabled.*Off, in \.mcp\.json: team.*--project-mcp/s)
  expect(results[1]).toContain('--project-mcp')
  expect([0, 1].map((index) => toolNames(model, index).includes('mcp__later__act'))).toEqual([false, true])
})

const saving = (world) =>
  startHttpBridge(world, 'ide', {
    openDiff({path, originalText, modifiedText}) {
      world.write(path, `${originalText}>${modifiedText}`)
      return [{outcome: 'accepted', finalText: world.read(path)}]
    },
  })
const answering = (answer) => (world) => startHttpBridge(world, 'ide', {openDiff: () => [answer]})
const socket = (reply) => (world) => startSocketEditor(world, {openDiff: ({new_file_contents: text}) => reply(text)})

test.for([
  ['an editor that saves', saving, 'old>new', /changes of their own/],
  ['an editor that leaves the saving to us', socket((text) => ['FILE_SAVED', text]), 'new', /a\.txt/],
  ['an amended change', socket((text) => ['FILE_SAVED', `${text}er`]), 'newer', /changes of their own/],
  ['a rejection', socket(() => ['DIFF_REJECTED']), 'old', /said no/],
  ['comments', answering({outcome: 'changes-requested', comments: ['use tabs']}), 'old', /They said: use tabs/],
  ['no answer, so that the terminal asks', answering(null), 'new', /a\.txt/, 'Yes, once'],
])("approval in the editor's diff: %s", async ([, start, content, told, choice], {world, model}) => {
  world.write('a.txt', 'old')
  world.initGit()
  model.script(call('write_file', {file_path: 'a.txt', content: 'new'}), {text: 'Finished'})
  const terminal = await openRepl(world)
  await start(world)
  terminal.submit('/ide connect')
  await terminal.waitFor('Approval in its diff: on')
  terminal.submit('go')
  if (choice) await terminal.choose(choice)
  await terminal.waitFor('Finished')
  expect([world.read('a.txt'), model.resultsOf()[0].text]).toEqual([content, expect.stringMatching(told)])
  terminal.submit('/undo')
  await terminal.waitFor(/Reverted|Nothing to undo/)
  expect(world.read('a.txt')).toBe('old')
})

test("Esc ends the wait for the editor, and closes the editor's tab", async ({world}) => {
  const closed = []
  await startSocketEditor(world, {openDiff: () => new Promise(() => {}), close_tab: (input) => [closed.push(input)]})
  const terminal = await openRepl(world, ['--ide', ...world.fake([call('write_file', {file_path: 'a', content: ''})])])
  terminal.submit('/ide connect')
  await terminal.waitFor('Approval in its diff: on')
  terminal.submit('go')
  await terminal.waitFor('in your editor')
  terminal.type(KEYS.escape)
  await terminal.waitFor('Interrupted')
  expect([closed, world.exists('a')]).toEqual([[{tab_name: 'cc: a'}], false])
})
