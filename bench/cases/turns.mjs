import {ourAgent, peerAgents, playReads, playWrites} from '../agents.mjs'

const TURNS = 50
const WITHOUT = 'cc `--no-checkpoint`'

export default async function (kit) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, 2000)
  const peers = await peerAgents(kit, world, model)
  const turnsOf = async (agents, play) =>
    kit.forEach(await kit.rounds(kit.forEach(agents, (agent) => () => play(kit, world, model, agent, TURNS))), (runs) =>
      runs.map(({turnMs}) => turnMs),
    )
  const reads = await turnsOf({cc: ourAgent(), ...peers}, playReads)
  const writes = await turnsOf({cc: ourAgent(), [WITHOUT]: ourAgent('--no-checkpoint'), ...peers}, playWrites)
  const best = (turns, pattern) =>
    kit.peers && Math.min(...Object.keys(peers).flatMap((name) => (pattern.test(name) ? kit.median(turns[name]) : [])))
  return [
    ...kit.compared('A read turn', 'ms', reads, {cc: kit.peers && best(reads, /./) / 2}),
    ...kit.compared('A write turn', 'ms', writes, {cc: best(writes, /Claude/), [WITHOUT]: best(writes, /^pi/)}),
  ]
}
