import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import {claudeLine, lines} from '../../test/features/cost/support.mjs'

const LINES_A_FILE = 1000
const MODELS = ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5']
const REPORT = ['cost', '--claude-code', '--by', 'day', '--json']

/** Claude Code logs of about 790 bytes a line, over 90 days. Every line is a request of its own. */
export function writeClaudeLogs(world, count) {
  const text = 'A reply of the usual length, "quoted" here and there.\n'.repeat(7)
  const usage = {
    input_tokens: 10,
    output_tokens: 200,
    cache_read_input_tokens: 30_000,
    cache_creation_input_tokens: 500,
  }
  for (let first = 0; first < count; first += LINES_A_FILE) {
    const replies = Array.from({length: LINES_A_FILE}, (_, at) => {
      const timestamp = new Date(Date.UTC(2026, 8, 1) + ((first + at) / count) * 90 * 86_400_000).toISOString()
      return claudeLine(`msg_${first + at}`, usage, {model: MODELS[at % 3], text, timestamp})
    })
    world.write(`~/.claude/projects/p${(first / LINES_A_FILE) % 20}/s${first}.jsonl`, lines(replies))
  }
}

async function overLogs(kit, count, rounds) {
  const world = kit.world()
  writeClaudeLogs(world, count)
  const ccusage = () => kit.run(world, [path.join(kit.peers, 'ccusage'), 'claude', 'daily', '--json', '--offline'])
  const {first, second, peer} = await kit.rounds(
    {
      first: () => {
        fs.rmSync(world.path('~/.cc/cache'), {recursive: true, force: true})
        return kit.cc(world, REPORT)
      },
      second: () => kit.cc(world, REPORT),
      ...(kit.peers && {peer: ccusage}),
    },
    rounds,
  )
  for (const {stdout} of [...first, ...second]) assert.equal(JSON.parse(stdout).total.output_tokens, count * 200)
  for (const {stdout} of peer ?? []) assert.equal(JSON.parse(stdout).totals.outputTokens, count * 200)
  world.remove()
  const peerMs = peer && kit.median(peer.map(({ms}) => ms))
  const work = `\`cc cost --claude-code\`, ${count.toLocaleString('en')} lines`
  return [
    {work: `${work}, first run`, value: first.map(({ms}) => ms), unit: 'ms', target: peerMs},
    {
      work: `${work}, second run`,
      value: second.map(({ms}) => ms),
      unit: 'ms',
      target: peer ? Math.min(1000, peerMs / 5) : 1000,
    },
    {work: `${work}, peak memory`, value: [...first, ...second].map(({mib}) => mib), unit: 'MiB', target: 200},
    ...(peer ? ['ms', 'MiB'] : []).map((unit) => ({
      work: `ccusage on the same lines`,
      value: peer.map((run) => run[unit.toLowerCase()]),
      unit,
    })),
  ]
}

export default async function (kit) {
  const world = kit.world()
  const model = await kit.model(world)
  model.otherwise = {text: 'The answer.'}
  await kit.cc(world, ['agent', '-p', 'Say hello'])
  const {node, cc} = await kit.rounds({node: () => kit.node(world), cc: () => kit.cc(world, ['cost'])})
  for (const {stdout} of cc) assert.match(stdout, /Total +1 /)
  return [
    {work: '`cc cost`', value: kit.multiples(cc, node), unit: '×', target: 4},
    ...(await overLogs(kit, 100_000, 5)),
    ...(await overLogs(kit, 1_000_000, 2)),
  ]
}
