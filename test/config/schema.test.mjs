import fs from 'node:fs'
import {Validator} from '@cfworker/json-schema'
import {expect} from 'vitest'
import {Settings} from '../../src/config/settings.js'
import {splitSettings} from '../../src/config/trust-settings.js'
import {CLASSIFY_ALL_SHELL, DEFAULT_MODE} from '../../src/engine/permissions/settings.js'
import {Registry} from '../../src/engine/registry.js'
import {DENY_READ, SANDBOX} from '../../src/engine/sandbox/settings.js'
import {FEATURES} from '../../src/features/index.js'
import {test} from '../support/fixtures.mjs'
import {ROOT} from '../support/world.mjs'

const definitions = new Registry(FEATURES).settings
const layerOf = (values, at) => ({
  scope: 'user',
  file: `${at}.json`,
  text: JSON.stringify(values),
  values,
  trusted: true,
})
const settingsOf = (...files) => new Settings(files.map(layerOf), definitions)
const run = (world, options) => world.cc(['agent', '-p', 'Go.', ...world.fake([{text: 'Done.'}])], options)

test.for([
  [{permisions: {deny: ['Bash']}}, 'permissions'],
  [{PERMISSIONS: {}}, 'permissions'],
  [{permissions: {defaultmode: 'plan'}}, 'permissions.defaultMode'],
  [{permissions: {default_mode: 'plan'}}, 'permissions.defaultMode'],
  [{permissions: {dney: []}}, 'permissions.deny'],
  [{permissions: {denyList: []}}, 'permissions.deny'],
  [{permissions: {sandbox: true}}, 'sandbox'],
  [{permissions: ['Bash']}, 'permissions'],
  [{permissions: false}, 'permissions'],
  [{permissions: true}, 'permissions'],
  [{'permissions.deny': []}, 'permissions.deny'],
  [{settings: {permissions: {deny: ['Bash']}}}, 'permissions.deny'],
  [{disallowedTools: []}, 'permissions.deny'],
  [{defaultMode: 'plan'}, 'permissions.defaultMode'],
  [{sandbox: {enable: true}}, 'sandbox.enabled'],
  [{sandbox: {denyRead: []}}, 'sandbox.filesystem.denyRead'],
  [{sandbox: {fileSystem: {}}}, 'sandbox.filesystem'],
  [{sandbox: {network: {denyDomains: []}}}, 'sandbox.network.deniedDomains'],
  [{Hooks: {}}, 'hooks'],
  [{deniedMCPServer: []}, 'deniedMcpServers'],
  [{deniedMcpServers: [{servername: 'db'}]}, 'deniedMcpServers'],
])('%j is a near miss of a restriction', ([values, meant]) => {
  expect(settingsOf(values).problems()).toMatchObject([{kind: 'near-miss', meant}])
})

test.for([
  {tools: [], telemetry: {enabled: true}, enabled: true, network: {}},
  {enabledPlugins: {}, cleanupPeriodDays: 30, allowedTools: [], autoUpdates: false},
  {permissions: {alow: []}, autoMode: {allow: [], environment: []}},
  {sandbox: {excludedCommands: [], network: {allowAllUnixSockets: true}, filesystem: {allowRead: []}}},
  {llm: {modle: 'x', providers: {openai: {modle: 'x'}}}, webSearch: {provder: 'brave'}},
])('%j is only unknown', (values) => {
  expect(
    new Set(
      settingsOf(values)
        .problems()
        .map(({kind}) => kind),
    ),
  ).toEqual(new Set(['unknown']))
})

test('notes, variables and switches that are off are no problem', () => {
  const values = {$schema: 'x', '//': 'x', sandbox: true, env: {deny: '1', CLAUDE_CODE_USE_BEDROCK: '0'}}
  expect(settingsOf(values).problems()).toEqual([])
})

