import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {ourAgent, play, playWrites} from '../agents.mjs'

const CALLS = 50

/** What checkpoints add to a turn. A command may write anywhere, so the whole tree is looked at before it and after. */
async function snapshots(kit, files, target, rounds) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, files)
  const first = await kit.cc(world, ['checkpoint', 'create'])
  const commands =
    (...flags) =>
    async (round) => {
      const calls = Array.from({length: CALLS}, (_, n) => ({
        name: 'run_shell',
        input: {command: `echo ${round}-${n} > out`},
      }))
      const run = await play(kit, world, model, ourAgent('--permission-mode', 'acceptEdits', ...flags), calls)
      assert.equal(world.read('out'), `${round}-${CALLS - 1}\n`)
      return run
    }
  const writes =
    (...flags) =>
    () =>
      playWrites(kit, world, model, ourAgent(...flags), 50)
  const runs = await kit.rounds(
    {
      shell: commands(),
      plainShell: commands('--no-checkpoint'),
      write: writes(),
      plainWrite: writes('--no-checkpoint'),
    },
    rounds,
  )
  const added = (on, off) => on.map(({turnMs}) => (turnMs - kit.median(off.map((run) => run.turnMs))) / 2)
  const size = `${files.toLocaleString('en')} files`
  return [
    {work: `The first \`cc checkpoint create\`, ${size}`, value: first.ms, unit: 'ms'},
    {work: `A snapshot around a command, ${size}`, value: added(runs.shell, runs.plainShell), unit: 'ms', target},
    {work: `A snapshot around a file tool, ${size}`, value: added(runs.write, runs.plainWrite), unit: 'ms', target},
  ]
}

/** Disk space in MB. `du` counts a hard link once, so naming `.git` first leaves out what the store shares with it. */
function storeMb(world) {
  const lines = execFileSync('du', ['-sk', world.path('.git'), world.path('~/.cc/checkpoints')], {encoding: 'utf8'})
  return (Number.parseInt(lines.split('\n')[1], 10) * 1024) / 1e6
}

async function growth(kit, work, calls, {prepare = () => {}, target}) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, 10)
  prepare(world)
  await kit.cc(world, ['checkpoint', 'create'])
  const before = storeMb(world)
  const agent = ourAgent('--permission-mode', 'acceptEdits')
  const argv = agent.argv.with(agent.argv.indexOf('--max-turns') + 1, String(calls.length + 1))
  await play(kit, world, model, {...agent, argv}, calls)
  return {work: `Growth of the checkpoint store: ${work}`, value: storeMb(world) - before, unit: 'MB', target}
}

export async function storeGrowth(kit) {
  const writes = Array.from({length: 1000}, (_, n) => ({
    name: 'write_file',
    input: {file_path: `out/f${n}.js`, content: `export const value = ${n}\n`},
  }))
  const appends = Array.from({length: CALLS}, (_, n) => ({name: 'run_shell', input: {command: `echo ${n} >> dev.log`}}))
  const lines = Array.from({length: 400_000}, (_, n) => `request ${String(n).padStart(7, '0')} answered\n`)
  return [
    await growth(kit, '1,000 writes into one folder', writes, {target: 10}),
    await growth(kit, `${CALLS} commands that each add a line to a 10 MB log`, appends, {
      prepare: (world) => world.write('dev.log', lines.join('')),
    }),
  ]
}

export default async function (kit) {
  return [
    ...(await snapshots(kit, 2000, 25, 5)),
    ...(await snapshots(kit, 50_000, 250, 2)),
    ...(await storeGrowth(kit)),
  ]
}
