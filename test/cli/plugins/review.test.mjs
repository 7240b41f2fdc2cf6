import {beforeEach, expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'

const FINDING = {
  path: 'a b.js',
  line: 2,
  severity: 'high',
  title: 'Runs input',
  body: 'Ask @octocat.',
  suggestion: 'parse(input)',
}
const found = (...findings) => ({text: `Here they are.\n\`\`\`json\n${JSON.stringify({findings})}\n\`\`\``})

function commit(world, files) {
  for (const [name, text] of Object.entries(files)) world.write(name, text)
  world.git('add', '-A')
  world.git('commit', '-qm', 'Change')
}

beforeEach(({world}) => {
  world.write('a b.js', 'start()\n')
  world.initGit()
  world.git('switch', '-qc', 'work')
  commit(world, {'a b.js': 'start()\neval(input)\n'})
})

test.for([['/review'], ['/review --base main'], ['/review --commit HEAD']])(
  '%s gives findings as data',
  async ([line], {world, model}) => {
    model.script(found(FINDING))
    const run = await world.agent(line, [], {input: 'The description.'})
    expect(model.textOf()).toMatch(/2 \+eval\(input\)[\s\S]*The description\./)
    expect(run.json.structured_output).toEqual({findings: [FINDING]})
    expect(run.code).toBe(0)
  },
)

test.for([
  ['a finding at the limit', 'medium', {severity: 'Medium'}, 1],
  ['a finding below it', 'high', {severity: 'medium'}, 0],
  ['an unknown severity', 'high', {severity: 'catastrophic'}, 1],
  ['a finding outside the diff', 'low', {line: 40}, 0],
])('%s under --fail-on %s', async ([, least, change, code], {world}) => {
  expect((await world.agent(`/review --fail-on ${least}`, world.fake([found({...FINDING, ...change})]))).code).toBe(
    code,
  )
})

test('an answer that is not data does not pass --fail-on', async ({world}) => {
  const run = await world.agent('/review --fail-on high', world.fake([{text: 'It is broken.'}, {text: 'As I said.'}]))
  expect(run.json.subtype).toBe('error_verification')
})

test('a file that was left out is named, and fails --fail-on', async ({world}) => {
  commit(world, {'.env': 'KEY=1\n'})
  const run = await world.agent('/review --fail-on high', world.fake([found()]))
  expect(run.code).toBe(1)
  expect(run.json.structured_output.left_out).toMatchObject([{path: '.env'}])
})

test('.gitattributes cannot hide a file', async ({world, model}) => {
  commit(world, {'.gitattributes': '*.js -diff\n'})
  model.script(found())
  await world.agent('/review')
  expect(model.textOf()).toContain('+eval(input)')
})

test('a large diff is reviewed in parts, with every line in one', async ({world, model}) => {
  commit(world, {'big.js': Array.from({length: 6000}, (_, n) => `const value${n} = compute(${n})\n`).join('')})
  model.otherwise = found(FINDING)
  const run = await world.agent('/review --base main')
  expect(model.requests.length).toBeGreaterThan(1)
  expect(JSON.stringify(model.requests).match(/const value\d+/g)).toHaveLength(6000)
  expect(run.json.structured_output).toEqual({findings: [FINDING]})
})

test.for([['/review'], ['/review --base main'], ['/review --commit HEAD']])(
  '%s in a shallow clone says what to fetch',
  async ([line], {world}) => {
    world.git('clone', '-q', '--depth=1', `file://${world.dir}`, world.path('~/shallow'))
    world.git('-C', world.path('~/shallow'), 'update-ref', '-d', '--no-deref', 'refs/remotes/origin/HEAD')
    const run = await world.agent(line, world.fake([]), {cwd: '~/shallow'})
    expect(run.code).toBe(1)
    expect(run.json.result).toContain('git fetch --')
  },
)

test('--sarif writes each finding with its place', async ({world}) => {
  await world.agent('/review --sarif ../out/review.sarif', world.fake([found(FINDING)]))
  const log = JSON.parse(world.read('../out/review.sarif'))
  const place = {artifactLocation: {uri: 'a%20b.js'}, region: {startLine: 2}}
  expect(log).toMatchObject({
    version: '2.1.0',
    runs: [{results: [{level: 'error', locations: [{physicalLocation: place}]}]}],
  })
})

/** Keeps the posted reviews in a file, and serves their comments back. */
const GH = String.raw`#!/usr/bin/env node
const fs = require('node:fs'), args = process.argv.slice(2), file = process.env.HOME + '/posted'
const git = (...words) => require('node:child_process').execFileSync('git', words).toString()
if (process.env.CLICOLOR_FORCE) process.stdout.write('\x1b[1m')
if (args[1] === 'view') console.log(JSON.stringify({url: 'https://github.com/o/r/pull/7', headRefOid: git('rev-parse', 'HEAD').trim()}))
else if (args[1] === 'diff') console.log(git('diff', 'main...'))
else if (args.includes('POST')) fs.appendFileSync(file, fs.readFileSync(0) + '\n')
else if (fs.existsSync(file)) console.log(fs.readFileSync(file, 'utf8').replaceAll('<', '\\u003c'))
`

async function post(world, ...findings) {
  world.write('~/bin/gh', GH, {mode: 0o755})
  const env = {PATH: `${world.path('~/bin')}:${world.env.PATH}`}
  await world.agent('/review --pr 7 --post', world.fake([found(...findings)]), {env})
  return jsonLines(world.read('~/posted'))
}

test('--post makes one review with a suggestion, and mentions nobody', async ({world}) => {
  const [review] = await post(world, FINDING)
  expect(review).toMatchObject({event: 'COMMENT', comments: [{path: 'a b.js', line: 2, side: 'RIGHT'}]})
  expect(review.comments[0].body).toContain('```suggestion\nparse(input)\n```')
  expect(review.comments[0].body).not.toMatch(/@\w/)
})

test('gh is not left to colour the JSON that a review reads', async ({world}) => {
  world.env.CLICOLOR_FORCE = '1'
  expect(await post(world, FINDING)).toHaveLength(1)
})

test('--post repeats no finding on a later push', async ({world}) => {
  await post(world, FINDING)
  commit(world, {'a b.js': 'start()\nlog(secret)\neval(input)\n'})
  const reviews = await post(world, {...FINDING, line: 3, title: 'Reworded'}, {...FINDING, title: 'Logs a secret'})
  expect(reviews[1].comments).toMatchObject([{line: 2}])
})

test.for([[{line: null}], [{line: 'L2'}], [{path: 'c.js'}], [{path: 'src\\c.js:2'}]])(
  'a finding placed as %j still counts',
  async ([change], {world}) => {
    commit(world, {'src/c.js': 'one\ntwo\n'})
    const finding = {...FINDING, path: 'src/c.js', ...change}
    const run = await world.agent('/review --fail-on high', world.fake([found(finding)]))
    expect(run.json.structured_output.findings).toMatchObject([{path: 'src/c.js'}])
    expect(run.code).toBe(1)
  },
)

test('findings that name no file do not pass for none', async ({world}) => {
  const reply = found('It runs its input.')
  expect((await world.agent('/review --fail-on high', world.fake([reply, reply]))).code).toBe(1)
})

test('in CI, a file that an earlier step touched does not stand in for the branch', async ({world, model}) => {
  commit(world, {'CLAUDE.md': "The head's rules.\n"})
  world.write('CLAUDE.md', "The base's rules.\n")
  model.script(found())
  await world.agent('/review', [], {env: {CI: 'true', GITHUB_BASE_REF: 'main'}})
  expect(model.textOf()).toMatch(/\+The head's rules[\s\S]*\+eval\(input\)[\s\S]*\+The base's rules/)
})

test("a pull request's job that checked out the base fails --fail-on", async ({world}) => {
  world.git('switch', '-q', 'main')
  const run = await world.agent('/review --fail-on high', world.fake([]), {env: {GITHUB_BASE_REF: 'main'}})
  expect(run.json.result).toContain('found no change')
  expect(run.code).toBe(1)
})

test('code that git takes for binary is left out, and a picture is not', async ({world}) => {
  commit(world, {'run.ps1': Buffer.from('\ufeffiex $input', 'utf16le'), 'a.png': Buffer.from([0, 1])})
  const run = await world.agent('/review --fail-on high', world.fake([found()]))
  expect(run.json.structured_output.left_out).toMatchObject([{path: 'run.ps1'}])
})

test('a shallow clone whose origin/HEAD is the branch itself says what to fetch', async ({world}) => {
  world.git('clone', '-q', '--depth=1', `file://${world.dir}`, world.path('~/clone'))
  const run = await world.agent('/review', world.fake([]), {cwd: '~/clone'})
  expect(run.json.result).toContain('git fetch --unshallow')
})
