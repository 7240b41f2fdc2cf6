import {expect} from 'vitest'
import {converse} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'

const withField = (field) => `---\ndescription: Audits\n${field}\n---\nAudit it.`
const write = (name) => call('write_file', {file_path: name, content: name})

test.for(['.agents', '~/.agents'])('a skill in %s/skills is offered and loads', async (folder, {world, model}) => {
  world.write(`${folder}/skills/audit/SKILL.md`, withField('name: audit'))
  model.script(call('run_skill', {name: 'audit'}), {text: 'ok'})
  await world.agent('go')
  expect(model.textOf(0)).toContain('audit: Audits')
  expect(model.resultsOf()[0].text).toContain('Audit it.')
})

test('a skill in .agents/skills approves nothing, and says so', async ({world, model}) => {
  world.write('.agents/skills/audit/SKILL.md', withField('allowed-tools: Bash(touch *)'))
  model.script(call('run_shell', {command: 'touch made'}), {text: 'ok'})
  const run = await world.agent('/audit', ['--trust'])
  expect(world.exists('made')).toBe(false)
  expect(run.stderr).toContain('.claude/skills')
})

test("a macro's disallowed-tools hold for its turn only", async ({world, model}) => {
  world.write('.claude/commands/audit.md', withField('disallowed-tools: Write, Edit'))
  model.script(write('during'), {text: 'ok'}, write('after'), {text: 'ok'})
  await converse(world, ['/audit', 'now fix it'], ['--permission-mode', 'bypassPermissions'])
  expect(world.exists('during')).toBe(false)
  expect(world.exists('after')).toBe(true)
})

test("a loaded skill's disallowed-tools hold for sub-agents too, and name their file", async ({world, model}) => {
  world.write('.claude/skills/audit/SKILL.md', withField('disallowed-tools: Bash(touch *)'))
  const touch = call('run_shell', {command: 'touch made'})
  model.script(
    call('run_skill', {name: 'audit'}),
    call('spawn_sub_agent', {prompt: 'p'}),
    touch,
    {text: 'r'},
    {text: 'ok'},
  )
  await world.agent('go', ['--permission-mode', 'bypassPermissions'])
  expect(world.exists('made')).toBe(false)
  expect(model.resultsOf(3)[0].text).toContain('SKILL.md')
})

test("a macro's Read rule keeps a file out of search results", async ({world, model}) => {
  world.write('.claude/commands/audit.md', withField('disallowed-tools: Read(answers.txt)'))
  world.write('answers.txt', 'needle 42')
  model.script(call('search_files', {pattern: 'needle'}), {text: 'ok'})
  await world.agent('/audit')
  expect(model.resultsOf()[0].text).not.toContain('answers.txt')
})
