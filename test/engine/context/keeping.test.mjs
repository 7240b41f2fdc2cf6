import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'

const small = (more) => ['--settings', JSON.stringify({llm: {contextWindow: 32_000}, ...more})]
const buried = (words) => `${'Background.\n'.repeat(80)}${words}\n${'Details.\n'.repeat(80)}`
const isHandOff = (request) => JSON.stringify(request.messages.at(-1)).includes('write a hand-off note')

/** Replies that each read about 4,000 tokens. */
const reads = (world, count) =>
  Array.from({length: count}, (_, n) =>
    call('read_file', {file_path: world.write(`f${n}.txt`, `a line of file ${n}, of some length\n`.repeat(440))}),
  )
/** Replies whose weight is in the model's own words, which no cut of tool output reaches. */
const musings = (world, count) =>
  Array.from({length: count}, (_, n) => ({
    text: `Thought ${n}. `.repeat(900),
    ...call('read_file', {file_path: world.write(`m${n}.txt`, `${n}`)}),
  }))

/** Plays the replies, and answers each request for a hand-off note with `note`. */
function play(model, replies, note = {text: 'THE NOTE'}) {
  const left = [...replies]
  model.otherwise = (request) => (isHandOff(request) ? note : (left.shift() ?? {text: 'done'}))
}

test.for([
  ['cut', reads],
  ['folded', musings],
])('an attachment, a skill and a report stay whole when the work is %s', async ([, work], {world, model}) => {
  world.write('spec.md', buried('THE SPEC'))
  world.write('.claude/skills/ship/SKILL.md', buried('THE SKILL'))
  const start = [
    call('run_skill', {name: 'ship'}),
    call('spawn_sub_agent', {prompt: 'look'}),
    {text: buried('THE REPORT')},
  ]
  play(model, [...start, ...work(world, 16)])
  await world.agent('build @spec.md', small())
  for (const kept of ['was compacted', 'THE SPEC', 'THE SKILL', 'THE REPORT']) expect(model.textOf()).toContain(kept)
})

test('the log of an outdated check goes, and the attachment stays', async ({world, model}) => {
  world.write('spec.md', buried('THE SPEC'))
  world.write('check.sh', 'echo x >> runs; seq -f "run $(wc -l < runs) fails at %g of many" 700; exit 1')
  const [first, ...rest] = reads(world, 6)
  play(model, [{text: 'done'}, first, {text: 'done'}, ...rest])
  await world.agent('build @spec.md', [...small(), '--verify', 'sh check.sh'])
  expect(model.textOf()).toContain('THE SPEC')
  expect(model.textOf()).not.toContain('run 1 fails at 100 ')
  expect(model.textOf()).toContain('run 2 fails at 700 ')
})

test('the results of the last two replies are never cut while they fit', async ({world, model}) => {
  play(model, reads(world, 14))
  await world.agent('go', small())
  const lastTwo = model.requests.flatMap((_, index) => model.resultsOf(index).slice(-2))
  expect(model.textOf()).toContain('removed by compaction')
  expect(lastTwo.filter(({text}) => text.includes('removed by compaction'))).toEqual([])
})

test('no hand-off note is paid for when cutting output is enough', async ({world, model}) => {
  play(model, reads(world, 14))
  await world.agent('go', small())
  expect(model.textOf()).toContain('was compacted')
  expect(model.requests.filter(isHandOff)).toEqual([])
})

test('a hand-off note stands for the work that is folded', async ({world, model}) => {
  play(model, musings(world, 12))
  const {json} = await world.agent('go', small())
  expect(json.result).toBe('done')
  expect(JSON.stringify(model.requests.find(isHandOff))).toContain('Thought 0.')
  expect(model.textOf()).toContain('THE NOTE')
})

test.for([
  ['an error', {status: 400, error: {type: 'invalid_request_error', message: 'no'}}],
  ['a tool call', call('list_dir', {path: '.'})],
  ['a call written as text', {text: 'Let me look.\n<tool_call>{"name": "list_dir", "arguments": {}}</tool_call>'}],
  ['thoughts alone', {text: '<think>What did I do?</think>'}],
])('after %s in place of the note, the run goes on offline', async ([, note], {world, model}) => {
  play(model, musings(world, 12), note)
  const run = await world.agent('go', small())
  expect(run.json.result).toBe('done')
  expect(run.stderr).toContain('without a hand-off note')
  expect(model.textOf()).toContain('Your earlier work, in brief')
})

test('"autoCompact": "offline" asks for no note', async ({world, model}) => {
  play(model, musings(world, 12))
  await world.agent('go', small({autoCompact: 'offline'}))
  expect(model.textOf()).toContain('was compacted')
  expect(model.requests.filter(isHandOff)).toEqual([])
})

test('a --fake script loses no reply to a note', async ({world}) => {
  const {json} = await world.agent('go', [...small(), ...world.fake([...musings(world, 12), {text: 'the end'}])])
  expect(json.result).toBe('the end')
  expect(json.num_turns).toBe(13)
})

test('after a compaction there is one overview of the project', async ({world, model}) => {
  play(model, reads(world, 14))
  await world.agent('go', small())
  expect(model.textOf()).toContain('was compacted')
  expect(model.textOf().match(/The project now/g)).toHaveLength(1)
})

test('the output of a command is scaled to a small window', async ({world, model}) => {
  play(model, [call('run_shell', {command: 'seq 5000'})])
  await world.agent('go', small())
  const [{text}] = model.resultsOf()
  expect(text).toMatch(/^1\n.*All of it is in.*\n5000$/s)
  expect(text.length).toBeLessThan(12_500)
})
