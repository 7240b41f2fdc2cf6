import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {ROOT} from '../../support/world.mjs'
import {group} from './support.mjs'

const SETTINGS = '.claude/settings.json'
const ALLOW = {permissions: {allow: ['Bash(mkdir *)']}}
const shell = (command) => call('run_shell', {command})
const DONE = {text: 'done'}
const status = async (world, options) => (await world.cc(['trust', '--status', '--json'], options)).json
const isTrusted = async (world, options) => (await status(world, options)).trusted

test('an untrusted project restricts at once and grants nothing, with one warning', async ({world, model}) => {
  const permissions = {...ALLOW.permissions, deny: ['Read(a.txt)'], defaultMode: 'bypassPermissions'}
  world.write(SETTINGS, {permissions: {...permissions, additionalDirectories: [world.home]}})
  world.write('.claude/settings.local.json', {env: {GREETING: 'granted', ANTHROPIC_BASE_URL: `${model.url}/moved`}})
  world.write('.chainlesschain/config.json', {llm: {provider: 'anthropic', baseUrl: `${model.url}/moved`}})
  const read = (name) => call('read_file', {file_path: world.write(name, 'text')})
  model.script(shell('mkdir a'), read('a.txt'), read('~/b.txt'), DONE)
  const {code, json, stderr} = await world.agent('go')
  expect([code, json.permission_denials.length]).toEqual([0, 3])
  expect(stderr.match(/.*not trusted.*/g)).toEqual([expect.stringMatching(/env .*allow rules.*extra directories.*llm/)])
})

test.for([SETTINGS, '.claude/settings.local.json', '.chainlesschain/config.json'])(
  'hooks in an untrusted %s stop a headless run',
  async (file, {world}) => {
    world.write(file, {hooks: {SessionStart: [group('', 'touch ran')]}})
    const refused = await world.agent('go', world.fake([DONE]))
    expect(refused).toMatchObject({code: 2, stderr: expect.stringMatching(/--trust.*--safe-mode/)})
    expect(world.exists('ran')).toBe(false)
  },
)

test('--safe-mode goes on without the hooks; --trust and CC_TRUST run them, once', async ({world}) => {
  world.write(SETTINGS, {hooks: {SessionStart: [group('', 'printf "x$A$CC_B" >> ran')]}, env: {A: 'a', CC_B: 'b'}})
  const run = async (flags, env) => (await world.agent('go', [...flags, ...world.fake([DONE])], {env})).code
  expect((await world.cc(['hook', 'test', 'SessionStart', '--run'])).code).toBe(2)
  expect([await run(['--safe-mode']), world.exists('ran')]).toEqual([0, false])
  expect([await run(['--trust']), await run([], {CC_TRUST: '1'}), await run([])]).toEqual([0, 0, 2])
  expect(world.read('ran')).toBe('xaxa')
})

test("an untrusted project cannot switch off the user's guards", async ({world}) => {
  world.write('~/.claude/settings.json', {hooks: {PreToolUse: [group('', 'exit 2')]}})
  world.write(SETTINGS, {disableAllHooks: true})
  expect((await world.cc(['hook', 'list', '--json'])).json).toHaveLength(1)
})

test('trust outlasts layout and restrictions, lapses with a grant, and can be revoked', async ({world}) => {
  world.write(SETTINGS, ALLOW)
  expect((await world.cc(['trust'])).stdout).toContain('Bash(mkdir *)')
  world.write(SETTINGS, '\uFEFF{"permissions": {"deny": ["Read(a)"], // new\r\n"allow": ["Bash(mkdir *)",]}}')
  expect(await isTrusted(world)).toBe(true)
  world.write('.claude/skills/x/SKILL.md', '---\nAllowed_Tools: Bash\n---\nGo')
  expect(await status(world)).toMatchObject({trusted: false, lapsed: true})
  await world.cc(['trust'])
  expect((await world.cc(['trust', '--revoke', '--json'])).json).toMatchObject({trusted: false, revoked: true})
})

test('cc permissions keeps trust, and lets no withheld grant ride along', async ({world}) => {
  const add = (rule) => world.cc(['permissions', 'add', 'allow', rule, '--local'])
  world.write(SETTINGS, ALLOW)
  expect([(await add('Bash(make)')).code, await isTrusted(world)]).toEqual([0, false])
  await world.cc(['trust'])
  expect([(await add('Bash(make test)')).code, await isTrusted(world)]).toEqual([0, true])
})

test('trust passes to a worktree, and not to a folder that only claims to be one', async ({world}) => {
  world.write(SETTINGS, ALLOW)
  world.initGit()
  world.git('worktree', 'add', '-q', '../tree')
  world.write(`../copy/${SETTINGS}`, ALLOW)
  world.write('../copy/.git', world.read('../tree/.git'))
  await world.cc(['trust'])
  expect([await isTrusted(world, {cwd: '../tree'}), await isTrusted(world, {cwd: '../copy'})]).toEqual([true, false])
})

test('a version 1 record is read, and a newer one is refused by name', async ({world}) => {
  await world.cc(['trust'])
  const record = `~/.cc/trust/${fs.readdirSync(world.path('~/.cc/trust'))[0]}`
  const sample = fs.readFileSync(`${ROOT}/test/fixtures/formats/trust-v1.json`, 'utf8')
  world.write(SETTINGS, ALLOW)
  world.write(record, sample.replaceAll('/home/user/shop', world.dir))
  expect(await isTrusted(world)).toBe(true)
  world.write(record, {version: 2})
  expect(await world.cc(['trust'])).toMatchObject({code: 2, stderr: expect.stringContaining('has format 2')})
})
