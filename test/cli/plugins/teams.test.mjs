import {execFile} from 'node:child_process'
import fs from 'node:fs'
import {promisify} from 'node:util'
import {describe, expect} from 'vitest'
import {matcherOf, remoteSource} from '../../../src/cli/plugins/source.ts'
import {test} from '../../support/fixtures.mjs'
import {startTerminal} from '../../support/terminal.mjs'
import {ROOT} from '../../support/world.mjs'
import {
  canWrite,
  GUARDED,
  local,
  publish,
  register,
  slashNames,
  writeClaudePlugin,
  writeMarketplace,
  writeParts,
  writePlugin,
} from './support.mjs'

const plugins = (world, ...args) => world.cc(['plugins', ...args])
const saying = (word) => local(`this.log('${word}')`)
const run = (world, ...flags) => world.agent('go', [...world.fake([{text: 'Done.'}]), ...flags])

describe('switches', () => {
  test('a plugin that is off has no hooks, until it is on again', async ({world}) => {
    await plugins(world, 'install', writeClaudePlugin(world, 'kit', GUARDED))
    await plugins(world, 'disable', 'kit')
    expect(await canWrite(world)).toBe(true)
    await plugins(world, 'enable', 'kit')
    expect(await canWrite(world)).toBe(false)
  })

  test('an oclif plugin that is off has none of its code imported', async ({world}) => {
    const top = `require('fs').writeFileSync(${JSON.stringify(world.path('imported'))}, '')`
    const root = await writePlugin(world, 'kit', {word: saying('hi')}, {manifest: false, top})
    register(world, root)
    world.write('~/.cc/config.json', {enabledPlugins: {kit: false}})
    expect((await world.cc(['word'])).code).toBe(2)
    expect(world.exists('imported')).toBe(false)
    await plugins(world, 'enable', 'kit')
    expect((await world.cc(['word'])).stdout).toBe('hi\n')
  })

  test('--local switches a plugin off in one project', async ({world}) => {
    register(world, await writePlugin(world, 'kit', {word: saying('hi')}))
    await plugins(world, 'disable', 'kit', '--local')
    expect(await slashNames(world)).toEqual([])
    expect(await slashNames(world, {cwd: world.home})).toEqual(['word'])
  })

  test('a plugin that a project switches off has no subcommand there', async ({world}) => {
    register(world, await writePlugin(world, 'kit', {word: saying('hi')}))
    await plugins(world, 'disable', 'kit', '--project')
    expect(await world.cc(['word'])).toMatchObject({code: 2, stderr: expect.stringContaining('settings.json switches')})
    expect((await world.cc(['word'], {cwd: world.home})).stdout).toBe('hi\n')
    await plugins(world, 'enable', 'kit', '--local')
    expect((await world.cc(['word'])).stdout).toBe('hi\n')
  })

  test("a project's broken settings do not stop a plugin's subcommand", async ({world}) => {
    register(world, await writePlugin(world, 'kit', {word: saying('hi')}))
    world.write('.claude/settings.json', '{"enabledPlugins": ')
    expect((await world.cc(['word'])).stdout).toBe('hi\n')
  })

  test('a project that is not trusted cannot switch a guard off', async ({world}) => {
    await plugins(world, 'install', writeClaudePlugin(world, 'kit', GUARDED))
    world.write('.claude/settings.json', {enabledPlugins: {kit: false}})
    expect(await canWrite(world)).toBe(false)
  })
})

describe('--plugin-dir', () => {
  test('it loads a plugin for one run', async ({world}) => {
    expect(await canWrite(world, ['--plugin-dir', writeClaudePlugin(world, 'kit', GUARDED)])).toBe(false)
    expect(await canWrite(world)).toBe(true)
  })

  test('the library takes it as an option', async ({world}) => {
    const fake = world.fake([
      {tools: [{name: 'write_file', input: {file_path: 'a', content: 'x'}}]},
      {text: 'No.'},
      {text: 'No.'},
    ])[1]
    const options = {prompt: 'go', fake, pluginDir: [writeClaudePlugin(world, 'kit', GUARDED)]}
    const program = `require(${JSON.stringify(ROOT)}).run(${JSON.stringify(options)}).then((result) => console.log(JSON.stringify(result)))`
    const {stdout} = await promisify(execFile)(process.execPath, ['-e', program], {cwd: world.dir, env: world.env})
    expect(JSON.parse(stdout).permission_denials).toHaveLength(1)
  })

  test('it stands in for an installed oclif plugin of the same name', async ({world}) => {
    register(world, await writePlugin(world, 'kit', {word: saying('old')}))
    const root = await writePlugin(world, 'next', {word: saying('new')})
    world.write(`${root}/package.json`, {...JSON.parse(world.read(`${root}/package.json`)), name: 'kit'})
    expect((await world.agent('/word', [`--plugin-dir=${root}`])).json.result).toBe('new')
  })

  test.for(['nothing', '.'])('%s is no plugin, and stops the run', async (folder, {world}) => {
    const {code, stderr} = await run(world, '--plugin-dir', folder)
    expect(code).toBe(2)
    expect(stderr).toContain('--plugin-dir')
  })
})

