import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {ROOT, until} from '../../support/world.mjs'

const [RED, GREEN] = [1, 2]
const never = () => new Promise(() => {})

test('/plan interactive revises and runs a plan; /plan show and /cost answer meanwhile, and Esc fails no step', async ({
  world,
  model,
}) => {
  model.script({text: '1. Add pg [low]'}, {text: '1. Add sqlite [low]\n2. Migrate [high]'}, {text: 'Added.'}, never)
  const terminal = await openRepl(world)
  terminal.submit('/plan interactive add a db')
  await terminal.choose('Something else')
  await terminal.waitFor(() => !terminal.screen().includes('Approve'))
  terminal.submit('use sqlite')
  await terminal.waitFor(/You said: use sqlite[\s\S]*Migrate/)
  await terminal.choose('Approve and carry out')
  await until(() => model.requests.length === 4)
  terminal.submit('/plan show')
  await terminal.waitFor(/\[x\] 1\. Add sqlite.*\n +\[ \] 2\./)
  terminal.submit('/cost')
  await terminal.waitFor('3 requests: 300 in, 60 out, 0 cache read, 0 cache written')
  terminal.type(KEYS.escape)
  await terminal.waitFor(/\[ \] 2\..*\n +Interrupted\. "\/plan execute" goes on/)
})

test('/auto is paused and cancelled during a round', async ({world, model}) => {
  let finish
  model.script(() => new Promise((resolve) => (finish = resolve)), never)
  const terminal = await openRepl(world)
  terminal.submit('/auto tidy up')
  await until(() => finish)
  terminal.submit('/auto pause')
  await terminal.waitFor('paused, 0 rounds: tidy up')
  finish({text: 'Some of it.'})
  await terminal.waitFor('Paused. "/auto resume" goes on.')
  terminal.submit('/auto resume')
  await until(() => model.requests.length === 2)
  terminal.submit('/auto cancel')
  await terminal.waitFor('cancelled, 1 round')
  terminal.type(KEYS.escape)
  await terminal.waitFor('Cancelled.')
})

test('/batch shows each result as it comes, and its summary after Esc', async ({world, model}) => {
  world.write('tasks.jsonl', ['one', 'two', 'three'].map((id) => JSON.stringify({id, prompt: id})).join('\n'))
  world.initGit()
  model.script({text: 'First.'}, never)
  const terminal = await openRepl(world)
  terminal.submit('/batch tasks.jsonl -j 1')
  await terminal.waitFor(() => /done +one: First\./.test(terminal.text()) && model.requests.length === 2)
  terminal.type(KEYS.escape)
  await terminal.waitFor(/1 done, 1 failed, 0 done earlier, 1 not run[\s\S]*Interrupted\./)
})

test('reports keep their shape at 40 columns, and /diff is coloured', async ({world, model}) => {
  world.write('a.txt', 'before\n')
  world.initGit()
  world.write('a.txt', 'after\n')
  model.script({text: 'Hello.'})
  const terminal = await openRepl(world, [], {columns: 40})
  terminal.submit('hi')
  await terminal.waitFor('Hello.')
  await terminal.idle()
  terminal.submit('/sessions')
  await terminal.waitFor('1 prompt')
  terminal.submit('/diff')
  await terminal.waitFor('+after')
  expect([terminal.colourOf('-before'), terminal.colourOf('+after')]).toEqual([RED, GREEN])
  expect(terminal.text()).toMatch(/\*1 {2}\w{8} {2}[\d-]+ [\d:]+\n {4}1 prompt {2}hi\n/)
  terminal.submit('/context')
  await terminal.waitFor(/(\n {2}\S( \S){9}){10}\n(\n {2}\S .* [\d.]+%){6}/)
})

test('/status tells of a newer version on disk', async ({world}) => {
  const copy = path.join(world.base, 'installed')
  for (const name of ['bin', 'dist', 'package.json', 'oclif.manifest.json'])
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), {
      recursive: true,
      filter: (file) => path.basename(file) !== '.cache',
    })
  fs.symlinkSync(fs.realpathSync(path.join(ROOT, 'node_modules')), path.join(copy, 'node_modules'))
  const terminal = await openRepl(world, world.fake([]), {bin: path.join(copy, 'bin/run.js')})
  world.write(`${copy}/package.json`, {...JSON.parse(world.read(`${copy}/package.json`)), version: '99.0.0'})
  terminal.submit('/status')
  await terminal.waitFor(/MCP: .*\n +cc 99\.0\.0 is installed, but this session still runs/)
  terminal.submit('a prompt that fails')
  await terminal.waitFor(/✗ [\s\S]*\n! cc 99\.0\.0 is installed/)
  terminal.submit('/exit')
  await terminal.ended()
})
