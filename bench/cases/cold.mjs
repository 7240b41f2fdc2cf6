// A fresh CI runner: every run has a new home, and cc has a fresh copy of what `npm pack` makes.
import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {createHash} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import {ROOT} from '../../test/support/world.mjs'
import {ourAgent, peerAgents, play} from '../agents.mjs'

const OTHER_NODE = 'cc, on another version of Node'
const READ_ONLY = 'cc, in an install that cannot be written'

/** 7.9 kB that differs from file to file, so that git cannot pack it away. */
const filler = (n) =>
  createHash('shake256', {outputLength: 3750}).update(String(n)).digest('hex').replace(/.{75}/g, '// $&\n')

/** Hard links to git's objects take no space. */
const bytesUnder = (folder) =>
  fs
    .readdirSync(folder, {recursive: true})
    .map((name) => fs.lstatSync(path.join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() && stats.nlink === 1 ? stats.size : 0), 0)

function packed(world) {
  const options = {cwd: ROOT, env: world.env, encoding: 'utf8'}
  const tarball = execFileSync('npm', ['pack', '--silent', '--pack-destination', world.base], options).trim()
  execFileSync('tar', ['xzf', tarball], {cwd: world.base})
  return path.join(world.base, 'package')
}

/** A clone of a repository of `count` files, and the contenders that can be run in it. */
async function runner(kit, install, count) {
  const [origin, world] = [kit.world(), kit.world()]
  kit.repository(origin, count, filler)
  world.git('clone', '-q', '--no-local', origin.dir, '.')
  origin.remove()
  const model = await kit.model(world)
  const peers = await peerAgents(kit, world, model)
  const [newHome, copy] = ['new-home', 'install'].map((name) => path.join(world.base, name))
  fs.cpSync(world.home, newHome, {recursive: true})

  const afresh = (agent, work, alter) => async () => {
    fs.rmSync(world.home, {recursive: true})
    fs.cpSync(newHome, world.home, {recursive: true})
    fs.cpSync(install, copy, {recursive: true})
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'))
    alter?.(copy)
    // The copying must not be written to disk during the run.
    execFileSync('sync')
    try {
      return await work(agent)
    } finally {
      execFileSync('chmod', ['-R', 'u+w', copy])
      fs.rmSync(copy, {recursive: true})
    }
  }
  const ours = {...ourAgent(), argv: ourAgent().argv.with(1, path.join(copy, 'bin', 'run.js'))}

  /** Each contender's runs of `work`, with their times as multiples of `node -e 0`. */
  async function measure(work, variants = {}) {
    const {node, ...runs} = await kit.rounds({
      node: () => kit.node(world),
      cc: afresh(ours, work),
      ...kit.forEach(variants, (alter) => afresh(ours, work, alter)),
      ...kit.forEach(peers, (agent) => afresh(agent, work)),
    })
    return {runs, times: kit.forEach(runs, (all) => kit.multiples(all, node))}
  }
  const best = (times) => kit.peers && Math.min(...Object.keys(peers).map((name) => kit.median(times[name])))
  return {world, model, measure, best}
}

function jobs(kit, {world, model}) {
  const file = world.path(kit.fileName(1))
  const run = async (agent, calls) => {
    const result = await play(kit, world, model, agent, calls, {json: true})
    const store = world.path('~/.cc/checkpoints')
    return {...result, stored: fs.existsSync(store) ? bytesUnder(store) : 0}
  }
  return {
    prompt: (agent) => play(kit, world, model, agent),
    async reading(agent) {
      const result = await run(agent, [agent.read(file)])
      assert.ok(result.last.includes('value1 = 1'))
      return result
    },
    async editing(agent) {
      const result = await run(agent, [agent.read(file), agent.edit(file, 'value1', 'edited1'), agent.shell('ls src')])
      assert.ok(world.read(file).includes('edited1') && result.last.includes('d19'))
      world.git('checkout', '--', file)
      return result
    },
  }
}

export default async function (kit) {
  const install = packed(kit.world())
  const [small, large] = [await runner(kit, install, 2000), await runner(kit, install, 20_000)]
  const prompt = await small.measure(jobs(kit, small).prompt, {
    [READ_ONLY]: (copy) => execFileSync('chmod', ['-R', 'a-w', copy]),
    [OTHER_NODE]: (copy) => fs.rmSync(path.join(copy, 'dist', '.cache'), {recursive: true}),
  })
  const job = await small.measure(jobs(kit, small).editing)
  const largeJob = await large.measure(jobs(kit, large).editing)
  const reading = await large.measure(jobs(kit, large).reading)
  const ahead = small.best(prompt.times)
  const stored = ({runs}) => runs.cc.map((run) => run.stored / 1e6)
  return [
    ...kit.compared('One prompt, first run', '×', prompt.times, {cc: ahead, [READ_ONLY]: ahead, [OTHER_NODE]: ahead}),
    ...kit.compared('A first job, 2,000 files', '×', job.times, {cc: 9}),
    ...kit.compared('A first job, 20,000 files', '×', largeJob.times, {cc: 15}),
    ...kit.compared('A first job that writes nothing, 20,000 files', '×', reading.times, {cc: 10}),
    {work: 'What the first checkpoint of 158 MB writes', value: stored(largeJob), unit: 'MB', target: 15.8},
    {work: 'The same in a job that writes nothing', value: stored(reading), unit: 'MB', target: 0},
  ]
}
