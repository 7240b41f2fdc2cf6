import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import manifest from '../../oclif.manifest.json'
import {test} from '../support/fixtures.mjs'
import {ROOT} from '../support/world.mjs'

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8')
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...fs
    .readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

test.for([
  [['agnet', '-p', 'x'], '"cc agent"'],
  [['chekpoint', 'list'], '"cc checkpoint list"'],
  [['mcp', 'lsit'], '"cc mcp list"'],
  [['-p', 'fix it'], 'cc agent -p'],
  [['fix the failing test'], 'cc agent -p'],
])('%j gets a suggestion', async ([args, suggestion], {world}) => {
  expect(await world.cc(args)).toMatchObject({code: 2, stdout: '', stderr: expect.stringContaining(suggestion)})
})

test('every command has an example, and shell completion knows them', async ({world}) => {
  expect(Object.values(manifest.commands).filter(({examples}) => !examples?.length)).toEqual([])
  await world.cc(['autocomplete', '--refresh-cache'])
  expect(world.read('~/.cc/cache/autocomplete/functions/bash/cc.bash')).toMatch(/checkpoint:restore .*--dry-run/)
})

test('every link in the manual leads somewhere, and the README names every page', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page
      return fs.existsSync(path.join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`
    }),
  )
  expect([broken, PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))]).toEqual([[], []])
})

test('a headless prompt loads only pieces that hold the listed packages, neither Node’s fetch nor its crypto, and starts only git', async ({
  world,
  model,
}) => {
  const probe = world.write(
    '~/probe.cjs',
    `const child = require('node:child_process'), started = []
    const spawn = child.ChildProcess.prototype.spawn, {spawnSync} = child
    child.ChildProcess.prototype.spawn = function (options) { started.push(options.file); return spawn.call(this, options) }
    child.spawnSync = (file, ...rest) => (started.push(file), spawnSync(file, ...rest))
    process.on('exit', () => console.error(JSON.stringify({started, files: Object.keys(require.cache), own: process.moduleLoadList})))`,
  )
  world.initGit()
  model.script({text: 'ok'})
  const {stderr} = await world.cc(['agent', '-p', 'hello'], {env: {NODE_OPTIONS: `--require ${probe}`}})
  const {started, files, own} = JSON.parse(stderr)
  const pieces = JSON.parse(read('dist/meta.json'))
  const packagesIn = (file) =>
    pieces[path.relative(ROOT, file)] ?? /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []
  expect([...new Set(files.flatMap(packagesIn))].sort()).toEqual(
    read('test/cli/start-up-packages.txt').trim().split('\n'),
  )
  // The first message names the changed files and the recent commits.
  expect([started, own.filter((name) => /undici|NativeModule crypto/.test(name))]).toEqual([['git', 'git'], []])
})
