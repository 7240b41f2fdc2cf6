import assert from 'node:assert/strict'

export default async function (kit) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, 2000)
  model.otherwise = {text: 'The answer.'}

  const {node, cc} = await kit.rounds({
    node: () => kit.node(world),
    cc: () => kit.cc(world, ['agent', '-p', 'Say hello']),
  })
  for (const {stdout} of cc) assert.equal(stdout, 'The answer.\n')
  return [
    {work: '`node -e 0`', value: node.map(({ms}) => ms), unit: 'ms'},
    {work: 'One headless prompt, 2,000 files', value: kit.multiples(cc, node), unit: '×', target: 5},
    {work: 'One headless prompt, peak memory', value: cc.map(({mib}) => mib), unit: 'MiB', target: 75},
    {work: 'The first request', value: model.received[0].bytes, unit: 'bytes', target: 12_000},
  ]
}
