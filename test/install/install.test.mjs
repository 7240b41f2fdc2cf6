// Installs as a user would, so it needs the npm registry. CC_TEST_NODES lists more folders that hold a `node`.
import {spawnSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import pkg from '../../package.json'
import lock from '../../package-lock.json'
import {test} from '../support/fixtures.mjs'
import {copyOfThisTree, NPM_ENV} from '../support/npm.mjs'
import {ROOT} from '../support/world.mjs'

const NODES = [path.dirname(process.execPath), ...(process.env.CC_TEST_NODES?.split(path.delimiter) ?? [])]
const README = fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8')

function shell(world, line, {cwd = world.dir, env = {}} = {}) {
  const {status, stdout, stderr} = spawnSync('bash', ['-ec', line], {
    cwd,
    env: {...world.env, ...env},
    encoding: 'utf8',
  })
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

/** A repository of the files that a commit would hold now. */
function cloneOfThisTree(world) {
  const source = copyOfThisTree(world.path('~/source'))
  shell(world, 'git init -q && git add -A && git commit -qm Source', {cwd: source})
  return source
}

function useInstalled(world, node) {
  const env = {PATH: [world.path('~/.local/bin'), node, world.env.PATH].join(path.delimiter)}
  const run = (line, more) => shell(world, line, {env: {...env, ...more}})
  fs.rmSync(world.dir, {recursive: true})
  fs.cpSync(path.join(ROOT, 'examples/demo/project'), world.dir, {recursive: true})
  world.initGit()
  expect(run('cc --version')).toContain(`node-${run('node --version').trim()}`)

  const script = path.join(ROOT, 'examples/demo/replies.json')
  const result = run(
    `cc agent -p fix --permission-mode acceptEdits --verify 'npm test' --output-format json --fake '${script}'`,
  )
  expect(JSON.parse(result)).toMatchObject({is_error: false, changed_files: ['src/basket.js']})
  expect(JSON.parse(result).tool_calls.find(({name}) => name === 'search_files').is_error).toBe(false)
  expect([run('cc diff'), run('cc-agent agent -p /diff')]).toEqual(
    Array(2).fill(expect.stringContaining('item.quantity')),
  )

  run('cc plugins install @oclif/plugin-version@2', NPM_ENV)
  expect(run('cc version')).toContain('cc-agent/')
  run('cc plugins uninstall @oclif/plugin-version', NPM_ENV)

  world.write('main.c', 'int answer(void);\nint main(void) { return answer() - 42; }\n')
  world.write('answer.c', 'int answer(void) { return 42; }\n')
  world.write('Makefile', 'main: main.o answer.o\n')
  expect(run('command -v cc && make && ./main')).toMatch(/^.*\.local\/bin\/cc\ncc /)
}

/** Some of what we bundle is also a dependency of oclif or of the SDK. */
const isNeededAtRunTime = (name) =>
  Object.entries(lock.packages).some(([place, {dev}]) => !dev && place.endsWith(`node_modules/${name}`))

function useEverywhere(world) {
  const installed = world.path(`~/.local/lib/node_modules/${pkg.name}`)
  const devLeft = Object.keys(pkg.devDependencies).filter(
    (name) => !isNeededAtRunTime(name) && fs.existsSync(path.join(installed, 'node_modules', name)),
  )
  expect([fs.lstatSync(installed).isSymbolicLink(), devLeft]).toEqual([false, []])
  for (const node of NODES) useInstalled(world, node)
}

test("the README's commands, in a fresh clone, install a tarball that works", ({world}) => {
  const source = cloneOfThisTree(world)
  const lines = /```sh\n([\s\S]*?)```/.exec(README)[1].split('\n')
  // The tests are left out, since they are running.
  const [demo, install] = ['npm run demo', 'npm pack'].map((words) => lines.find((line) => line.includes(words)))
  expect(shell(world, demo, {cwd: source, env: NPM_ENV})).toContain('Exit code 0')
  shell(world, install, {cwd: source, env: NPM_ENV})
  fs.rmSync(source, {recursive: true})
  useEverywhere(world)
})

test('an install from a git URL works', ({world}) => {
  const source = cloneOfThisTree(world)
  shell(world, `npm install -g --prefix ~/.local --install-links 'git+file://${source}'`, {env: NPM_ENV})
  fs.rmSync(source, {recursive: true})
  useEverywhere(world)
})
