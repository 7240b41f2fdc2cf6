import fs from 'node:fs'
import {expect} from 'vitest'
import {folderKey} from '../../../src/platform/paths.ts'
import {test} from '../../support/fixtures.mjs'
import {isRunning, until} from '../../support/world.mjs'

const FAST = ['--every', '1ms', '--json']
/** Counts its runs in a file, and prints the count. */
const counting = (rest = '') => ['--', 'sh', '-c', `echo x >> runs; n=$(wc -l < runs); echo "run" $n; ${rest}`]
const loop = (world, ...args) => world.cc(['loop', ...args])

test.for([
  [
    ['--until-exit-zero', ...counting('[ $n -ge 3 ]')],
    0,
    {stopped_by: 'exit_zero', iterations: 3, condition_met: true},
  ],
  [['--until', '^run 2$', ...counting()], 0, {stopped_by: 'until', iterations: 2, last_output: 'run 2\n'}],
  [['--until', 'never', '-n', '2', ...counting()], 1, {stopped_by: 'max_iterations', condition_met: false}],
  [['--max-iterations', '2', ...counting()], 0, {iterations: 2, condition_met: null}],
  [['--max-iterations', '2', ...counting('exit 7')], 1, {last_exit_code: 7}],
  [['--until', 'never', '--timeout', '1', '--', 'sleep', '60'], 1, {stopped_by: 'timeout', iterations: 0}],
  [['--until', 'early', '--', 'sh', '-c', 'echo early; seq 200000'], 0, {stopped_by: 'until', iterations: 1}],
])('a command loop with %j exits %i', async ([args, code, expected], {world}) => {
  const run = await loop(world, ...FAST, ...args)
  expect([run.code, run.json]).toMatchObject([code, expected])
})

test('a command gets its arguments as they are, and no shell reads them', async ({world}) => {
  const words = ['a b', '$HOME', '; touch x', '--json', '--help', '-h', '']
  const run = await loop(world, '-n', '1', '--', 'printf', '[%s]', ...words)
  expect(run.stdout).toBe(words.map((word) => `[${word}]`).join(''))
})

test.for([
  [['--every', 'soon', 'x'], '--every takes a duration'],
  [['--until', '(', 'x'], '--until: Invalid regular expression'],
  [['x', '--', 'true'], 'either a prompt or'],
  [[], 'either a prompt or'],
  [['--', 'no-such-program'], 'cannot be run'],
  [['--sandbox', '--', 'true'], '--sandbox is for a prompt'],
  [['--resume', 'nothing'], 'No loop "nothing"'],
  [['--save', '../up', '--', 'true'], "A loop's name"],
])('%j is refused at once', async ([args, message], {world}) => {
  expect(await loop(world, ...args)).toMatchObject({code: 2, stderr: expect.stringContaining(message)})
})

test('a dynamic prompt loop obeys its directives, each round in a fresh conversation', async ({world, model}) => {
  model.script({text: 'building [[loop:next 1ms]]'}, {text: '[[LOOP: next 2ms]]'}, {text: 'live [[loop:stop]]'})
  const run = await loop(world, '--dynamic', '--every', '1h', 'watch it')
  expect([run.code, run.stdout.split('\n').length]).toEqual([0, 4])
  expect(model.requests.map(({messages}) => messages.length)).toEqual([1, 1, 1])
  expect(model.textOf()).toContain('[[loop:stop]]')
})

test('one budget holds over all rounds, and across a resume', async ({world, model}) => {
  model.otherwise = {text: 'no', usage: {input_tokens: 1_000_000, output_tokens: 0}}
  world.write('~/.cc/config.json', {llm: {pricing: {'claude-test': {input: 1, output: 1}}}})
  const flags = ['-m', 'claude-test', '--max-budget-usd', '2.5', '--until', 'yes']
  expect((await loop(world, ...FAST, ...flags, '--save', 'w', '-n', '2', 'ready?')).json.total_cost_usd).toBe(2)
  const {code, json} = await loop(world, '--resume', 'W', '-n', '9', '--json')
  expect([code, json]).toMatchObject([1, {stopped_by: 'max_budget_usd', iterations: 3, total_cost_usd: 3}])
  expect(model.requests).toHaveLength(3)
})

test('errors do not match the pattern, and three running end the loop', async ({world, model}) => {
  model.otherwise = {status: 401, error: {type: 'authentication_error', message: 'DONE'}}
  const {code, json} = await loop(world, ...FAST, '--until', 'DONE', 'go')
  expect([code, json]).toMatchObject([1, {stopped_by: 'error', iterations: 3}])
})

test('a signal ends the command, and a saved loop has one runner', async ({world}) => {
  const {child, done} = world.start(['loop', '--save', 'one', '--', 'sh', '-c', 'echo $$ > pid; exec sleep 60'])
  const pid = await until(() => world.exists('pid') && Number(world.read('pid')))
  expect((await loop(world, '--resume', 'one')).stderr).toContain('is running in process')
  child.kill('SIGINT')
  expect([(await done).code, isRunning(pid)]).toEqual([130, false])
})

test('format 1 resumes', async ({world}) => {
  const fixture = fs.readFileSync(new URL('../../fixtures/formats/loop-v1.json', import.meta.url))
  world.write(`~/.cc/loops/${folderKey(world.dir)}/old.json`, fixture)
  expect((await loop(world, '--resume', 'old', '--json')).json).toMatchObject({iterations: 5, last_output: 'hello\n'})
})

test('/loop repeats in the conversation, and with nobody at a terminal its command passes the gate', async ({
  world,
  model,
}) => {
  model.script({text: 'not yet'}, {text: 'READY'})
  expect((await world.agent('/loop --every 1ms --until READY is it up')).json).toMatchObject({
    is_error: false,
    num_turns: 2,
  })
  expect(model.textOf()).toMatch(/is it up\nnot yet\nis it up/)
  expect(await world.agent('/loop -n 1 -- touch made')).toMatchObject({code: 2})
  expect(world.exists('made')).toBe(false)
})

test.for(['SIGKILL', 'SIGINT'])(
  '%s ends the command and its children, after a chance to clear up',
  async (signal, {world}) => {
    const script = 'trap "touch cleared; exit" TERM; sleep 600 & sleep 0.2; echo $$ $! > ids; mv ids pids; wait'
    const {child, done} = world.start(['loop', '--', 'sh', '-c', `exec 2>&-; ${script}`])
    await until(() => world.exists('pids'))
    child.kill(signal)
    await done
    await until(() => !world.read('pids').trim().split(' ').some(isRunning))
    expect(world.exists('cleared')).toBe(true)
  },
)

test('/loop sends its prompt as typed, and leaves a slash command its own flags', async ({world, model}) => {
  world.write('~/.claude/commands/check.md', 'Check with $ARGUMENTS')
  model.otherwise = {text: 'Fine.'}
  for (const [line, sent] of [
    ['1m30s -n 1 is "ok" in\nthe log', 'is "ok" in\nthe log'],
    ['-n 1 /check --fix -n 5', 'Check with --fix -n 5'],
    ['look again -n 1', 'look again'],
    ['-n 1 "drop --force"', 'drop --force'],
  ]) {
    expect((await world.agent(`/loop ${line}`)).json.num_turns).toBe(1)
    expect(model.requests.at(-1).messages[0].content.at(-1).text).toBe(sent)
  }
  expect((await world.agent('/loop drop --force')).json.result).toContain('put the whole text in quotes')
  expect((await world.agent('/loop --model opus hi')).json.result).toContain('--model cannot be changed')
  expect((await world.agent('/help loop')).json.result).not.toContain('--model')
})
