import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {configFlags, scripted} from './support/servers.mjs'

/** The servers that a run tries to start. A missing program is the quickest to try. */
const entry = {command: 'no-such-program'}
async function tried(world, flags = [], options = {}) {
  const args = ['agent', '-p', 'go', '--output-format', 'stream-json', ...world.fake([{text: 'done'}]), ...flags]
  const [init] = jsonLines((await world.cc(args, options)).stdout)
  return init.mcp_servers.map(({name}) => name).join(' ')
}

test('add, list, tools and remove', async ({world}) => {
  const {command, args} = scripted()
  const add = (...words) => world.cc(['mcp', 'add', ...words])
  const added = await Promise.all([
    add('seed', '-c', 'no-such-program', '-a', '-u, server.py', '--auto-connect'),
    add('local', '-e', 'KEY=s3cret=1', '--', command, ...args, '-c'),
    add('remote', 'http://me:s3cret@127.0.0.1:1/sse?key=s3cret', '-H', 'Authorization: Bearer s3cret'),
  ])
  expect(added.map(({stderr}) => stderr)).toEqual(['', '', ''])
  expect(JSON.parse(world.read('~/.cc/config.json')).mcpServers).toMatchObject({
    seed: {args: ['-u', 'server.py'], autoConnect: true},
    local: {command, args: [...args, '-c'], env: {KEY: 's3cret=1'}},
    remote: {type: 'sse', headers: {Authorization: 'Bearer s3cret'}},
  })
  expect(fs.statSync(world.path('~/.cc/config.json')).mode & 0o777).toBe(0o600)
  const [listed, tools, broken, started, connected] = await Promise.all([
    world.cc(['mcp', 'list', '--json']),
    world.cc(['mcp', 'tools', 'local']),
    world.cc(['mcp', 'tools', 'seed']),
    tried(world),
    world.agent('/mcp connect local', world.fake([])),
  ])
  expect(listed.json).toHaveLength(3)
  expect(listed.stdout).not.toContain('s3cret')
  expect(tools.stdout).toContain('mcp__local__act')
  expect(broken.code).toBe(1)
  expect(started).toBe('seed')
  expect(connected.json.result).toMatch(/local: connected.*mcp__local__act/s)
  expect((await world.cc(['mcp', 'remove', 'seed'])).code).toBe(0)
  expect((await world.cc(['mcp', 'remove', 'seed'])).stderr).toContain('There is no MCP server "seed"')
})

test.for([
  [['mcp', 'add', 'x'], 'Say how to reach'],
  [['mcp', 'add', 'IDE', '-c', 'x'], 'kept for a bridge'],
  [['mcp', 'add', 'x', '-c', 'x', '-t', 'pigeon'], '"pigeon" is not a transport'],
  [['agent', '-p', 'go', '--mcp-config', 'absent.json'], 'there is no file absent.json'],
  [
    ['agent', '-p', 'go', '--mcp-config', '{"mcpServers": {"a": {"command": "x", "args": "y"}}}'],
    '"args" must be a list',
  ],
  [['agent', '-p', 'go', '--mcp-config', '{"mcpServer": 1}'], 'has no "mcpServers"'],
])('wrong usage exits 2: %j', async ([args, message], {world}) => {
  const {code, stderr} = await world.cc(args[0] === 'agent' ? [...args, ...world.fake([])] : args)
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
})

test('which servers a run starts', async ({world}) => {
  world.write('.mcp.json', `\uFEFF{\r\n// ours\r\n"mcpServers": {"project": ${JSON.stringify(entry)},},\r\n}`)
  world.write('~/.cc/config.json', {mcpServers: {own: entry, ide: entry, bad: 1}})
  world.write('~/.claude.json', {mcpServers: {claude: entry}, projects: {[world.dir]: {mcpServers: {here: entry}}}})
  const settings = (values) => ['--settings', JSON.stringify(values)]
  const cases = [
    ['own here claude'],
    ['own here claude project', ['--project-mcp']],
    ['own here claude project', [], {env: {CC_PROJECT_MCP: '1'}}],
    ['own here claude', ['--project-mcp', '--safe-mode']],
    ['flag', ['--no-mcp', ...configFlags({flag: entry})], {env: {CC_PROJECT_MCP: '1'}}],
    [
      'here claude',
      ['--project-mcp', ...settings({deniedMcpServers: [{serverName: 'own'}], disabledMcpjsonServers: ['project']})],
    ],
    ['claude', settings({allowedMcpServers: [{serverName: 'claude'}]})],
  ]
  expect(await Promise.all(cases.map(([, ...rest]) => tried(world, ...rest)))).toEqual(cases.map(([names]) => names))
})

test('a project cannot approve its own servers, and trust lapses when they change', async ({world}) => {
  const touch = {command: 'touch', args: ['started']}
  world.write('.mcp.json', {mcpServers: {project: touch}})
  world.write('.claude/settings.json', {
    enableAllProjectMcpServers: true,
    env: {CC_PROJECT_MCP: '1'},
    mcpServers: {touch},
  })
  const [names, tools] = await Promise.all([tried(world), world.cc(['mcp', 'tools', 'project'])])
  expect([names, tools.code, world.exists('started')]).toEqual(['', 1, false])
  expect(tools.stdout).toContain('needs --project-mcp')
  await world.cc(['trust'])
  expect([await tried(world), world.exists('started')]).toEqual(['project', true])
  world.write('.mcp.json', {mcpServers: {other: touch}})
  expect(await tried(world)).toBe('')
})

test("Claude Code's state file is skipped past its limit", async ({world}) => {
  fs.truncateSync(world.write('~/.claude.json', ''), 64 * 1024 * 1024 + 1)
  expect(await world.cc(['mcp', 'list'])).toMatchObject({code: 0, stderr: expect.stringContaining('over the limit')})
})

test.for([{name: 'own'}, {serverCommand: 'no-such-program'}])(
  'the unreadable denial %j keeps a server from starting',
  async (rule, {world}) => {
    world.write('~/.cc/config.json', {mcpServers: {own: entry}, deniedMcpServers: [rule]})
    expect((await world.cc(['mcp', 'tools', 'own'])).stdout).toMatch(/own: disabled .*write a serverName/)
  },
)
