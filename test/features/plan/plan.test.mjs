import {expect} from 'vitest'
import {planIn} from '../../../src/features/plan/lists.ts'
import {converse} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'
import {openRepl} from '../../support/terminal.mjs'

const PLAN = '1. [low] Edit the parser (after: none)\n2. [low] Add tests (after: 1)'
const PLAIN = '1. Edit the parser\n2. Add tests'
const STEPS = ['Edit the parser', 'Add tests']
const stepsRun = (model) => model.textOf().match(/(?<=Carry out step \d: ).*/g) ?? []
const say = (...texts) => texts.map((text) => ({text}))

test.for([
  `${PLAIN}\n\nOpen questions:\n1. Which database\n2. Who reviews`,
  `${PLAIN}\n\n1. Should v1 stay?\n2. Is CI required?`,
  `${PLAIN}\n\n**Open questions**\n3. Which database`,
  `## Plan\n\nIt is short.\n\n${PLAIN}\n\n## Rollout\n1. Tell the team`,
  `## Plan\n${PLAIN}\n\n## Risks of this plan\n1. [high] v1 clients break`,
  `${PLAN}\n\nKeep in mind\n1. [high] v1 clients break`,
  `What I found:\n1. [high] a leak\n\nGiven these findings, here is the plan:\n${PLAIN}`,
  `I found the cause. This is what I will do:\n${PLAIN}`,
  `Steps to address the findings:\n${PLAIN}`,
  `Here is the plan with its risks:\n${PLAIN}`,
  `1. Edit the parser\n   1. first\n\`\`\`\n1. code\n\`\`\`\n2. Add tests`.replaceAll('\n', '\r\n'),
  'Plan:\n\n  1. Edit the parser\n     1. first\n  2. Add tests',
  '## Plan\n1. Edit the parser\n1. Add tests',
  '## Plan\n### Phase 1\n1. Edit the parser\n### Phase 2: options\nThen this.\n1. Add tests\n## Risks\n1. It breaks',
  '### Step 1: Edit the parser\n1. open it\n2. change it\n### Step 2: Add tests\n1. one\n## Questions\n1. Which',
  `## 1. Findings\n1. a leak\n## 2. Plan\n${PLAIN}\n## 3. Risks\n1. It breaks`,
  '- **Step 1:** Edit the parser\n- **Step 2:** Add tests',
  '**Step 1 — Edit the parser**\n**Step 2 — Add tests**',
  `Here it is:\n\`\`\`markdown\n${PLAIN}\n\`\`\``,
])('the plan is found in %j', (reply) => {
  expect(planIn(reply).steps.map(({text}) => text)).toEqual(STEPS)
})

test.for([
  ['risks after approval', ['/plan approve', 'and?'], 'Risks:\n1. [high] v1 clients break'],
  ['another plan after approval', ['/plan approve', 'and?'], '1. [low] Drop the table (after: none)'],
  ['a looser list', ['and?'], '1. [high] v1 clients break'],
])('/do runs the plan, and not %s', async ([, lines, later], {world, model}) => {
  model.script(...say(PLAN, later, 'ok', 'ok'))
  await converse(world, ['/plan x', ...lines, '/do'])
  expect(stepsRun(model)).toEqual(STEPS)
})

test('/plan approve takes a revision in place of the approved plan', async ({world, model}) => {
  model.script(...say('1. [low] Drop the table (after: none)', PLAN, 'ok', 'ok'))
  await converse(world, ['/plan x', '/plan approve', 'do not drop it', '/plan approve', '/do'])
  expect(stepsRun(model)).toEqual(STEPS)
})

test('a plan without ratings is carried out by a later run', async ({world, model}) => {
  model.script(...say(PLAIN, 'ok', 'ok'))
  await world.agent('/plan x')
  expect((await world.agent('/do', ['-c'])).code).toBe(0)
  expect(stepsRun(model)).toEqual(STEPS)
})

