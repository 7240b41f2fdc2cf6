import {spawnSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import {parse} from 'yaml'
import {ACTION, outputsIn, runAction} from '../support/action.mjs'
import {call, test} from '../support/fixtures.mjs'
import {copyOfThisTree} from '../support/npm.mjs'
import {ROOT} from '../support/world.mjs'

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8')

test("a pull request runs under the base's rules and hook scripts, and gets its own files back", ({world}) => {
  const hooks = {PreToolUse: [{hooks: [{type: 'command', command: 'sh ./tools/guard.sh'}]}]}
  world.write('.claude/settings.json', {hooks, permissions: {allow: ['Bash(touch by-base)']}})
  world.write('tools/guard.sh', 'touch ~/base-guard')
  world.write('AGENTS.md', 'base')
  world.initGit()
  const base = world.git('rev-parse', 'HEAD')
  world.write('.claude/settings.json', {permissions: {allow: ['Bash']}})
  world.write('.claude/settings.local.json', {permissions: {allow: ['Bash']}})
  world.write('tools/guard.sh', 'touch ~/head-guard')
  world.git('rm', '-q', 'AGENTS.md')
  world.git('add', '-Af')
  world.git('commit', '-qm', 'Head')

  const answer = 'EOF\nsubtype=success\n</pre><img src=x>'
  const script = [
    call('run_shell', {command: 'touch by-base'}),
    call('run_shell', {command: 'touch by-head'}),
    {text: answer},
  ]
  const inputs = {prompt: 'go', input: '$(touch injected) /exit', args: world.fake(script).join(' ')}
  const run = runAction(world, inputs, 'pull_request', {pull_request: {base: {sha: base}}})
  expect([run.status, run.outputs]).toMatchObject([
    1,
    {subtype: 'error_permission_denied', denials: '1', 'changed-files': '["by-base"]'},
  ])
  expect(Object.keys(run.outputs)).toEqual(Object.keys(ACTION.outputs))
  expect(run.summary).toMatch(/cc failed[\s\S]*by-base[\s\S]*Bash\(touch by-head\)[\s\S]*tools\/guard.sh/)
  expect([world.exists('~/base-guard'), world.exists('~/head-guard'), world.git('status', '--short')]).toEqual([
    true,
    false,
    '?? by-base',
  ])

  const passing = runAction(world, {...inputs, 'fail-on-denial': 'false'}, 'pull_request', {
    pull_request: {base: {sha: base}},
  })
  expect([passing.status, passing.outputs.result, passing.outputs.subtype]).toEqual([0, answer, 'success'])
  expect(passing.summary).not.toContain('<img')
})

test('a comment takes the default branch from the remote, and runs nothing without it', ({world}) => {
  world.initGit()
  world.git('clone', '-q', '--bare', '.', world.path('~/origin'))
  world.write('.claude/settings.json', {hooks: {SessionStart: [{hooks: [{type: 'command', command: 'touch ~/ran'}]}]}})
  world.git('add', '-A')
  world.git('commit', '-qm', 'A head that is called main too')
  const run = () =>
    runAction(world, {prompt: 'go', args: world.fake([{text: 'ok'}]).join('\n')}, 'issue_comment', {
      repository: {default_branch: 'main'},
    })
  expect(run()).toMatchObject({status: 2, stderr: expect.stringContaining('fetch-depth')})
  world.git('remote', 'add', 'origin', world.path('~/origin'))
  expect([run().status, world.exists('~/ran')]).toEqual([0, false])
})

test('no workflow puts an expression in a shell line, or gives the action an input that it lacks', () => {
  const examples = fs.readdirSync(path.join(ROOT, 'examples/ci')).filter((name) => name.startsWith('cc-'))
  const jobs = examples.flatMap((name) => Object.values(parse(read(`examples/ci/${name}`)).jobs))
  const steps = [ACTION.runs, ...jobs].flatMap((job) => job.steps)
  expect(steps.filter(({run}) => /\$\{\{/.test(run))).toEqual([])
  const given = steps.filter(({uses}) => uses?.includes('/cc@')).flatMap((step) => Object.keys(step.with))
  expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining([...given, 'prompt']))
})

test('the report of a failed run is handed to the upload step, from outside the checkout', ({world}) => {
  world.initGit()
  const args = world.fake([{text: 'Done.'}]).join(' ')
  const run = runAction(world, {prompt: 'go', verify: 'false', args: `${args}\n--verify-attempts 1`}, 'push', {})
  expect(run.status).toBe(1)
  expect(world.read(run.outputs['report-file'])).toContain('error_verification')
  expect(run.summary).toContain(run.outputs['report-artifact'])
  expect(world.git('status', '--short')).toBe('')
  const upload = ACTION.runs.steps.find(({uses}) => uses?.startsWith('actions/upload-artifact'))
  expect(upload.if).toMatch(/^always\(\)/)
  expect(upload.with.path).toContain('steps.cc.outputs.report-file')
})

test('"report: false" leaves nothing to upload', ({world}) => {
  world.initGit()
  const run = runAction(
    world,
    {prompt: 'go', report: 'false', args: world.fake([{text: 'Done.'}]).join(' ')},
    'push',
    {},
  )
  expect(run.status).toBe(0)
  expect(run.outputs['report-file']).toBe('')
})

test('the cached build is named after its source', ({world}) => {
  const folder = copyOfThisTree(world.path('~/action'))
  function key() {
    const env = {...world.env, GITHUB_OUTPUT: world.write('~/output', '')}
    spawnSync(process.execPath, [path.join(folder, 'action', 'cache.mjs')], {env})
    return outputsIn(world.read('~/output')).key
  }
  const keys = [key()]
  for (const file of ['README.md', 'src/index.ts', 'plugins/git/package.json', 'package-lock.json']) {
    fs.appendFileSync(path.join(folder, file), '\n')
    keys.push(key())
  }
  expect([keys[1], new Set(keys).size]).toEqual([keys[0], 4])
})
