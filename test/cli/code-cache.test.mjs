import {execFile} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {promisify} from 'node:util'
import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'
import {ROOT} from '../support/world.mjs'

const ENGINE = `${process.version}-${process.arch}`

/** A copy of the install with no code cache. Returns what runs it. */
function installIn(world) {
  const copy = world.path('~/install')
  for (const name of ['bin', 'dist', 'plugins', 'package.json', 'oclif.manifest.json'])
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), {
      recursive: true,
      filter: (file) => !file.endsWith('.cache'),
    })
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'))
  const options = {cwd: world.dir, env: world.env}
  return async (...args) =>
    (await promisify(execFile)(process.execPath, [`${copy}/bin/run.js`, ...args], options)).stdout
}

test('a damaged code cache costs time only', async ({world}) => {
  const run = installIn(world)
  const expected = await run('cost', '--json')
  const pack = world.path(`~/install/dist/.cache/${ENGINE}/cost`)
  for (const damage of [(bytes) => bytes.fill(7, 5000, 90_000), (bytes) => bytes.subarray(0, 3)]) {
    const damaged = damage(fs.readFileSync(pack))
    fs.writeFileSync(pack, damaged)
    expect([await run('cost', '--json'), damaged.equals(fs.readFileSync(pack))]).toEqual([expected, false])
  }
})

test('an install that cannot be written keeps its code cache under CC_HOME, and uses it', async ({world}) => {
  const run = installIn(world)
  // A file in the folder's place stops root too.
  world.write('~/install/dist/.cache', '')
  world.env.CC_HOME = '~/state'
  const expected = await run('cost', '--json')
  expect(world.exists(`~/state/cache/code/${ENGINE}/cost`)).toBe(true)
  fs.rmSync(world.path('~/install/dist/chunks'), {recursive: true})
  expect(await run('cost', '--json')).toBe(expected)
})

test('the licence of every bundled package is shipped', () => {
  const read = (name) => fs.readFileSync(path.join(ROOT, 'dist', name), 'utf8')
  const bundled = new Set(Object.values(JSON.parse(read('meta.json'))).flat())
  const licences = `\n${read('LICENSES.txt')}`
  expect(bundled).toContain('openai')
  expect([...bundled].filter((name) => !licences.includes(`\n${name} `))).toEqual([])
})
