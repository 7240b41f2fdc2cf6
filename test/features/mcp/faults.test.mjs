import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {isRunning, until} from '../../support/world.mjs'
import {BYPASS, configFlags, converse, listen, scripted, toolNames} from './support/servers.mjs'

test('each broken server is named, and the rest work', async ({world, model}) => {
  const {origin} = await listen((_, response) => response.writeHead(500).end('<html>'))
  const servers = {
    noisy: scripted({banner: 'Listening on \u001b[31mstdio'}),
    modern: scripted({modern: true}),
    crash: scripted({crash: 'no DATABASE given'}),
    flood: scripted({flood: 33 * 1024 * 1024, silent: true}),
    endless: scripted({endless: true}),
    absent: {command: 'no-such-program'},
    broken: {url: `${origin}/mcp?key=s3cret`, headers: {'X-Key': '${NOT_SET}'}},
  }
  model.script({tools: [{name: 'mcp__noisy__act'}, {name: 'mcp__modern__act'}]}, {text: 'done'})
  const {code, stderr} = await world.agent('go', [...configFlags(servers), ...BYPASS])
  expect(code).toBe(0)
  expect(model.resultsOf().map(({text}) => text)).toEqual(['act got {}', 'act got {}'])
  for (const warning of [
    /"noisy" printed something that is not MCP.*Listening/,
    /"crash" is not available: it exited with code 1 \(Error: no DATABASE given\)/,
    /"flood" is not available: it sent a message over the limit/,
    /"endless" is not available: .* over the limit of 1000 pages/,
    /"absent" is not available: the command "no-such-program" was not found/,
    /"broken" uses \$\{NOT_SET\}, which is not set/,
    /"broken" is not available: it answered HTTP 500/,
  ])
    expect(stderr).toMatch(warning)
  expect(stderr).not.toContain('\u001b')
  expect(stderr).not.toContain('s3cret')
})

test('a silent server holds a headless run only up to a limit', async ({world, model}) => {
  const flags = configFlags({slow: scripted({silent: true})})
  model.script({text: 'done'})
  const [waited, timedOut] = await Promise.all([
    world.agent('go', flags, {env: {MCP_TIMEOUT: '300'}}),
    world.agent('go', [...flags, '--timeout', '1'], {env: {MCP_TIMEOUT: '600000'}}),
  ])
  expect(waited.json.result).toBe('done')
  expect(waited.stderr).toContain('"slow" is not available: it did not start within 0.3 s')
  expect(timedOut.json.subtype).toBe('error_timeout')
})

test('a server that dies or hangs fails one call; only new tools change the prefix', async ({world, model}) => {
  const act = (input) => call('mcp__s__act', input)
  model.script(act({die: true}), act({}), act({add: 'later'}), {text: 'one'}, act({hang: true}), {text: 'two'})
  const talk = converse(world, [...configFlags({s: {...scripted(), timeout: 3000}}), ...BYPASS])
  await talk.say('one')
  await talk.say('two')
  const {stderr} = await talk.end()
  expect(model.resultsOf().map(({text}) => text)).toEqual([
    'MCP server "s" failed: it exited with code 3.',
    'act got {}',
    'act got {"add":"later"}',
    'MCP server "s" failed: it did not answer within 3 s.',
  ])
  expect(stderr).toContain('MCP server "s" stopped: it exited with code 3')
  expect(toolNames(model, 2)).toEqual(toolNames(model, 0))
  expect(toolNames(model)).toContain('mcp__s__later')
})

test.for(['end', 'SIGTERM', 'SIGKILL'])('no server, nor its child, outlives us: %s', async (how, {world, model}) => {
  model.script(how === 'end' ? {text: 'done'} : {text: 'never', stallAt: 10})
  const flags = configFlags({s: scripted({pidFile: world.path('pids')})})
  const {child, done} = world.start(['agent', '-p', 'go', ...flags])
  await until(() => model.requests.length > 0)
  if (how !== 'end') child.kill(how)
  await done
  const running = () => world.read('pids').split(' ').filter(isRunning)
  if (how === 'SIGKILL') await until(() => running().length === 0)
  expect(running()).toEqual([])
})
