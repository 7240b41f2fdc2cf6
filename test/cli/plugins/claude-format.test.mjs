// biome-ignore-all lint/suspicious/noTemplateCurlyInString: plugins write their variables so
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {ROOT} from '../../support/world.mjs'
import {canWrite, GUARDED, publish, slashNames, writeClaudePlugin, writeMarketplace} from './support.mjs'

const SERVER = `require('readline').createInterface({input: process.stdin}).on('line', (line) => {
  const {id, method, params} = JSON.parse(line)
  const result = {
    initialize: {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 's', version: '1'}},
    'tools/list': {tools: [{name: 'where', inputSchema: {type: 'object'}}]},
    'tools/call': {content: [{type: 'text', text: 'Served from ' + process.env.CLAUDE_PLUGIN_ROOT}]},
  }[method]
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, result: result ?? {}}))
})`
const AGENT = '---\nname: critic\ndescription: Finds fault\n---\nYou are the critic of ${CLAUDE_PLUGIN_ROOT}.'
const DONE = {text: 'Done.'}

const install = (world, ...args) => world.cc(['plugins', 'install', writeClaudePlugin(world, ...args)])
const rootOf = (world, name) => world.path(`~/.cc/plugins/installed/${name}`)

/** All that the model was sent in one run. */
async function sent(world, model, prompt, flags = []) {
  model.otherwise = DONE
  await world.agent(prompt, flags)
  return JSON.stringify(model.requests)
}

/** The events of a run that makes one call. */
const play = async (world, reply, flags = []) =>
  (
    await world.cc([
      'agent',
      '-p',
      'go',
      '--output-format',
      'stream-json',
      ...world.fake([reply, DONE, DONE]),
      ...flags,
    ])
  ).stdout

test('installing shows each part, and names what is not loaded', async ({world}) => {
  const files = {
    ...GUARDED,
    'commands/hi.md': 'Hi.',
    'agents/a.md': AGENT,
    'bin/tool': '',
    '.mcp.json': {db: {command: 'db'}},
  }
  const {code, stdout} = await install(world, 'kit', files, {userConfig: {token: {}}})
  expect(code).toBe(0)
  expect(stdout).toContain('Slash commands: /hi')
  expect(stdout).toContain('Hooks: PreToolUse on Write (sh')
  expect(stdout).toContain('MCP servers: plugin:kit:db (db)')
  expect(stdout).toContain('Agents: critic')
  expect(stdout).toContain('Not loaded: "userConfig" in its manifest; bin')
})

test.for(['/where', '/kit:where'])("%s finds the plugin's own folders", async (line, {world, model}) => {
  await install(world, 'kit', {'commands/where.md': 'See ${CLAUDE_PLUGIN_ROOT} and ${CLAUDE_PLUGIN_DATA}'})
  expect(await sent(world, model, line)).toContain(`See ${rootOf(world, 'kit')} and ${world.ccHome}/plugins/data/kit`)
})

test('two plugins keep skills of the same name', async ({world}) => {
  for (const name of ['one', 'two']) await install(world, name, {'skills/tidy/SKILL.md': `Tidy as ${name} does.`})
  expect(await play(world, call('Skill', {skill: 'two:tidy'}))).toContain('Tidy as two does.')
})

test.for(['critic', 'kit:critic'])('an agent answers to %s', async (name, {world, model}) => {
  await install(world, 'kit', {'agents/a.md': AGENT})
  expect(await sent(world, model, 'go', ['--agent', name])).toContain(`critic of ${rootOf(world, 'kit')}.`)
})

test("a rule on an agent's full name holds for its short one", async ({world}) => {
  await install(world, 'kit', {'agents/a.md': AGENT})
  world.write('~/.claude/settings.json', {permissions: {deny: ['Agent(kit:critic)']}})
  const script = world.fake([call('spawn_sub_agent', {subagent_type: 'critic', prompt: 'Look'}), DONE, DONE])
  expect((await world.agent('go', script)).json.permission_denials).toHaveLength(1)
})

test('an output style can be chosen', async ({world, model}) => {
  await install(world, 'kit', {'styles/a.md': '---\nname: terse\n---\nUse ten words.'}, {outputStyles: './styles'})
  expect(await sent(world, model, 'go', ['--output-style', 'terse'])).toContain('Use ten words.')
})

