import {ourAgent, peerAgents, play} from '../agents.mjs'

export default async function (kit) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, 2000)
  const agents = {cc: ourAgent(), ...(await peerAgents(kit, world, model))}
  const {node, ...runs} = await kit.rounds({
    node: () => kit.node(world),
    ...kit.forEach(agents, (agent) => () => play(kit, world, model, agent)),
  })
  const rows = (work, unit, figure, target) => kit.compared(work, unit, kit.forEach(runs, figure), {cc: target})
  return [
    {work: '`node -e 0`', value: node.map(({ms}) => ms), unit: 'ms'},
    ...rows('One headless prompt', '×', (all) => kit.multiples(all, node), 3.5),
    ...rows('Its peak memory', 'MiB', (all) => all.map(({mib}) => mib), 62),
    ...rows('Its first request', 'bytes', ([{firstBytes}]) => firstBytes, 12_000),
  ]
}
