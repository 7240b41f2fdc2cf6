import assert from 'node:assert/strict'

const COMMANDS = [
  [['--version'], /^cc-agent\//, 1.5],
  [['checkpoint', 'list'], /cp0001/, 4],
  [['permissions', 'test', 'Bash', 'git status && npm test'], /npm test/, 4],
]

export default async function (kit) {
  const world = kit.world()
  kit.repository(world, 2000)
  await kit.cc(world, ['checkpoint', 'create'])
  const contenders = COMMANDS.map(([args], index) => [index, () => kit.cc(world, args)])
  const {node, ...runs} = await kit.rounds({node: () => kit.node(world), ...Object.fromEntries(contenders)})
  return COMMANDS.map(([args, expected, target], index) => {
    for (const {stdout} of runs[index]) assert.match(stdout, expected)
    return {work: `\`cc ${args.slice(0, 2).join(' ')}\``, value: kit.multiples(runs[index], node), unit: '×', target}
  })
}
