import fs from 'node:fs'
import {expect} from 'vitest'
import {skillListing} from '../../../src/features/skills/listing.ts'
import {call, test} from '../../support/fixtures.mjs'

const skill = (fields, body) => `---\n${fields}\n---\n${body}\n`
const runSkill = (name, rest) => ({name: 'run_skill', input: {name, ...rest}})
const DONE = {text: 'done'}

test('the shipped skills cost little until one is loaded', async ({world, model}) => {
  model.script(call('run_skill', {name: 'debugging'}), DONE)
  await world.agent('go')
  const specs = model.requests[0].tools.filter(({name}) => name.includes('skill'))
  expect(specs.map(({name}) => name)).toEqual(['run_skill', 'list_skills'])
  expect(JSON.stringify(specs).length).toBeLessThan(600)
  expect(model.received[0].bytes).toBeLessThanOrEqual(12_000)
  expect(model.textOf(0)).toMatch(/- debugging: .*\n- upgrading-a-dependency: .*\n- writing-tests: /)
  expect(model.textOf(0)).not.toContain('git bisect')
  expect(model.resultsOf()[0].text).toContain('git bisect')
})

test("run_skill gives a skill's text and files, and no more", async ({world, model}) => {
  const home = '~/.claude/skills/notes'
  world.write(`${home}/SKILL.md`, `\uFEFF${skill('name: Release Notes', `For $ARGUMENTS see \${CLAUDE_SKILL_DIR}`)}`)
  world.write(`${home}/guide.md`, 'the guide')
  world.write(`${home}/big.txt`, 'x'.repeat(256 * 1024 + 1))
  world.write(`${home}/.env`, 'KEY=private')
  fs.symlinkSync(world.write('~/diary.md', 'private'), world.path(`${home}/link.md`))
  world.write('.claude/skills/debugging/skill.md', skill('allowed-tools: Bash', 'Ours: !`touch ran`'))
  world.write('.claude/skills/deploy/SKILL.md', skill('disable-model-invocation: yes', 'private'))
  world.write('.claude/skills/banned/SKILL.md', skill('name: alias', 'Banned\nprivate'))
  world.write('.claude/skills/broken/SKILL.md', '---\ndescription: never closed')
  world.write('.claude/settings.json', {permissions: {deny: ['Skill(banned)']}})
  const refused = ['big.txt', '.env', 'link.md', '../../../diary.md'].map((file) => runSkill('notes', {file}))
  refused.push(runSkill('deploy'), runSkill('deploy', {file: 'SKILL.md'}), runSkill('alias'), runSkill('missing'))
  const loaded = [runSkill('release notes', {args: 'v2'}), runSkill('notes', {file: 'guide.md'}), runSkill('debugging')]
  model.script({tools: loaded}, ...refused.map((tool) => ({tools: [tool]})), DONE)
  const {stderr} = await world.agent('go')
  const results = model.resultsOf()
  expect(results.slice(0, 3).map(({text}) => text)).toEqual([
    expect.stringContaining(`For v2 see ${world.path(home)}`),
    'the guide',
    expect.stringMatching(/have not been run[\s\S]*Ours/),
  ])
  expect(results.slice(3).map(({isError}) => isError)).toEqual(refused.map(() => true))
  expect(model.textOf()).not.toContain('private')
  expect(model.textOf(0)).not.toContain('deploy')
  expect(stderr.match(/broken\/SKILL\.md was skipped/g)).toHaveLength(1)
  expect(world.exists('ran')).toBe(false)
})

test.for([10, 40, 150, 5000])('a listing of %i skills keeps to its budget', (count) => {
  const skills = Array.from({length: count}, (_, n) => ({name: `some-skill-${n}`, description: '说明 '.repeat(150)}))
  const listing = skillListing(skills)
  expect(Buffer.byteLength(listing)).toBeLessThanOrEqual(4000)
  expect(listing).toContain(count <= 150 ? `some-skill-${count - 1}` : 'list_skills')
})

test('among 150 skills, list_skills finds one by its description', async ({world, model}) => {
  for (let n = 0; n < 150; n++)
    world.write(`~/.claude/skills/s${n}/SKILL.md`, skill(`description: ${n === 77 ? 'Fill PDF forms' : 'Other'}`, 'Go'))
  model.script(call('list_skills', {query: 'pdf form'}), call('list_skills'), DONE)
  await world.agent('go')
  const [found, all] = model.resultsOf()
  expect(found.text).toBe('- s77: Fill PDF forms')
  expect(all.text).toContain('And 103 more')
})

test('a skill that is added later is announced without a new prefix, and is a slash command', async ({
  world,
  model,
}) => {
  model.otherwise = DONE
  await world.agent('one')
  world.write('.claude/skills/greet/SKILL.md', skill('description: Says hello', 'Greet $ARGUMENTS'))
  expect((await world.agent('/reload-skills')).json.result).toContain('Loaded 4 skills.')
  await world.agent('/greet the team', ['--continue'])
  expect(model.textOf()).toMatch(/- greet: Says hello[\s\S]*Greet the team/)
  expect([model.requests[1].system, model.requests[1].tools]).toEqual([
    model.requests[0].system,
    model.requests[0].tools,
  ])
})
