import assert from 'node:assert/strict'
import {header, lines} from '../../test/features/cost/support.mjs'

const SESSIONS = 10_000
const TURNS = 5

/** About 17 kB, most of it tool output, as in real logs. */
function logOf(number, cwd) {
  const message = (role, content, prompt) => ({
    ...{type: 'message', id: 'm', parent: null, time: '2026-12-01T00:00:00.000Z', prompt},
    message: {role, content, provider: 'fake', model: 'fake'},
  })
  const said = (text) => [{type: 'text', text}]
  const turns = Array.from({length: TURNS}, (_, turn) => {
    const prompt = `Fix the login test in module${number}x, step ${turn}`
    return [
      message('user', said(prompt), prompt),
      message('assistant', [{type: 'tool_call', id: 'c', name: 'read_file', input: {file_path: `src/f${turn}.js`}}]),
      message('user', [{type: 'tool_result', callId: 'c', content: said('const value = compute(input)\n'.repeat(70))}]),
      message('assistant', said('The test passes now, after a change to how the time-out is read. '.repeat(6))),
    ]
  })
  return lines([header(`s${number}`, cwd), ...turns.flat()])
}

export default async function (kit) {
  const world = kit.world()
  for (let n = 0; n < SESSIONS; n++) world.write(`~/.cc/sessions/p${n % 20}/s${n}.jsonl`, logOf(n, world.dir))
  const search = (words) => () => kit.cc(world, ['session', 'search', words, '--all', '--json'])
  const first = await search('module77x')()
  const {rare, common} = await kit.rounds({rare: search('module77x'), common: search('login module77x')}, 2)
  for (const {stdout} of [...rare, ...common]) assert.equal(JSON.parse(stdout)[0].id, 's77')
  const work = '`cc session search`, 10,000 sessions'
  return [
    {work: `${work}, the first run`, value: first.ms, unit: 'ms'},
    {work: `${work}, a rare word`, value: rare.map(({ms}) => ms), unit: 'ms', target: 500},
    {work: `${work}, a word in each`, value: common.map(({ms}) => ms), unit: 'ms', target: 500},
    {work: `${work}, peak memory`, value: [first, ...rare, ...common].map(({mib}) => mib), unit: 'MiB', target: 200},
  ]
}