describe("a project's plugins", () => {
  function need(world) {
    const url = publish(world, writeMarketplace(world, ['kit']))
    const extraKnownMarketplaces = {team: {source: {source: 'git', url}}}
    world.write('.claude/settings.json', {enabledPlugins: {'kit@team': true}, extraKnownMarketplaces})
  }

  test('an unattended run names them, and installs nothing', async ({world}) => {
    need(world)
    expect((await run(world, '--trust')).stderr).toContain('needs plugins that are not installed: kit@team')
    expect(world.exists('~/.cc/plugins')).toBe(false)
  })

  test('they are not installed without trust', async ({world}) => {
    need(world)
    expect((await plugins(world, 'install')).code).toBe(2)
    expect(world.exists('~/.cc/plugins')).toBe(false)
  })

  test('once installed, they are on in that project alone', async ({world}) => {
    need(world)
    await world.cc(['trust'])
    await plugins(world, 'install')
    expect(await slashNames(world)).toEqual(['kit-hi'])
    expect(await slashNames(world, {cwd: world.home})).toEqual([])
  })

  test('the REPL offers them after trust, and they work at once', async ({world}) => {
    need(world)
    const terminal = startTerminal(world, ['agent', ...world.fake([{text: 'Greeted.'}])])
    for (const question of ['Trust this project?', 'Install them?']) {
      await terminal.waitFor(question)
      expect(world.exists('~/.cc/plugins')).toBe(false)
      await terminal.choose('Yes, ')
    }
    await terminal.waitFor('Slash commands: /kit-hi')
    terminal.submit('/kit-hi')
    await terminal.waitFor('Greeted.')
  })

  test('a slip in the name of a marketplace does not go to npm', async ({world}) => {
    await plugins(world, 'marketplace', 'add', writeMarketplace(world, ['kit']))
    const {code, stderr} = await world.cc(['plugins', 'install', 'kit@taem'], {env: {npm_config_offline: 'true'}})
    expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean kit@team?')])
  })

  test('enable --project says when the team cannot reach the marketplace', async ({world}) => {
    await plugins(world, 'marketplace', 'add', writeMarketplace(world, ['kit'], world.path('~/tools')))
    await plugins(world, 'install', 'kit@team')
    expect((await plugins(world, 'enable', 'kit', '--project')).stderr).toContain('a folder outside this project')
  })

  test('enable --project records the marketplace for the team', async ({world}) => {
    await plugins(world, 'marketplace', 'add', writeMarketplace(world, ['kit'], world.path('tools')))
    await plugins(world, 'install', 'kit@team')
    await plugins(world, 'enable', 'kit', '--project')
    expect(JSON.parse(world.read('.claude/settings.json'))).toEqual({
      enabledPlugins: {'kit@team': true},
      extraKnownMarketplaces: {team: {source: {source: 'directory', path: './tools'}}},
    })
  })
})

