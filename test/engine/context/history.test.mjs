import fc from 'fast-check'
import {expect, test} from 'vitest'
import {compactInSteps, microcompact} from '../../../src/engine/context/compact.ts'
import {estimateMessages} from '../../../src/engine/context/tokens.ts'
import {History} from '../../../src/engine/sessions/history.ts'
import {faultIn} from '../../support/anthropic-rules.mjs'

const text = (value) => ({type: 'text', text: value})
const user = (...content) => ({role: 'user', content})
const assistant = (...content) => ({role: 'assistant', content, provider: 'p', model: 'm'})
const round = (id, output, input = {}) => [
  assistant({type: 'tool_call', id, name: 'read_file', input}),
  user({type: 'tool_result', callId: id, content: [text(output)], isError: false}),
]
const compact = (messages, options) => compactInSteps({messages, todos: [], changedFiles: [], ...options}).messages

function faultOf(messages) {
  const wire = (block) => {
    if (block.type === 'tool_call') return {...block, type: 'tool_use'}
    if (block.type === 'image') return {...block, source: {data: block.data}}
    return block.type === 'tool_result'
      ? {...block, tool_use_id: block.callId, content: block.content.map(wire)}
      : block
  }
  const body = {messages: messages.map(({role, content}) => ({role, content: content.map(wire)}))}
  if (messages.at(-1).role === 'assistant') body.messages.push(user(text('next')))
  if (messages.some(({role}, index) => role !== (index % 2 ? 'assistant' : 'user'))) return 'roles do not alternate'
  return faultIn(body, JSON.stringify(body))
}

const prose = fc
  .tuple(fc.constantFrom('word ', '😀', 'x😀', '数据库\n', 'line\n\n'), fc.constantFrom(1, 30, 301, 9000))
  .map(([unit, times]) => unit.repeat(times))
const image = fc.constant({type: 'image', mediaType: 'image/png', data: 'AAAA'})
const step = fc.record({
  thinks: fc.boolean(),
  says: fc.option(prose, {freq: 2}),
  calls: fc.array(fc.record({input: prose, output: fc.oneof(prose.map(text), prose.map(text), image)}), {maxLength: 3}),
  next: fc.option(
    fc.oneof(
      image,
      prose.map((value) => ({...text(value), reminder: 'attachment'})),
    ),
    {freq: 2},
  ),
  prompts: fc.boolean(),
})

function historyOf(steps) {
  const messages = steps.flatMap(({thinks, says, calls, next, prompts}, n) => [
    assistant(
      ...(thinks ? [{type: 'thinking', text: 'hm'}] : []),
      ...(says ? [text(says)] : []),
      ...calls.map(({input}, i) => ({type: 'tool_call', id: `c${n}_${i}`, name: 't', input: {nested: [{input}]}})),
    ),
    user(
      ...calls.map(({output}, i) => ({type: 'tool_result', callId: `c${n}_${i}`, content: [output], isError: i === 1})),
      ...(next ? [next] : []),
      ...(prompts ? [text(`instruction ${n}.`)] : []),
    ),
  ])
  return new History([user(text('instruction first.')), ...messages]).messages
}

test('any history compacts to a valid request that keeps the instructions, again and again', () => {
  const options = fc.record({
    limitTokens: fc.constantFrom(undefined, 50, 4000),
    focus: fc.constantFrom(undefined, '数据库'),
    summary: fc.constantFrom(undefined, 'so far'),
  })
  const property = fc.property(fc.array(step, {maxLength: 14}), options, (steps, chosen) => {
    const messages = historyOf(steps)
    const original = JSON.stringify(messages)
    const once = compact(messages, chosen)
    const twice = compact(once, chosen)
    for (const result of [once, twice]) expect(faultOf(result)).toBeUndefined()
    expect(faultOf(new History(microcompact(messages)).messages)).toBeUndefined()
    expect(JSON.stringify(compact(messages, chosen))).toBe(JSON.stringify(once))
    expect(JSON.stringify(messages)).toBe(original)
    const asked = original.match(/instruction \w+\./g)
    const kept = JSON.stringify(twice).match(/instruction \w+\./g)
    if (chosen.limitTokens === undefined) expect(kept).toEqual(asked)
    else expect([kept[0], kept.at(-1)]).toEqual([asked[0], asked.at(-1)])
  })
  fc.assert(property, {seed: 6, numRuns: 150})
})

test.for([
  [3, 20_000],
  [40, 3000],
  [600, 300],
])('one turn of %i results of %i characters is at least halved', ([count, length]) => {
  const rounds = Array.from({length: count}, (_, n) => round(`c${n}`, `${n}`.padEnd(length, 'x'), {file_path: `f${n}`}))
  const messages = [user(text('Never touch prod.')), ...rounds.flat(), ...round('last', 'the newest result')]
  const result = compact(messages, {todos: [{content: 'Ship it', status: 'pending'}], changedFiles: ['src/db.ts']})
  expect(estimateMessages(result)).toBeLessThan(estimateMessages(messages) / 2)
  expect(result.slice(-2)).toEqual(messages.slice(-2))
  for (const kept of ['Never touch prod.', '[pending] Ship it', 'src/db.ts'])
    expect(JSON.stringify(result)).toContain(kept)
})

