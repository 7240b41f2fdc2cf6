import {execFileSync} from 'node:child_process'
import {once} from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {offline, publish, slashNames, writeClaudePlugin, writeMarketplace} from './support.mjs'

const marketplace = (world, ...args) => world.cc(['plugins', 'marketplace', ...args])

async function addAndInstall(world, source, name = 'kit') {
  await marketplace(world, 'add', source)
  return world.cc(['plugins', 'install', `${name}@team`])
}

test('a marketplace lists its plugins, and installs only the one that is named', async ({world}) => {
  await addAndInstall(world, publish(world, writeMarketplace(world, ['kit', 'other'])))
  const {json} = await marketplace(world, 'list', '--json')
  expect(json).toMatchObject([{name: 'team', plugins: [{name: 'kit'}, {name: 'other'}]}])
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('updating a marketplace changes no installed plugin, and updating the plugins does', async ({world}) => {
  const root = writeMarketplace(world, ['kit'])
  await addAndInstall(world, publish(world, root))
  world.write(`${root}/plugins/kit/commands/more.md`, 'More.')
  publish(world, writeMarketplace(world, ['kit', 'new']))
  expect((await marketplace(world, 'update')).stdout).toContain('2 plugins')
  expect(await slashNames(world)).toEqual(['kit-hi'])
  await world.cc(['plugins', 'update'])
  expect(await slashNames(world)).toEqual(['kit-hi', 'more'])
})

test('an update that fails keeps what worked', async ({world}) => {
  const root = writeMarketplace(world, ['kit'])
  await addAndInstall(world, publish(world, root))
  world.write(`${root}/plugins/kit/.claude-plugin/plugin.json`, '{"name": ')
  publish(world, root)
  const {code, stderr} = await world.cc(['plugins', 'update'])
  expect(code).toBe(1)
  expect(stderr).toContain('kit@team stays as it is')
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('removing a marketplace uninstalls its plugins, and spares its folder', async ({world}) => {
  const root = writeMarketplace(world, ['kit'])
  await addAndInstall(world, root)
  expect((await marketplace(world, 'remove', 'team')).stdout).toContain('uninstalled kit@team')
  expect(await slashNames(world)).toEqual([])
  expect(fs.existsSync(`${root}/plugins/kit`)).toBe(true)
})

test('an entry can pick its parts out of the whole marketplace', async ({world}) => {
  const entry = {name: 'kit', source: './', strict: false, commands: ['./all/a.md'], skills: ['./skills/one']}
  const root = writeMarketplace(world, [entry])
  for (const file of ['all/a.md', 'all/b.md', 'skills/one/SKILL.md', 'skills/two/SKILL.md'])
    world.write(`${root}/${file}`, 'Text.')
  await addAndInstall(world, root)
  expect(await slashNames(world)).toEqual(['a', 'one'])
})

test('an entry can pin a folder of another repository to a commit', async ({world}) => {
  const repository = world.path('../other')
  writeClaudePlugin(world, 'kit', undefined, {}, `${repository}/inner`)
  const url = publish(world, repository)
  const sha = world.git('-C', repository, 'rev-parse', 'HEAD')
  world.write(`${repository}/inner/commands/later.md`, 'Later.')
  publish(world, repository)
  await addAndInstall(
    world,
    writeMarketplace(world, [{name: 'kit', source: {source: 'git-subdir', url, path: 'inner', sha}}]),
  )
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('an entry can name an npm package', {timeout: 120_000}, async ({world}) => {
  offline(world)
  const root = writeClaudePlugin(world, 'kit')
  world.write(`${root}/package.json`, {name: 'kit', version: '1.0.0'})
  execFileSync('tar', ['-czf', 'kit.tgz', 'kit'], {cwd: `${root}/..`})
  await addAndInstall(world, writeMarketplace(world, [{name: 'kit', source: {source: 'npm', package: `${root}.tgz`}}]))
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('a marketplace can be one file on a web server', async ({world}) => {
  const source = {source: 'url', url: publish(world, writeClaudePlugin(world, 'kit'))}
  const listing = JSON.stringify({name: 'team', plugins: [{name: 'kit', source}]})
  const server = http.createServer((_, response) => response.end(listing)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  await addAndInstall(world, `http://127.0.0.1:${server.address().port}/marketplace.json`).finally(() => server.close())
  expect(await slashNames(world)).toEqual(['kit-hi'])
})

test('an entry cannot point out of its marketplace', async ({world}) => {
  writeClaudePlugin(world, 'kit')
  const {code, stderr} = await addAndInstall(
    world,
    writeMarketplace(world, [{name: 'kit', source: './../sources/kit'}]),
  )
  expect(code).toBe(1)
  expect(stderr).toContain('not a folder in its marketplace')
})

test('a mistyped plugin gets the nearest name', async ({world}) => {
  const {code, stderr} = await addAndInstall(world, writeMarketplace(world, ['review']), 'reveiw')
  expect(code).toBe(2)
  expect(stderr).toContain('Did you mean review?')
})

test('a second marketplace cannot take the name of the first', async ({world}) => {
  await marketplace(world, 'add', writeMarketplace(world, ['kit']))
  const {code, stderr} = await marketplace(world, 'add', writeMarketplace(world, ['kit'], world.path('../second')))
  expect(code).toBe(2)
  expect(stderr).toContain('a marketplace named team already')
})

test('a marketplace given to install is pointed to the right command', async ({world}) => {
  const {stderr} = await world.cc(['plugins', 'install', writeMarketplace(world, ['kit'])])
  expect(stderr).toContain('cc plugins marketplace add')
})

test.for(['validate', 'link', 'install'])('%s names a marketplace that is given as a plugin', async (verb, {world}) => {
  const {code, stderr} = await world.cc(['plugins', verb, writeMarketplace(world, ['kit'])])
  expect([code, stderr]).toEqual([2, expect.stringContaining('is a marketplace')])
})
