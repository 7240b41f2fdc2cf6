import assert from 'node:assert/strict'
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

export default async function (kit) {
  return [...(await snapshots(kit, 2000, 25, 5)), ...(await snapshots(kit, 50_000, 250, 2))]
}
