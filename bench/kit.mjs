// What a benchmark case measures with. Each case gets a kit of its own, and all that it made is removed after it.
import {spawn} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {text} from 'node:stream/consumers'
import {startAnthropicServer} from '../test/support/anthropic-server.mjs'
import {startWireServer} from '../test/support/wire-server.mjs'
import {BIN, createWorld} from '../test/support/world.mjs'

const TIME = '/usr/bin/time'
const IS_MAC = process.platform === 'darwin'

export function median(samples) {
  const sorted = [...samples].sort((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Peak memory, and the time on a processor, which leaves out the scripted model's own work. */
function usageIn(report) {
  const pattern = IS_MAC ? /([\d.]+) user +([\d.]+) sys\s+(\d+) +maximum resident/ : /([\d.]+) ([\d.]+) (\d+)\s*$/
  const [user, system, peak] = pattern.exec(report).slice(1).map(Number)
  return {cpuMs: (user + system) * 1000, mib: peak / (IS_MAC ? 2 ** 20 : 1024)}
}

export function createKit({rounds: defaultRounds = 10, peers} = {}) {
  const cleanUps = []
  let serial = 0

  const kit = {
    median,
    /** The folder of the peers' programs, under --peers. */
    peers,

    /** A temporary HOME and project, as in the tests. */
    world() {
      const world = createWorld()
      cleanUps.push(() => world.remove())
      return world
    },

    /** A scripted Anthropic server that the world's runs talk to. It checks nothing, so that it costs little. */
    async model(world) {
      const model = await startAnthropicServer({strict: false})
      Object.assign(world.env, model.env)
      cleanUps.push(() => model.close())
      return model
    },

    /** The same in OpenAI's Responses format. */
    async responsesModel() {
      const server = await startWireServer()
      cleanUps.push(() => server.close())
      return server
    },

    /** Makes the world's project a git repository of `count` files, `src/d<n / 100>/f<n>.js`. */
    repository(world, count, filler = () => '// filler, as in a small module\n'.repeat(30)) {
      for (let n = 0; n < count; n++) world.write(kit.fileName(n), `export const value${n} = ${n}\n${filler(n)}`)
      // A large commit starts git's packing, which must not go on behind the runs.
      world.git('init', '-q', '-b', 'main')
      world.git('config', 'gc.autoDetach', 'false')
      world.git('config', 'maintenance.autoDetach', 'false')
      world.initGit()
    },

    /** The log of the one session that the world holds. */
    sessionLog(world) {
      const folder = world.path('~/.cc/sessions')
      return path.join(
        folder,
        fs.readdirSync(folder, {recursive: true}).find((file) => file.endsWith('.jsonl')),
      )
    },

    fileName: (n) => `src/d${Math.floor(n / 100)}/f${n}.js`,

    /** Runs a program to its end: `{ms, cpuMs, mib, stdout, stderr}`. Any exit code but `code` throws. */
    async run(world, argv, {env = {}, code: expected = 0} = {}) {
      const report = path.join(world.base, `time-${++serial}`)
      const started = performance.now()
      const child = spawn(TIME, [...(IS_MAC ? ['-l'] : ['-f', '%U %S %M']), '-o', report, ...argv], {
        cwd: world.dir,
        env: {...world.env, ...env},
        stdio: ['ignore', 'pipe', 'pipe'],
      })
      const exited = new Promise((resolve, reject) => {
        child.on('error', () => reject(new Error(`The benchmark needs ${TIME}. Install the "time" package.`)))
        child.on('exit', (code) => resolve({code, ms: performance.now() - started}))
      })
      const [{code, ms}, stdout, stderr] = await Promise.all([exited, text(child.stdout), text(child.stderr)])
      if (code !== expected) throw new Error(`${argv.join(' ')} exited with ${code}:\n${stderr}${stdout.slice(-2000)}`)
      return {ms, ...usageIn(fs.readFileSync(report, 'utf8')), stdout, stderr}
    },

    cc: (world, args, options) => kit.run(world, [process.execPath, BIN, ...args], options),

    /** `node -e 0`, the unit of start-up time. */
    node: (world) => kit.run(world, [process.execPath, '-e', '0']),

    /** Calls each function once a round, interleaved, and drops the first round: `{name: [result, …]}`. */
    async rounds(contenders, count = defaultRounds) {
      const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]))
      for (let round = 0; round <= count; round++)
        for (const [name, measure] of Object.entries(contenders)) {
          const result = await measure(round)
          if (round > 0) results[name].push(result)
        }
      return results
    },

    /** Each run's time as a multiple of the baseline's median. */
    multiples: (runs, baseline) => runs.map(({ms}) => ms / median(baseline.map((run) => run.ms))),

    /** The same names, each with `change(value)`. */
    forEach: (named, change) => Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value)])),

    /** A row for each contender. */
    compared: (work, unit, values, targets) =>
      Object.entries(values).map(([name, value]) => ({work: `${work}: ${name}`, value, unit, target: targets[name]})),

    async close() {
      for (const cleanUp of cleanUps.reverse()) await cleanUp()
    },
  }
  return kit
}