test.for([
  ['a review', ['review it'], ['1. [high] SQL injection in login']],
  ['a study with only questions', ['/plan x'], ['1. Which database?\n2. Which port?']],
  ['the plan of an earlier task', ['/plan x', '/plan y'], [PLAN, 'That needs no change.']],
])('an unattended /do fails after %s', async ([, lines, replies], {world, model}) => {
  model.script(...say(...replies))
  await converse(world, lines)
  const run = await world.agent('/do', ['-c'])
  expect(run.code).toBe(1)
  expect(run.json.result).toContain('There is no plan')
})

test('a step whose call was denied is not done, and holds back the next', async ({world, model}) => {
  model.script({text: PLAN}, call('run_shell', {command: 'npm run migrate'}), call('list_dir'), {text: 'Done.'})
  const [, result, shown] = await converse(world, ['/plan x', '/do', '/plan show'])
  expect(result.is_error).toBe(true)
  expect(shown.result).toMatch(/\[!\] 1\..*\n.*npm run migrate was denied\n\[ \] 2\./)
})

test('a step that was done in an allowed way after a denial is done', async ({world, model}) => {
  const write = call('write_file', {file_path: 'a', content: 'a'})
  model.script({text: PLAN}, call('run_shell', {command: 'npm run gen'}), write, ...say('[[step:done]]', 'ok'))
  expect((await converse(world, ['/plan x', '/do'])).at(-1).result).toContain('Plan (done)')
})

test('a step is rated no lower than the gate rates the commands that it names', async ({world}) => {
  const cases = [
    ['[low] Publish with `git push --force`', 'high'],
    ['[low] Run git push origin main, then rest', 'high'],
    ['Clean up with rm -rf build', 'high'],
    ['[low] Release\n   ```sh\n   npm publish\n   ```', 'high'],
    ['[low] Check with `npm test`', 'medium'],
    ['[low] Seed with `make seed`', 'high'],
    ['[high] Look at `git status`', 'high'],
    ['[low] Rename `parse` in `src/a.js` to `const b = c(d)`, and run the tests', 'low'],
    ['[low] Make sure that the user service can find and install it', 'low'],
  ]
  const text = cases.map(([step], index) => `${index + 1}. ${step}`).join('\n')
  const flags = [...world.fake([{text}]), '--disallowed-tools', 'Bash(make seed)']
  const [, shown] = await converse(world, ['/plan x', '/plan show'], flags)
  expect(shown.result.match(/(?<=risk: )\w+/g)).toEqual(cases.map(([, risk]) => risk))
})

test('at the REPL a plan ends in a dialog, and runs in the mode that is chosen', async ({world, model}) => {
  model.script({text: PLAN}, call('write_file', {file_path: 'a', content: 'a'}), ...say('ok', 'ok'))
  const terminal = await openRepl(world)
  terminal.submit('/plan x')
  await terminal.choose('acceptEdits')
  await terminal.waitFor('Plan (done)')
  expect(world.exists('a')).toBe(true)
})

test('"Keep planning" stays in plan mode, and a reply with no new plan asks nothing', async ({world, model}) => {
  model.script(...say(PLAN, 'Because it is simple.'))
  const terminal = await openRepl(world, ['--permission-mode', 'plan'])
  terminal.submit('add a parser')
  await terminal.choose('Keep planning')
  await terminal.waitFor('Still in plan mode')
  await terminal.idle()
  terminal.submit('why?')
  await terminal.waitFor('Because it is simple.')
  await terminal.idle()
  expect(model.textOf()).not.toContain('no longer applies')
  expect(stepsRun(model)).toEqual([])
})

test('phases that each count from 1 are one plan, in order', () => {
  const {steps} = planIn('Phase 1:\n1. a\n2. b\n\nPhase 2:\n1. c\n2. d (after: 1)')
  expect(steps.map(({number, after}) => `${number}<${after}`)).toEqual(['1<', '2<1', '3<2', '4<3'])
})
