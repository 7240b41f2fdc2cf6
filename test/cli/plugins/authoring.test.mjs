import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {offline, writeParts, writePlugin} from './support.mjs'

test('a new plugin with every kind of part passes its tests and the check, and each part works', async ({world}) => {
  offline(world)
  const {root} = (await world.cc(['plugins', 'new', 'desk', '--with', 'all', '--json'])).json
  // In place of `npm install`: the other packages are found further up.
  fs.mkdirSync(`${root}/node_modules`)
  fs.symlinkSync('../vendor/cc-agent', `${root}/node_modules/cc-agent`)
  expect(execFileSync('npm', ['test'], {cwd: root, env: world.env, encoding: 'utf8'})).toContain('pass 6')
  expect((await world.cc(['plugins', 'validate', root, '--json'])).json).toMatchObject({errors: [], warnings: []})

  const {stdout} = await world.cc(['plugins', 'link', root])
  for (const line of [
    'Tools: desk-words',
    'Hooks: PreToolUse',
    'Providers: echo-desk',
    'MCP servers: desk',
    'Rules: deny',
  ])
    expect(stdout).toContain(line)
  expect((await world.agent('Hello', ['--provider', 'echo-desk'])).json.result).toBe('Hello')
  world.write('~/.claude/settings.json', {permissions: {allow: ['mcp__desk__now']}})
  const calls = [call('mcp__desk__now'), call('write_file', {file_path: 'package-lock.json', content: ''})]
  const run = await world.cc([
    'agent',
    '-p',
    'go',
    '--output-format',
    'stream-json',
    ...world.fake([...calls, {text: 'Done.'}]),
  ])
  expect(run.stdout).toMatch(/"(text|content)":"\d{4}-\d\d-\d\dT/)
  expect(run.stdout).toContain('The lockfile is written by npm')
})

test('validate names each fault, and fails', async ({world}) => {
  const oclif = {
    hooks: {'cc:Stopp': './hook.js', 'cc:PreToolUse': './gone.js'},
    cc: {
      providers: {acme: './hook.js'},
      permissions: {deny: ['Bash(rm']},
      mcpServers: {broken: {}},
      settings: {limit: {type: 'integer', default: 'many'}},
      provider: {},
    },
  }
  const root = await writePlugin(world, 'faulty', {job: 'async run() {}'}, {oclif, files: ['hook.js']})
  world.write(`${root}/hook.js`, 'exports.default = {}')
  world.write(
    `${root}/commands/job.js`,
    world.read(`${root}/commands/job.js`).replace('async', 'static tool = true; async'),
  )
  const run = await world.cc(['plugins', 'validate', root])
  expect(run.code).toBe(1)
  const faults = ['"Stopp"', 'gone.js cannot be loaded', 'has no stream()', 'Bash(rm', 'MCP server "broken"']
  for (const fault of [
    ...faults,
    'default does not fit',
    'oclif.cc.provider"',
    'does not match',
    'commands would be left out',
  ])
    expect(run.stdout).toContain(fault)
})

test('linking names what a plugin holds and cc does not load', async ({world}) => {
  offline(world)
  const root = writeParts(world, 'mixed', {plugins: ['other']}, {'hooks/hooks.json': {}, 'skills/a/SKILL.md': 'Do it.'})
  const {stdout} = await world.cc(['plugins', 'link', root, '--no-install'])
  expect(stdout).toMatch(/Not loaded: hooks\/hooks\.json.*skills\/.*oclif plugin other/)
})

test('a plugin with a guard blocks once its files are gone', async ({world}) => {
  offline(world)
  const root = writeParts(
    world,
    'guard',
    {hooks: {'cc:PreToolUse': './guard.js'}},
    {'guard.js': 'export default () => {}'},
  )
  await world.cc(['plugins', 'link', root, '--no-install'])
  fs.rmSync(root, {recursive: true})
  const run = await world.agent(
    'go',
    world.fake([call('write_file', {file_path: 'a.txt', content: 'x'}), {text: 'Done.'}]),
  )
  expect(world.exists('a.txt')).toBe(false)
  expect(run.stderr).toContain('cc plugins uninstall guard')
})
