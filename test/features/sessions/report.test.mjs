import {parse} from 'node-html-parser'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const REPORT = ['--report', '../report.html']
const pageOf = (world) => parse(world.read('../report.html'), {blockTextElements: {style: true}})
const textAt = (world, selector) => pageOf(world).querySelector(selector).text
const write = (path, content) => call('write_file', {file_path: path, content})

test('a failed run shows its outcome, the diff that was rolled back, and the output of its check', async ({world}) => {
  world.initGit()
  const flags = ['--verify', 'echo expected 3; false', '--verify-attempts', '1', '--rollback-on-failure']
  const run = await world.agent('Add', [...flags, ...REPORT, ...world.fake([write('a.txt', 'two\n'), {text: 'Done.'}])])
  expect(run.code).toBe(1)
  expect(world.exists('a.txt')).toBe(false)
  expect(textAt(world, 'h1')).toBe('Failed error_verification')
  expect(textAt(world, '#changes')).toMatch(/rolled back.*a\.txt.*\+two/s)
  expect(textAt(world, '#verification pre')).toContain('expected 3')
  expect((await world.cc(['session', 'export', run.json.session_id, '--html'])).stdout).toBe(
    world.read('../report.html'),
  )
})

test('each attempt of --retry-with has its own diff', async ({world, model}) => {
  world.initGit()
  model.script(write('wrong.txt', 'x\n'), {text: 'Done.'}, write('right.txt', 'y\n'), {text: 'Done.'})
  const flags = ['--verify', 'test -f right.txt', '--verify-attempts', '1', '--retry-with', 'opus']
  await world.agent('Add', [...flags, ...REPORT])
  const parts = pageOf(world).querySelectorAll('#changes h3, #changes summary b')
  expect(parts.map(({text}) => text.replace(/ · \S+/, '').trim())).toEqual([
    'Attempt 1 rolled back',
    'wrong.txt',
    'Attempt 2',
    'right.txt',
  ])
})

test('a denial names its rule, or the rule that would allow it', async ({world}) => {
  const script = [call('run_shell', {command: 'touch a'}), call('run_shell', {command: 'mkdir b'}), {text: 'No.'}]
  await world.agent('Go', ['--disallowed-tools', 'Bash(touch:*)', ...REPORT, ...world.fake(script)])
  expect(textAt(world, '#denials')).toMatch(/touch a.*Bash\(touch:\*\).*Would be allowed by: Bash\(mkdir b\)/s)
})

test('all text stays text, and the page refers to nothing outside itself', async ({world}) => {
  world.initGit()
  const text = `</pre></title>"'><img src=x><script>1</script>`
  const script = [{...write('<img src=x>.txt', text), text}, call(text, {[text]: text}), {text}]
  await world.agent(text, ['--verify', 'cat ./*.txt # <img src=x>', ...REPORT, ...world.fake(script)])
  const page = pageOf(world)
  expect(page.querySelectorAll('img, script, link, [src]')).toEqual([])
  expect(page.querySelectorAll('[href]').filter(({attributes}) => !attributes.href.startsWith('#'))).toEqual([])
  for (const part of ['title', 'header', '#changes', '#verification', '#timeline'])
    expect(page.querySelector(part).text, part).toContain(text)
})

test('neither a key nor a file that a read rule covers gets into the page or the log', async ({world, model}) => {
  world.write('private.txt', 'hidden words\n')
  world.write('notes.txt', `${world.env.ANTHROPIC_API_KEY}\n`)
  world.initGit()
  model.script({text: 'Done.'})
  const verify = ['--verify', 'echo more | tee -a private.txt notes.txt']
  const run = await world.agent('Go', [...verify, '--disallowed-tools', 'Read(private.txt)', ...REPORT])
  expect(textAt(world, '#changes')).toMatch(/notes\.txt.*\+more.*private\.txt A read rule/s)
  const raw = (await world.cc(['session', 'export', run.json.session_id, '--raw'])).stdout
  for (const secret of ['hidden words', world.env.ANTHROPIC_API_KEY])
    expect(raw + world.read('../report.html')).not.toContain(secret)
})

test('the charts of a long run keep its dearest turn, and link to it', async ({world, model}) => {
  const step = (_, index) => ({
    ...call('read_file', {file_path: 'a.txt', offset: index + 1, limit: 1}),
    usage: {input_tokens: index === 76 ? 90_000 : 100},
  })
  world.write('a.txt', Array.from({length: 200}, (_, index) => `line ${index}\n`).join(''))
  model.script(...Array.from({length: 119}, step), {text: 'Done.'})
  await world.agent('Read', ['--max-turns', '200', ...REPORT])
  const page = pageOf(world)
  expect(page.querySelectorAll('.turn[id]')).toHaveLength(120)
  const [cost, context] = page.querySelectorAll('svg')
  expect(cost.querySelector('rect[height="100.00"]').parentNode.attributes.href).toBe('#turn-77')
  expect(context.text).toContain('Turn 77: 90,000 tokens')
})

test('a run without a log still has its report', async ({world}) => {
  await world.agent('Go', ['--no-session-persistence', ...REPORT, ...world.fake([{text: 'All well.'}])])
  expect(textAt(world, 'header')).toMatch(/Succeeded.*All well/s)
})

test("a run that cannot start replaces an earlier run's report", async ({world}) => {
  await world.agent('Go', [...REPORT, ...world.fake([{text: 'All well.'}])])
  await world.agent('Go', [...REPORT, '--resume', 'ffff', ...world.fake([])])
  expect(textAt(world, 'header')).toMatch(/Failed.*No session has the id/s)
})

test.for(['.', 'a.txt/report.html'])('--report %s is refused before any request', async (path, {world, model}) => {
  world.write('a.txt', '')
  const run = await world.agent('Go', ['--report', path])
  expect(run.code).toBe(2)
  expect(run.json.result).toContain('Give --report')
  expect(model.requests).toEqual([])
})

test('the page is not written through a link that the run made', async ({world}) => {
  world.write('~/precious', 'mine')
  const verify = ['--verify', 'ln -s ~/precious report.html']
  const run = await world.agent('Go', [...verify, '--report', 'report.html', ...world.fake([{text: 'Done.'}])])
  expect(run.stderr).toContain('became a link')
  expect(world.read('~/precious')).toBe('mine')
})

test('a run that is cancelled has its report, with the diff so far', async ({world, model}) => {
  world.initGit()
  model.script(write('a.txt', 'two\n'), {stallAt: 0})
  const run = world.start(['agent', '-p', 'Add', ...REPORT])
  await until(() => model.requests.length === 2)
  run.child.kill('SIGTERM')
  await run.done
  expect(textAt(world, 'h1')).toContain('Failed')
  expect(textAt(world, '#changes')).toContain('+two')
})

test("a worktree's diff is in the report, which is written outside it", async ({world}) => {
  world.initGit()
  await world.agent('Add', ['--worktree', ...REPORT, ...world.fake([write('a.txt', 'two\n'), {text: 'Done.'}])])
  expect(textAt(world, '#changes')).toMatch(/^Changes\s*a\.txt.*\+two/s)
})

test.for([
  ['a.html', '--html'],
  ['a.jsonl', '--raw'],
])('Markdown that is exported as %s points to %s', async ([file, flag], {world}) => {
  const {json} = await world.agent('hi', world.fake([{text: 'Hi.'}]))
  expect((await world.cc(['session', 'export', json.session_id, '-o', file])).stderr).toContain(`add ${flag}`)
})
