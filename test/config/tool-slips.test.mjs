import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'

const run = (world, ...flags) => world.cc(['agent', '-p', 'Go.', '--trust', ...world.fake([{text: 'Done.'}]), ...flags])

test.for([
  {permissions: {deny: ['Wrte(docs/**)']}},
  {hooks: {PreToolUse: [{matcher: 'Edit|Wrte', hooks: [{type: 'command', command: 'true'}]}]}},
])('the misspelt tool in %j is named', async (settings, {world}) => {
  world.write('.claude/settings.json', settings)
  expect((await run(world)).stderr).toMatch(/settings\.json.*no tool "Wrte".*Did you mean Write\?/)
})

test("a misspelt tool in an agent's disallowedTools is named", async ({world}) => {
  world.write('.claude/agents/reviewer.md', '---\ndisallowedTools: [Wrte]\n---\nReview.')
  expect((await run(world, '--agent', 'reviewer')).stderr).toMatch(/reviewer\.md.*Did you mean Write\?/)
})

test("real tools, and another agent's, get no warning", async ({world}) => {
  const deny = ['bash', 'MultiEdit', 'LS', 'Task', 'NotebookRead', 'PowerShell', 'mcp__db', 'mcp__*']
  world.write('.claude/settings.json', {permissions: {deny}})
  expect((await run(world)).stderr).toBe('')
})
