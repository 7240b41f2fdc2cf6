import {afterEach, beforeEach, describe, expect, test} from 'vitest'
import {createWorld} from '../support/world.mjs'

let world
beforeEach(() => {
  world = createWorld()
})
afterEach(() => world.remove())

const SETTINGS = '.claude/settings.json'
const guard = (command = 'exit 2') => ({hooks: {PreToolUse: [{matcher: 'Write', hooks: [{type: 'command', command}]}]}})
const play = (name, input, flags = [], options = {}) =>
  world.agent('go', [...world.fake([{tools: [{name, input}]}, {text: 'done'}]), ...flags], options)
const write = (path, flags, options) => play('write_file', {file_path: path, content: 'x'}, flags, options)
const decide = async (args, cwd) =>
  (await world.cc(['permissions', 'test', ...args, '--permission-mode', 'bypass', '--json'], {cwd})).json.decision

describe('from a package with its own .claude', () => {
  const inWeb = {cwd: 'web'}
  function setUp(root, own = {}) {
    world.write(SETTINGS, root)
    world.write(`web/${SETTINGS}`, own)
    world.initGit()
  }

  test.each(['Edit(/web/gen/**)', 'Edit(web/gen/**)'])("the root's rule %s starts at the root", async (rule) => {
    setUp({permissions: {deny: [rule]}})
    expect(await decide(['Write', 'gen/a.ts'], 'web')).toBe('deny')
  })

  test("the root's grants stay with the root", async () => {
    setUp({permissions: {allow: ['Bash(make:*)'], ask: ['WebFetch']}})
    const {json} = await world.cc(['permissions', 'list', '--trust', '--json'], inWeb)
    expect(json.map(({rule}) => rule)).toEqual(['WebFetch'])
  })

  test("the package cannot loosen the root's mode", async () => {
    setUp({permissions: {defaultMode: 'plan'}}, {permissions: {defaultMode: 'acceptEdits'}})
    await write('made', ['--trust'], inWeb)
    expect(world.exists('web/made')).toBe(false)
  })

  test("the root's untrusted hooks stop an unattended run", async () => {
    setUp(guard())
    expect((await write('made', [], inWeb)).code).toBe(2)
  })

  test.each(['.', 'web'])("the root's hooks run, with its folder, after cc trust in %s", async (cwd) => {
    setUp(guard('touch "$CLAUDE_PROJECT_DIR/ran"'))
    await world.cc(['trust'], {cwd})
    await write('made', [], inWeb)
    expect(world.exists('ran')).toBe(true)
  })

  test("trusting the package does not trust the root's other grants", async () => {
    setUp({...guard(), permissions: {allow: ['Bash']}})
    await world.cc(['trust'], inWeb)
    expect((await world.cc(['trust', '--status', '--json'])).json.trusted).toBe(false)
  })
})

describe('above another repository', () => {
  function setUp(settings) {
    world.write(`lib/${SETTINGS}`, settings)
    world.write('lib/private/notes.txt', 'needle inside')
    world.write('private/notes.txt', 'needle outside')
    world.git('init', '-q', 'lib')
  }

  test.each([
    ['Read', 'lib/private/notes.txt', 'deny'],
    ['Read', 'private/notes.txt', 'allow'],
    ['Bash', 'rm -r lib', 'deny'],
    ['Bash', 'git -C lib tag v1', 'deny'],
    ['Bash', 'cd lib && git tag v1', 'deny'],
    ['Bash', 'git tag v1', 'allow'],
  ])('%s %s gets %s', async (tool, input, decision) => {
    setUp({permissions: {deny: ['Read(./private/**)', 'Bash(git tag:*)']}})
    expect(await decide([tool, input])).toBe(decision)
  })

  test('a search leaves out what it denies', async () => {
    setUp({permissions: {deny: ['Read(./private/**)']}})
    const replies = [{tools: [{name: 'search_files', input: {pattern: 'needle'}}]}, {text: 'done'}]
    const {stdout} = await world.cc(['agent', '-p', 'go', '--output-format', 'stream-json', ...world.fake(replies)])
    expect(stdout).toContain('needle outside')
    expect(stdout).not.toContain('needle inside')
  })

  test('its files ask while its settings cannot be read', async () => {
    setUp('{"permissions": ')
    expect(await decide(['Write', 'lib/a.txt'])).toBe('ask')
  })

  test('its files ask while a restriction of its is misspelt', async () => {
    setUp({permisions: {deny: ['Edit']}})
    expect(await decide(['Write', 'lib/a.txt'])).toBe('ask')
  })

  test('its trusted hook guards its files', async () => {
    setUp(guard('touch ran; exit 2'))
    await write('lib/made', ['--trust'])
    expect(world.exists('lib/ran')).toBe(true)
    expect(world.exists('lib/made')).toBe(false)
  })

  test('its untrusted hook does not run, and neither does the call', async () => {
    setUp(guard('touch ran'))
    await write('lib/made')
    expect(world.exists('lib/ran')).toBe(false)
    expect(world.exists('lib/made')).toBe(false)
  })

  test('its hook leaves other files alone', async () => {
    setUp(guard())
    await write('made')
    expect(world.exists('made')).toBe(true)
  })

  test('permissions list shows its rules', async () => {
    setUp({permissions: {deny: ['Edit'], allow: ['Bash']}})
    const {json} = await world.cc(['permissions', 'list', '--json'])
    expect(json).toEqual([{decision: 'deny', rule: 'Edit', source: world.path(`lib/${SETTINGS}`)}])
  })
})
