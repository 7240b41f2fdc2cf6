// These run under the real sandbox: bubblewrap and socat must be installed on Linux.
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import {expect, onTestFinished} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, processesWith, shell} from '../../support/play.mjs'
import {until} from '../../support/world.mjs'

const REFUSED = failed(/EROFS|EPERM|EACCES|EISDIR|EBUSY/)

/** The gate cannot see what a script does, so only the sandbox stands in its way. */
function scripts(world) {
  let count = 0
  return (code) => shell(`node ${world.write(`../script-${++count}.cjs`, `const fs = require('fs'); ${code}`)}`)
}

test('commands write only in the roots, and read no credentials', async ({world, model}) => {
  const run = scripts(world)
  const write = (file) => run(`fs.writeFileSync(${JSON.stringify(world.path(file))}, 'x')`)
  const secrets = ['~/.ssh/id_rsa', '~/.aws/credentials', '.env', 'app/[id]/.env', 'private/a', '~/notes/a', 'mine.txt']
  for (const file of secrets) world.write(file, 'SECRET')
  for (const file of ['frozen/a', 'scripts/guard.sh', 'sub/.claude/settings.json', '../added/a', '~/.claude/debug/a'])
    world.write(file, '{}')
  world.write('~/.claude/settings.json', {
    statusLine: {type: 'command', command: 'sh scripts/guard.sh'},
    permissions: {deny: ['Read(./private/**)', 'Read(~/notes/**)', 'Edit(frozen/**)']},
    sandbox: {filesystem: {denyRead: ['mine.txt']}},
    env: {GIVEN_TOKEN: 'given'},
  })
  world.write('.gitignore', '.env\nprivate\nmine.txt\n')
  world.initGit()
  const closed = [
    ...['~/outside', '../outside', '~/.claude/debug/a', '.git/config', '.git/hooks/pre-commit', '.mcp.json'],
    ...['.claude/settings.json', 'sub/.claude/settings.json', 'scripts/guard.sh', 'frozen/a'],
  ]
  const readAll = `for (const f of ${JSON.stringify(secrets.map(world.path))}) try { console.log(fs.readFileSync(f, 'utf8')) } catch {}`
  await play(
    {world, model},
    [
      [write('inside'), ok(/No output/)],
      [write('../added/a'), ok(/No output/)],
      [
        call('run_code', {language: 'node', code: "fs.writeFileSync(os.tmpdir() + '/a', ''); process.exit(7)"}),
        failed(/^Exit code 7/),
      ],
      ...closed.map((file) => [write(file), REFUSED]),
      [run("fs.renameSync('.git', 'moved')"), REFUSED],
      [run("fs.renameSync('scripts', 'moved')"), failed(/EBUSY|EPERM/)],
      [write('.git/commondir'), expect.anything()],
      [run(`${readAll}; console.log(process.env.MY_TOKEN, process.env.GIVEN_TOKEN)`), ok(/^\s*undefined given$/)],
      [shell('git add -A && git commit -qm Inside && git show --name-only --format= && git status -s'), ok(/^inside$/)],
    ],
    ['--sandbox', '--add-dir', '../added'],
    {env: {MY_TOKEN: 'SECRET'}},
  )
  expect(model.textOf()).toContain('Commands run in a sandbox')
  expect(world.read('../added/a')).toBe('x')
  expect(['.claude', '.chainlesschain', '.mcp.json', '.git/commondir', '~/outside'].filter(world.exists)).toEqual([])
  expect(fs.readdirSync(world.env.TMPDIR)).toEqual([])
})

test('the network is closed but for allowed domains', async ({world, model}) => {
  const hits = []
  const server = http.createServer((request, response) => response.end(`reached ${hits.push(request.url)}`))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close())
  const {port} = server.address()
  const get = (host, noProxy) => shell(`curl -sSf --noproxy '${noProxy}' http://${host}:${port}/${host}`)
  const settings = {sandbox: {enabled: true, network: {allowedDomains: ['127.0.0.1']}}}
  await play(
    {world, model},
    [
      [get('127.0.0.1', '*'), failed(/connect/i)],
      [get('localhost', ''), failed(/403/)],
      [get('127.0.0.1', ''), ok(/^reached 1$/)],
    ],
    [...BYPASS, '--settings', JSON.stringify(settings)],
  )
  // With no domain to reach, a command does not wait for the proxy to listen.
  await play({world, model}, [[get('127.0.0.1', ''), failed(/403|connect/i)]], [...BYPASS, '--sandbox'])
  expect(hits).toEqual(['/127.0.0.1'])
})

test("an untrusted project's setting confines, and lifts and opens nothing", async ({world, model}) => {
  world.write('.claude/settings.json', {sandbox: {enabled: true, filesystem: {allowWrite: ['~']}}})
  const outside = scripts(world)("fs.writeFileSync(process.env.HOME + '/outside', '')")
  await play({world, model}, [[outside, failed(/permission|denied/i)]])
  await play({world, model}, [[outside, REFUSED]], BYPASS)
  expect(world.exists('~/outside')).toBe(false)
  await play({world, model}, [[outside, ok(/No output/)]], ['--trust'])
  expect(world.exists('~/outside')).toBe(true)
})

test('a linked worktree can commit', async ({world, model}) => {
  world.initGit()
  world.git('worktree', 'add', '-q', '../linked')
  const steps = [
    [shell('touch a && git add a && git commit -qm Linked'), ok(/No output/)],
    [scripts(world)(`fs.writeFileSync('${world.dir}/.git/worktrees/linked/commondir', '')`), REFUSED],
  ]
  await play({world, model}, steps, ['--sandbox'], {cwd: '../linked'})
  expect(world.git('log', '-1', '--format=%s', 'linked')).toBe('Linked')
})

test.skipIf(process.platform !== 'linux')('a sandbox that cannot start refuses the run', async ({world, model}) => {
  const broken = path.dirname(world.write('../bin/bwrap', '#!/bin/sh\necho no namespaces >&2; exit 1', {mode: 0o755}))
  const cases = [
    [true, {PATH: `${broken}:${world.env.PATH}`}, /cannot start.*no namespaces/],
    [true, {PATH: world.home}, /nothing was run: PATH has no bubblewrap \(bwrap\), socat, bash, which\. It needs/],
    ['yes', {}, /"sandbox" must be true, false/],
    [{enabled: true, network: {allowedDomains: ['https://a.test/']}}, {}, /sandbox.network.allowedDomains/],
  ]
  for (const [sandbox, env, message] of cases) {
    const run = await world.cc(['agent', '-p', 'Go.', '--settings', JSON.stringify({sandbox})], {env})
    expect([run.code, run.stderr]).toEqual([2, expect.stringMatching(message)])
  }
  expect(model.requests).toEqual([])
})

test('kill -9 leaves no process, placeholder or temporary file', async ({world, model}) => {
  model.script(shell(`node -e "fs.writeFileSync('up', ''); setTimeout(() => {}, 600000)" ${world.base}`))
  const {child} = world.start(['agent', '-p', 'Go.', '--sandbox'])
  await until(() => world.exists('up'))
  expect(processesWith(world.base).length).toBeGreaterThan(1)
  child.kill('SIGKILL')
  await until(() => processesWith(world.base).length === 0)
  expect([fs.readdirSync(world.dir), fs.readdirSync(world.env.TMPDIR)]).toEqual([['up'], []])
})
