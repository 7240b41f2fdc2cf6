import {spawnSync} from 'node:child_process'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {startHttpBridge, startSocketEditor, TOKEN} from './support/editors.mjs'
import {BYPASS, toolNames} from './support/servers.mjs'

const range = {start: {line: 2, character: 0}, end: {line: 4, character: 1}}
const problems = [['Hint', 'style'], ...Array(11).fill(['Error', 'x is not defined'])]

const EDITORS = {
  async chainlesschain(world, file, text) {
    const diagnostics = ({path}) => problems.map(([severity, message]) => ({file: path, severity, message, line: 6}))
    await startHttpBridge(world, 'ide', {
      getSelection: () => [{file, text, selection: range}],
      getDiagnostics: (input) => [{diagnostics: diagnostics(input)}],
      openDiff: () => [{outcome: 'accepted'}],
    })
    return {TERM_PROGRAM: 'vscode'}
  },
  async claude(world, filePath, text) {
    const diagnostics = problems.map(([severity, message]) => ({severity, message, range: {start: {line: 6}}}))
    const tools = {getDiagnostics: ({uri}) => [[{uri, diagnostics}]], openDiff: () => ['FILE_SAVED']}
    return {CLAUDE_CODE_SSE_PORT: String(await startSocketEditor(world, tools, {filePath, text, selection: range}))}
  },
}

test.for(Object.keys(EDITORS))('selection and diagnostics from a %s editor', async (family, {world, model}) => {
  const env = await EDITORS[family](world, world.path('a.js'), `picked ${'.'.repeat(9000)} tail`)
  model.script(call('write_file', {file_path: 'a.js', content: 'x'}), {text: 'done'})
  world.write('~/.claude/settings.json', {permissions: {allow: ['mcp__ide']}})
  expect((await world.agent('fix it', [], {env})).stderr).toBe('')
  expect(model.textOf(0)).toMatch(/lines 3-5 of a\.js.*picked \.+…\n/s)
  expect(model.resultsOf()[0].text).toMatch(/reports:\n(a\.js:7: error: x is not defined\n){10}… and 1 more$/)
  expect(toolNames(model)).toContain('mcp__ide__getDiagnostics')
  expect(toolNames(model)).not.toContain('mcp__ide__openDiff')
})

test('what keeps the selection out of the prompt', async ({world, model}) => {
  const env = await EDITORS.chainlesschain(world, world.path('a.js'), 'picked')
  model.otherwise = (body) => ({text: String(JSON.stringify(body.messages).includes('picked'))})
  const cases = [
    ['true', ['--ide'], {}],
    ['false', [], {}],
    ['false', ['--no-ide'], env],
    ['false', ['--safe-mode'], env],
    ['false', [], {...env, CC_IDE_CONTEXT: '0'}],
    ['false', ['--settings', '{"permissions": {"deny": ["Read(a.js)"]}}'], env],
  ]
  const runs = await Promise.all(cases.map(([, flags, env]) => world.agent('go', flags, {env})))
  expect(runs.map(({json}) => json.result)).toEqual(cases.map(([shared]) => shared))
})

test('discovery skips bad locks, prefers the nearest folder, and shows no token', async ({world}) => {
  const lock = (name, fields) => world.write(`~/.chainlesschain/ide/${name}.json`, fields)
  lock('stale', {port: 1, pid: spawnSync('true').pid})
  lock('remote', {url: 'http://127.0.0.1.example.test/mcp'})
  lock('disguised', {url: 'http://localhost@example.test/mcp'})
  lock('damaged', '{')
  lock('huge', ' '.repeat(65 * 1024))
  await startHttpBridge(world, 'ide', {getSelection: () => [null]}, {ide: 'near', started_at: 1})
  const far = await startHttpBridge(world, 'ide', {}, {ide: 'far', workspaceFolders: [world.base], token: 'wrong'})
  const [list, doctor, named, slash] = await Promise.all([
    world.cc(['ide', 'list', '--json']),
    world.cc(['ide', 'doctor']),
    world.cc(['ide', 'doctor'], {env: {CHAINLESSCHAIN_IDE_PORT: String(far)}}),
    world.agent('/ide connect', world.fake([])),
  ])
  expect(list.json.map(({name}) => name)).toEqual(['far', 'near'])
  for (const line of [
    /stale.json.*is stale/,
    /remote.json.*not on loopback/,
    /disguised.json.*not on loopback/,
    /damaged.json.*not a JSON/,
    /huge.json.*over the limit/,
    /near at .*has this folder open/,
    /Connected. It has 1 tool/,
  ])
    expect(doctor.stdout).toMatch(line)
  expect(named).toMatchObject({code: 1, stderr: expect.stringContaining('HTTP 401')})
  expect(slash.json.result).toMatch(/Editor: near.*ide: connected/s)
  expect(list.stdout + doctor.stdout).not.toContain(TOKEN)
})

test('the device bridge', async ({world, model}) => {
  model.script({text: 'none'})
  expect((await world.agent('go', ['--pdh'])).stderr).toContain('No running device bridge was found')
  const port = await startHttpBridge(
    world,
    'pdh-bridge',
    {collect_system_data: () => ['collected']},
    {token: undefined, device: 'phone'},
  )
  const env = {CHAINLESSCHAIN_PDH_PORT: String(port), CHAINLESSCHAIN_PDH_TOKEN: TOKEN}
  const readLock = {name: 'read_file', input: {file_path: world.path(`~/.chainlesschain/pdh-bridge/${port}.json`)}}
  model.script({tools: [{name: 'mcp__pdh__collect_system_data'}, readLock]}, {text: 'done'}, {text: 'off'})
  await world.agent('go', BYPASS, {env})
  expect(model.resultsOf()).toMatchObject([{text: 'collected'}, {text: expect.stringContaining('Permission denied')}])
  await world.agent('go', ['--no-pdh'], {env})
  expect(toolNames(model)).not.toContain('mcp__pdh__collect_system_data')
  expect((await world.cc(['pdh', 'status', '--json'], {env})).json).toMatchObject({
    automatic: true,
    bridge: {name: 'phone'},
  })
})