test('a focus keeps its lines, repeats go, and a result larger than the window is cut', () => {
  const output = `${'filler\n'.repeat(900)}数据库 listens on 5433\n${'filler\n'.repeat(900)}`
  const messages = [
    user(text('go')),
    ...round('a', output),
    ...round('b', output),
    ...round('c', 'ok'),
    ...round('d', 'ok'),
  ]
  expect(JSON.stringify(compact(messages))).not.toContain('5433')
  expect(JSON.stringify(compact(messages, {focus: '别丢掉数据库的端口'}))).toMatch(/same result.*5433/)
  const huge = compact([user(text('go')), ...round('a', 'x'.repeat(1_000_000))], {limitTokens: 5000})
  expect(estimateMessages(huge)).toBeLessThan(5000)
})

test('the largest and stalest result goes first, and the cutting stops at the aim', () => {
  const sizes = {small: 1500, large: 60_000, medium: 3000, a: 3000, b: 3000, c: 3000, d: 3000, e: 3000, f: 3000}
  const rounds = Object.entries(sizes).flatMap(([id, length]) => round(id, id.padEnd(length, '.')))
  const results = compact([user(text('go')), ...rounds]).flatMap(({content}) => content)
  const cut = results.filter((block) => block.callId && JSON.stringify(block).includes('removed by compaction'))
  expect(cut.map(({callId}) => callId)).toEqual(['large'])
})

test('a flood of output gives way before an attachment does', () => {
  const spec = {...text('spec '.repeat(1200)), reminder: 'attachment'}
  const result = compact([user(spec, text('go')), ...round('a', 'x'.repeat(200_000))], {limitTokens: 5000})
  expect(result[0].content).toContainEqual(spec)
  expect(estimateMessages(result)).toBeLessThanOrEqual(5000)
})

const numbered = (first, last) =>
  Array.from({length: last - first + 1}, (_, n) => `${first + n}\tsome words on a line of the file`).join('\n')
const resultOf = (messages, id) =>
  messages.flatMap(({content}) => content).find(({callId}) => callId === id).content[0].text

test('a read is cut at its end, on a line, and its offset leads to what is missing', () => {
  const read = `${numbered(11, 583)}\n(More follows: 1159 lines in all. Go on with offset 584.)`
  const once = compact([user(text('go')), ...round('a', read)], {limitTokens: 3000})
  for (const messages of [once, compact(once, {limitTokens: 1000})]) {
    const shown = resultOf(messages, 'a')
    const next = Number(/1159 lines in all. Go on with offset (\d+)\.\)$/.exec(shown)[1])
    expect(next).toBeLessThan(584)
    expect(shown.slice(0, shown.lastIndexOf('\n'))).toBe(numbered(11, next - 1))
  }
})

test.for([0, 1])('a small result stays whole beside large ones that are %i more replies newer', (gap) => {
  const found = 'src/a.py:12: a line that matches\n'.repeat(50)
  const between = gap ? round('b', 'ok') : []
  const messages = [user(text('go')), ...round('a', found), ...between, ...round('c', 'A long text.\n'.repeat(4000))]
  expect(resultOf(compact(messages, {limitTokens: 12_000}), 'a')).toBe(found)
})

test('folded work keeps the range of a read and the verdict of a command', () => {
  const log = `${'collecting tests\n'.repeat(20)}1 failed, 352 passed\nExit code 1.`
  const musing = [assistant(text('Hm. '.repeat(3000))), user(text('go on'))]
  const recent = [...round('c', 'x'.repeat(4000)), ...round('d', 'y'.repeat(4000))]
  const folded = compact([
    user(text('go')),
    ...round('a', numbered(1000, 1004)),
    ...round('b', log),
    ...musing,
    ...recent,
  ])
  expect(JSON.stringify(folded[0])).toMatch(/gave: lines 1000 to 1004.*1 failed, 352 passed Exit code 1/)
})

test('folded work does not give what a compaction left of a read as its range', () => {
  const cut = `${numbered(1000, 1004)}\n(The rest was removed by compaction: 2000 lines in all. Go on with offset 1005.)`
  const musing = [assistant(text('Hm. '.repeat(3000))), user(text('go on'))]
  const recent = [...round('c', 'x'.repeat(4000)), ...round('d', 'y'.repeat(4000))]
  const folded = compact([user(text('go')), ...round('a', cut), ...musing, ...recent])
  expect(JSON.stringify(folded[0])).toContain('gave: lines from 1000 on')
})
