// node bench/install.mjs: what installing costs, from the tarball and in the GitHub Action. It needs the npm registry.
import fs from 'node:fs'
import path from 'node:path'
import {playJob} from '../test/support/action.mjs'
import {copyOfThisTree, NPM_ENV, npm} from '../test/support/npm.mjs'
import {ROOT} from '../test/support/world.mjs'
import {createKit} from './kit.mjs'
import {HEADING, line} from './table.mjs'

const kit = createKit({rounds: 3})
const world = kit.world()
const [prefix, action] = [world.path('~/prefix'), world.path('~/action')]

function install(tarball) {
  fs.rmSync(prefix, {recursive: true, force: true})
  const started = performance.now()
  npm(world, ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', tarball])
  const s = (performance.now() - started) / 1000
  const entries = fs.readdirSync(prefix, {recursive: true}).map((name) => fs.lstatSync(path.join(prefix, name)))
  const onDisk = entries.reduce((sum, {blocks}) => sum + blocks * 512, 0)
  return {s, mb: onDisk / 1e6, files: entries.filter((entry) => entry.isFile()).length}
}

/** The seconds from the action's first step to the model's first request. */
async function job(model, cache) {
  fs.rmSync(action, {recursive: true, force: true})
  copyOfThisTree(action)
  let asked
  model.otherwise = () => {
    asked = performance.now()
    return {text: 'The answer.'}
  }
  const started = performance.now()
  await playJob(world, action, {prompt: 'go', cache}, NPM_ENV)
  return (asked - started) / 1000
}

try {
  kit.repository(world, 2000)
  const model = await kit.model(world)
  const tarball = path.join(world.base, npm(world, ['pack', '--silent', '--pack-destination', world.base], ROOT).trim())
  // The dropped first round fills npm's cache, and the action's.
  const {installs, built, cached} = await kit.rounds({
    installs: () => install(tarball),
    built: () => job(model, 'false'),
    cached: () => job(model, 'true'),
  })
  const rows = [
    {work: 'Installing the tarball', value: installs.map(({s}) => s), unit: 's'},
    {work: 'Its size on disk', value: installs[0].mb, unit: 'MB', target: 90},
    {work: 'Its files', value: installs[0].files, unit: ''},
    {work: "The action's first request, with no cache", value: built, unit: 's'},
    {work: 'The same with a warm cache', value: cached, unit: 's', target: kit.median(built) / 5},
  ]
  console.log([HEADING, ...rows.map(line)].join('\n'))
} finally {
  await kit.close()
}
