import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {expect, vi} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {openRepl} from '../../support/terminal.mjs'
import {ROOT} from '../../support/world.mjs'
import {local, offline, writePlugin} from './support.mjs'

/** Each install starts npm more than once. */
vi.setConfig({testTimeout: 240_000})

const run = (world, cwd, program, ...args) =>
  execFileSync(program, args, {cwd, env: world.env, encoding: 'utf8', stdio: 'pipe'})
const saying = (word) => local(`this.log('${word}')`)
const namesOf = async (world) =>
  (await world.cc(['plugins', '--json'])).json.filter(({origin}) => origin !== 'shipped').map(({name}) => name)

test('a new plugin builds, passes its test, links, packs and installs', async ({world}) => {
  offline(world)
  const {root} = (await world.cc(['plugins', 'new', '@team/cc-plugin-hello', '--json'])).json
  expect((await world.cc(['plugins', 'new', 'cc-plugin-hello'])).code).toBe(2)
  // In place of `npm install`: the other packages are found further up.
  fs.mkdirSync(`${root}/node_modules`)
  fs.symlinkSync('../vendor/cc-agent', `${root}/node_modules/cc-agent`)
  expect(run(world, root, 'npm', 'test')).toContain('pass 1')
  expect((await world.cc(['plugins', 'link'], {cwd: root})).stdout).toContain('Slash commands: /hello')
  expect((await world.agent('/hello you')).json.result).toBe('Hello, you.\nMessages so far: 0')

  const {dependencies: _, ...offlinePackage} = JSON.parse(world.read(`${root}/package.json`))
  world.write(`${root}/package.json`, offlinePackage)
  run(world, root, 'npm', 'pack', '--pack-destination', world.dir)
  fs.rmSync(root, {recursive: true})
  const installed = await world.cc(['plugins', 'install', 'team-cc-plugin-hello-0.1.0.tgz'])
  expect(installed.stderr).toContain('runs with your rights')
  expect(installed.stdout).toMatch(/0\.1\.0 \(installed\)\n {2}Slash commands: \/hello/)
  expect((await world.cc(['hello'])).stdout).toBe('Hello, world.\n')
  expect((await world.agent('/hello')).json.result).toContain('Messages so far: 0')
  const terminal = await openRepl(world, world.fake([]))
  terminal.submit('/hello terminal')
  await terminal.waitFor('Hello, terminal.')
  expect(fs.readdirSync(world.home).sort()).toEqual(['.cc', '.npm'])

  expect((await world.cc(['plugins', 'uninstall', '@team/cc-plugin-hello'])).code).toBe(0)
  expect((await world.agent('/hello')).code).toBe(2)
})

test('a folder is taken as a path, copied, and updated from there', async ({world}) => {
  const root = await writePlugin(world, 'kit', {word: saying('old')}, {manifest: false})
  const installed = await world.cc(['plugins', 'install', 'sources/kit', '--json'], {cwd: world.base})
  expect(installed.json).toMatchObject([{name: 'kit', slashCommands: ['word']}])
  expect(world.exists('~/.cc/plugins/node_modules/kit/oclif.manifest.json')).toBe(true)
  await writePlugin(world, 'kit', {word: saying('new')}, {manifest: false})
  expect((await world.cc(['word'])).stdout).toBe('old\n')
  await world.cc(['plugins', 'update'])
  fs.rmSync(root, {recursive: true})
  expect((await world.cc(['word'])).stdout).toBe('new\n')

  world.write('library/package.json', {name: 'library', version: '1.0.0'})
  expect((await world.cc(['plugins', 'install', './library'])).stderr).toContain('so it is not a plugin')
  expect((await world.cc(['plugins', 'install', './nothing'])).code).toBe(2)
  expect((await world.cc(['plugins', 'install', 'kit@9'])).code).toBe(1)
  expect(await namesOf(world)).toEqual(['kit'])
  expect((await world.cc(['word'])).stdout).toBe('new\n')
})

test('two plugins from git keep their own names', async ({world}) => {
  for (const name of ['one', 'two']) {
    const root = await writePlugin(world, name, {[name]: saying(name)})
    for (const args of ['init -q', 'add -A', 'commit -qm Start']) run(world, root, 'git', ...args.split(' '))
    expect((await world.cc(['plugins', 'install', `git+file://${root}`])).stdout).toContain(`/${name}`)
  }
  expect(await namesOf(world)).toEqual(['one', 'two'])
})

test('the stored list of plugins opens, and a newer one is refused', async ({world}) => {
  const stored = fs.readFileSync(path.join(ROOT, 'test/fixtures/formats/plugins-v1.json'), 'utf8')
  world.write('~/.cc/plugins/package.json', stored)
  const root = await writePlugin(world, 'standup', {standup: saying('ok')})
  fs.cpSync(root, world.path('~/.cc/plugins/node_modules/standup'), {recursive: true})
  expect((await world.agent('/standup')).json.result).toBe('ok')
  world.write('~/.cc/plugins/package.json', stored.replace('"schema": 1', '"schema": 2'))
  expect((await world.cc(['plugins', 'link', root])).stderr).toContain('Upgrade cc')
})