test('files merge as each definition says', () => {
  const file = (on, path) => ({
    autoMode: {classifyAllShell: on},
    sandbox: {enabled: on, filesystem: {denyRead: [path]}},
  })
  const settings = settingsOf(file(false, 'a'), file(true, 'b'))
  expect(settings.get(SANDBOX)).toBe(false)
  expect(settings.get(CLASSIFY_ALL_SHELL)).toBe(true)
  expect(settings.get(DENY_READ)).toEqual(['a', 'b'])
  expect(settings.get(DEFAULT_MODE)).toBe('default')
})

test('a choice is read in any letter case', () => {
  expect(settingsOf({permissions: {defaultMode: 'Accept-Edits'}}).get(DEFAULT_MODE)).toBe('acceptEdits')
})

test('a value that does not fit is refused with its file and line', () => {
  const settings = settingsOf({sandbox: {filesystem: {denyRead: 'a'}}})
  expect(() => settings.get(DENY_READ)).toThrow('0.json:1: "sandbox.filesystem.denyRead" must be a list of strings')
})

test('grants keep the keys that stored trust was computed from', () => {
  const values = {
    model: 'opus',
    llm: {model: 'x'},
    repl: {vim: true},
    permissions: {deny: ['Bash'], allow: ['Read'], defaultMode: 'plan'},
    sandbox: {enabled: true, allowUnsandboxedCommands: false, network: {allowedDomains: ['a.test']}},
  }
  const keys = splitSettings(values, definitions).grants.map(([key]) => key)
  expect(keys).toEqual(['llm', 'repl', 'permissions.allow', 'sandbox.enabled', 'sandbox.network.allowedDomains'])
})

test('the shipped schema takes a good file and refuses a bad mode', () => {
  const validator = new Validator(JSON.parse(fs.readFileSync(`${ROOT}/settings.schema.json`, 'utf8')), '7')
  expect(validator.validate({sandbox: true, permissions: {defaultMode: 'plan'}, other: 1}).valid).toBe(true)
  expect(validator.validate({permissions: {defaultMode: 'plna'}}).valid).toBe(false)
})

test('a near miss in an untrusted project stops the run with its line and the right spelling', async ({world}) => {
  world.write('.claude/settings.json', '{"sandbox": {\n"enable": true}}')
  const {code, stderr} = await run(world)
  expect(code).toBe(2)
  expect(stderr).toMatch(/settings\.json:2: "enable".*Write "sandbox\.enabled"/)
})

test('a misspelt guard event stops the run', async ({world}) => {
  world.write('~/.claude/settings.json', {hooks: {PreToolUs: [{command: 'exit 2'}]}})
  expect(await run(world)).toMatchObject({code: 2, stderr: expect.stringContaining('Write "PreToolUse"')})
})

test('a run names a routing key that is not honoured, and goes on', async ({world}) => {
  world.write('~/.claude/settings.json', {awsAuthRefresh: 'vault read', spinnerTipsEnabled: false})
  const {code, stderr} = await run(world)
  expect(code).toBe(0)
  expect(stderr).toMatch(/settings\.json:2: "awsAuthRefresh"/)
  expect(stderr).not.toContain('spinnerTipsEnabled')
})

test('doctor names an unknown key in a managed file', async ({world}) => {
  const env = {CC_MANAGED_SETTINGS: world.write('../policy.json', {retention: 3})}
  expect((await world.cc(['doctor', '--offline'], {env})).stdout).toMatch(/policy\.json:2: "retention"/)
})

test.for([
  ['permissions.defaultmode', 'plan', 'Write "permissions.defaultMode"'],
  ['permisions.deny', '["Bash"]', 'Write "permissions"'],
  ['sandbox', '{"enable": true}', 'Write "sandbox.enabled"'],
  ['permissions.defaultMode', 'plna', 'not "plna"'],
])('config set refuses %s %s', async ([key, value, message], {world}) => {
  expect(await world.cc(['config', 'set', key, value])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
  expect(world.exists('~/.cc/config.json')).toBe(false)
})

test('config unset removes a near miss', async ({world}) => {
  world.write('~/.cc/config.json', {permisions: {deny: ['Bash']}})
  expect((await world.cc(['config', 'unset', 'permisions', '--json'])).json.removed).toBe(true)
})
