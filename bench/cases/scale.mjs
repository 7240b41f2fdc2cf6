// Ten times the size may cost ten times as much, and no more.
import assert from 'node:assert/strict'
import {randomUUID} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import {ROOT} from '../../test/support/world.mjs'
import {ourAgent, play, playReads, playWrites} from '../agents.mjs'

const MCP_SERVER = path.join(ROOT, 'test/features/mcp/support/scripted-server.mjs')

async function place(kit, files) {
  const world = kit.world()
  const model = await kit.model(world)
  kit.repository(world, files)
  return [kit, world, model]
}

async function withSessions(kit, count) {
  const at = await place(kit, 10)
  await play(...at, ourAgent())
  const log = kit.sessionLog(at[1])
  for (let n = 1; n < count; n++) fs.copyFileSync(log, path.join(path.dirname(log), `${randomUUID()}.jsonl`))
  return () => play(...at, ourAgent())
}

async function growth(kit, work, small, large, target = 10) {
  const runs = await kit.rounds({small, large}, 5)
  const times = (key) => runs.large.map((run) => run[key] / kit.median(runs.small.map((one) => one[key])))
  return [
    {work: `${work}: processor time`, value: times('cpuMs'), unit: 'times', target},
    {work: `${work}: memory`, value: times('mib'), unit: 'times', target},
  ]
}

export default async function (kit) {
  const [usual, huge] = [await place(kit, 2000), await place(kit, 20_000)]
  const reads = (count) => () => playReads(...usual, ourAgent(), count)
  const writes = (at) => () => playWrites(...at, ourAgent(), 50)
  const tools = (count) => async () => {
    const mcpServers = {many: {command: process.execPath, args: [MCP_SERVER, JSON.stringify({count})]}}
    // An unattended run is offered only the tools that it may call.
    const allowed = ['--settings', JSON.stringify({permissions: {allow: ['mcp__many']}})]
    const run = await play(...usual, ourAgent('--mcp-config', JSON.stringify({mcpServers}), ...allowed))
    assert.match(run.last, /many/)
    return run
  }
  const rounds = (count) => async () => {
    usual[2].otherwise = {text: 'Not yet.'}
    const run = await kit.cc(usual[1], ['loop', '--every', '1ms', '-n', String(count), '--json', 'Is it up?'])
    usual[2].requests.length = 0
    assert.equal(JSON.parse(run.stdout).iterations, count)
    return run
  }
  const loops = await kit.rounds({some: rounds(1000), more: rounds(3000)}, 1)
  return [
    ...(await growth(kit, '500 read turns against 50', reads(50), reads(500))),
    ...(await growth(kit, '50 writes among 20,000 files against 2,000', writes(usual), writes(huge))),
    ...(await growth(kit, '500 MCP tools against 50', tools(50), tools(500))),
    ...(await growth(
      kit,
      'A prompt with 10,000 sessions stored against 1',
      await withSessions(kit, 1),
      await withSessions(kit, 10_000),
      1.1,
    )),
    {work: '`cc loop`, 1,000 prompts: peak memory', value: loops.some[0].mib, unit: 'MiB'},
    {work: '`cc loop`, 3,000 prompts: peak memory', value: loops.more[0].mib, unit: 'MiB'},
  ]
}