describe('a policy', () => {
  const setPolicy = (world, settings) => {
    world.env.CC_MANAGED_SETTINGS = world.write('../policy.json', settings)
  }

  test.for([
    ['install', 'Claude Code'],
    ['install', 'oclif'],
    ['link', 'Claude Code'],
    ['link', 'oclif'],
    ['--plugin-dir', 'Claude Code'],
    ['--plugin-dir', 'oclif'],
  ])('%s of an unlisted %s plugin is refused', async ([how, format], {world}) => {
    setPolicy(world, {allowedPlugins: ['other']})
    const root = format === 'oclif' ? writeParts(world, 'kit', {}) : writeClaudePlugin(world, 'kit')
    const {code, stderr} = await (how === '--plugin-dir' ? run(world, how, root) : plugins(world, how, root))
    expect(code).toBe(2)
    expect(stderr).toContain('policy.json does not allow the plugin kit')
  })

  test('only the listed plugins load, and the others are named', async ({world}) => {
    await plugins(world, 'marketplace', 'add', writeMarketplace(world, ['kit']))
    await plugins(world, 'install', 'kit@team', writeClaudePlugin(world, 'stray'))
    register(world, await writePlugin(world, 'code', {word: saying('hi')}))
    setPolicy(world, {allowedPlugins: ['*@team']})
    expect(await slashNames(world)).toEqual(['kit-hi'])
    const {stderr} = await run(world)
    expect(stderr).toContain('does not allow the plugin stray')
    expect(stderr).toContain('does not allow the plugin code')
    expect((await world.cc(['word'])).code).toBe(2)
  })

  test('only a listed marketplace can be added', async ({world}) => {
    const url = publish(world, writeMarketplace(world, ['kit']))
    setPolicy(world, {strictKnownMarketplaces: [{source: 'git', url: url.replace('git+', '')}]})
    expect((await plugins(world, 'marketplace', 'add', writeMarketplace(world, [], world.path('mine')))).code).toBe(2)
    expect((await plugins(world, 'marketplace', 'add', url)).code).toBe(0)
  })

  test.for(['strictKnownMarketplaces', 'blockedMarketplaces'])(
    '%s unloads what came before it',
    async (key, {world}) => {
      const path = writeMarketplace(world, ['kit'])
      await plugins(world, 'marketplace', 'add', path)
      await plugins(world, 'install', 'kit@team')
      setPolicy(world, {[key]: key === 'blockedMarketplaces' ? [{source: 'directory', path}] : []})
      expect(await slashNames(world)).toEqual([])
    },
  )

  const ACME = {source: 'hostPattern', hostPattern: '^Git\\.acme\\.test$'}
  test.for([
    [ACME, 'https://git.acme.test/a/b.git', true],
    [ACME, 'git@GIT.acme.test:a/b.git', true],
    [ACME, 'ssh://git@git.acme.test.:7999/a/b.git', true],
    [ACME, 'https://git.acme.test/marketplace.json', true],
    [ACME, 'https://git.acme.test.other.test/b.git', false],
    [ACME, 'https://git.acme.test@other.test/b.git', false],
    [ACME, 'file:///git.acme.test/b.git', false],
    [{source: 'pathPattern', pathPattern: '^/opt/'}, 'file:///opt/b.git', true],
    [{source: 'pathPattern', pathPattern: '^/opt/'}, 'file:///opt/../srv/b.git', false],
    [{source: 'pathPattern', pathPattern: '/opt/'}, 'https://other.test/opt/b.git', false],
    [{source: 'github', repo: 'acme/*'}, 'ssh://git@github.com:22/Acme/b.git', true],
    [{source: 'github', repo: 'acme/*'}, 'acme-labs/b', false],
    [{source: 'github', repo: 'acme/b'}, 'https://www.github.com/acme/b/', true],
  ])('%j and %s match: %s', ([entry, address, matches]) => {
    expect(matcherOf(entry)(remoteSource(address))).toBe(matches)
  })

  test('a pathPattern allows the folders that it matches, and no others', async ({world}) => {
    setPolicy(world, {strictKnownMarketplaces: [{source: 'pathPattern', pathPattern: '/approved$'}]})
    const add = (name) => plugins(world, 'marketplace', 'add', writeMarketplace(world, [], world.path(name)))
    expect([(await add('mine')).code, (await add('approved')).code]).toEqual([2, 0])
  })

  test.for(['directory', 'pathPattern'])(
    'a blocked %s covers a link to it, and its plugins',
    async (source, {world}) => {
      const path = writeMarketplace(world, [], world.path('barred'))
      world.write('barred/kit/.claude-plugin/plugin.json', {name: 'kit'})
      fs.symlinkSync(path, world.path('link'))
      setPolicy(world, {blockedMarketplaces: [{source, path, pathPattern: '/barred'}]})
      const runs = [
        await plugins(world, 'marketplace', 'add', './link'),
        await run(world, '--plugin-dir', 'barred/kit'),
      ]
      for (const {stderr} of runs) expect(stderr).toContain('does not allow plugins from')
    },
  )

  test.for([
    ['blockedMarketplaces', 'team'],
    ['blockedMarketplaces', {source: 'pathPattern', pattern: 'team'}],
    ['blockedMarketplaces', {source: 'hostPattern', hostPattern: '*.acme.test'}],
    ['strictKnownMarketplaces', {source: 'pathPattern', pathPattern: '*/team'}],
  ])('%s with the unreadable entry %j refuses, and names it', async ([key, entry], {world}) => {
    setPolicy(world, {[key]: [entry]})
    const {code, stderr} = await plugins(world, 'marketplace', 'add', writeMarketplace(world, ['kit']))
    expect([code, stderr]).toEqual([2, expect.stringContaining(`policy.json lists ${JSON.stringify(entry)}`)])
  })

  test('a plugin that it switches on cannot be switched off', async ({world}) => {
    await plugins(world, 'install', writeClaudePlugin(world, 'kit'))
    setPolicy(world, {enabledPlugins: {kit: true}})
    expect((await plugins(world, 'disable', 'kit')).code).toBe(2)
  })
})

describe("a user's plugin beside one that ships", () => {
  test.for(['lsp', 'cloud', 'telemetry'])('it may be named %s', async (name, {world}) => {
    register(world, await writePlugin(world, name, {[name]: saying('mine')}))
    const {stdout, stderr} = await world.cc([name])
    expect(stdout).toBe('mine\n')
    expect(stderr).toBe('')
    expect((await world.agent(`/${name}`)).json.result).toBe('mine')
  })

  test('the shipped one goes on with its settings', async ({world}) => {
    register(world, await writePlugin(world, 'lsp', {word: saying('mine')}))
    world.write('~/.claude/settings.json', {plugins: {lsp: {servers: {toy: {command: 'toy', extensions: ['.toy']}}}}})
    expect((await world.cc(['lsp'])).stdout).toContain('toy')
  })

  test('its Markdown command keeps the name /lsp', async ({world, model}) => {
    register(world, writeParts(world, 'kit', {cc: {markdown: '.'}}, {'commands/lsp.md': 'My own prompt.'}))
    model.otherwise = {text: 'Done.'}
    await world.agent('/lsp')
    expect(JSON.stringify(model.requests)).toContain('My own prompt.')
  })
})