test("an MCP server runs from the plugin's folder, under Claude Code's name for it", async ({world}) => {
  const mcpServers = {db: {command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs']}}
  await install(world, 'kit', {'server.cjs': SERVER, '.mcp.json': {mcpServers}})
  world.write('~/.claude/settings.json', {permissions: {allow: ['mcp__plugin_kit_db__where']}})
  expect(await play(world, call('mcp__plugin_kit_db__where'))).toContain(`Served from ${rootOf(world, 'kit')}`)
})

test('a language server is started for an edit', async ({world}) => {
  const toy = {
    command: 'sh',
    args: ['-c', 'touch "$CLAUDE_PLUGIN_DATA/started"'],
    extensionToLanguage: {'.txt': 'text'},
  }
  await install(world, 'kit', {'.lsp.json': {toy}})
  await canWrite(world, ['--trust'])
  expect(world.exists('~/.cc/plugins/data/kit/started')).toBe(true)
})

test("a hook runs from the plugin's folder, until the plugin is uninstalled", async ({world}) => {
  await install(world, 'kit', GUARDED)
  expect(await play(world, call('write_file', {file_path: 'a', content: 'x'}))).toContain('Not today')
  await world.cc(['plugins', 'uninstall', 'kit'])
  expect(await canWrite(world)).toBe(true)
  expect(fs.existsSync(rootOf(world, 'kit'))).toBe(false)
})

test.for([
  ['its hooks are damaged', (root) => fs.writeFileSync(`${root}/hooks/hooks.json`, '{"hooks": {')],
  ['its folder is gone', (root) => fs.rmSync(root, {recursive: true})],
])('a guard still blocks when %s', async ([, damage], {world}) => {
  await install(world, 'kit', GUARDED)
  damage(rootOf(world, 'kit'))
  expect(await canWrite(world)).toBe(false)
})

test('a manifest with a BOM, a comment and a trailing comma is read', async ({world}) => {
  const manifest = '\uFEFF{\r\n// ours\r\n"name": "loose", "commands": ["./x/hi.md",],}'
  await install(world, 'kit', {'.claude-plugin/plugin.json': manifest, 'x/hi.md': 'Hi.'})
  expect(await slashNames(world)).toEqual(['hi'])
})

test('a path or a link out of the plugin is named and left out', async ({world}) => {
  const root = writeClaudePlugin(world, 'kit', undefined, {agents: '../secret.md'})
  fs.symlinkSync(world.write('../sources/secret.md', 'Private'), `${root}/commands/leak.md`)
  const {stdout, stderr} = await world.cc(['plugins', 'install', root])
  expect(stdout).toContain('"agents" names ../secret.md, which is outside the plugin')
  expect(stderr).toContain('commands/leak.md in kit is left out')
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('a name that is a path is refused', async ({world}) => {
  const {code, stderr} = await install(world, 'kit', undefined, {name: '../../out'})
  expect(code).toBe(2)
  expect(stderr).toContain('needs a "name"')
})

test('a plugin is installed and updated from a git URL', async ({world}) => {
  const root = writeClaudePlugin(world, 'kit')
  await world.cc(['plugins', 'install', publish(world, root)])
  world.write(`${root}/commands/more.md`, 'More.')
  publish(world, root)
  expect(await slashNames(world)).toEqual(['kit-hi'])
  await world.cc(['plugins', 'update'])
  expect(await slashNames(world)).toEqual(['kit-hi', 'more'])
})

test('a linked plugin is read where it is', async ({world}) => {
  const root = writeClaudePlugin(world, 'kit')
  await world.cc(['plugins', 'link', root])
  world.write(`${root}/commands/more.md`, 'More.')
  expect(await slashNames(world)).toEqual(['kit-hi', 'more'])
})

test('validate names a hook that could not run', async ({world}) => {
  const root = writeClaudePlugin(world, 'kit', {
    'hooks/hooks.json': {hooks: {PreToolUse: [{hooks: [{type: 'command'}]}]}},
  })
  const {code, json} = await world.cc(['plugins', 'validate', root, '--json'])
  expect(code).toBe(1)
  expect(json.errors).toEqual([expect.stringMatching(/hooks\.json:\d+: a hook needs a "command"/)])
})

test('the stored list opens, and a newer one is refused', async ({world}) => {
  const stored = fs.readFileSync(`${ROOT}/test/fixtures/formats/installed-plugins-v1.json`, 'utf8')
  world.write('~/.cc/plugins/installed.json', stored)
  world.write(`${rootOf(world, 'kit@team')}/extra/hi.md`, 'Hi.')
  expect(await slashNames(world)).toEqual(['hi'])
  world.write('~/.cc/plugins/installed.json', stored.replace('"version": 1', '"version": 2'))
  expect((await world.cc(['plugins'])).stderr).toContain('Upgrade cc')
})

function installInClaudeCode(world, enabledPlugins, more = {}) {
  const market = writeMarketplace(world, ['on', 'off', {name: 'bare', source: './', strict: false, commands: './x.md'}])
  world.write(`${market}/x.md`, 'X.')
  const at = (folder, fields) => [{scope: 'user', installPath: `${market}/${folder}`, ...fields}]
  const plugins = {'on@team': at('plugins/on', more), 'off@team': at('plugins/off'), 'bare@team': at('')}
  world.write('~/.claude/plugins/installed_plugins.json', {version: 2, plugins})
  const team = {source: {source: 'github', repo: 'team/plugins'}, installLocation: market}
  world.write('~/.claude/plugins/known_marketplaces.json', {team})
  world.write('~/.claude/settings.json', {enabledPlugins})
}

test('what Claude Code has installed and enabled is found', async ({world}) => {
  installInClaudeCode(world, {'on@team': true, 'bare@team': true})
  expect(await slashNames(world)).toEqual(['on-hi', 'x'])
})

test('what Claude Code installed for another project stays there', async ({world}) => {
  installInClaudeCode(world, {'on@team': true}, {scope: 'project', projectPath: world.home})
  expect(await slashNames(world)).toEqual([])
  expect(await slashNames(world, {cwd: world.home})).toEqual(['on-hi'])
})

test("switching one of Claude Code's off leaves its settings alone", async ({world}) => {
  installInClaudeCode(world, {'on@team': true})
  const before = world.read('~/.claude/settings.json')
  await world.cc(['plugins', 'disable', 'on'])
  expect(await slashNames(world)).toEqual([])
  expect(world.read('~/.claude/settings.json')).toBe(before)
})

test("a marketplace of Claude Code's can be installed from", async ({world}) => {
  installInClaudeCode(world, {})
  await world.cc(['plugins', 'install', 'off@team'])
  expect(await slashNames(world)).toEqual(['off-hi'])
})
